"""One worker against three, where the endpoint's latency is the bottleneck: python -m benchmarks.workers"""

import time

from mqmkit.store.database import Store
from tests.building import project_of
from tests.llm_server import LlmServer
from tests.postgresql import Postgres
from tests.services.test_runs import llm, numbered, run
from tests.services.test_workers import workers

TRANSLATIONS, LATENCY, EACH = 480, 1.0, 8


def seconds(postgres: Postgres, count: int) -> float:
    with Store(postgres.new_database()) as store, LlmServer(delay=LATENCY) as endpoint, workers(store, count, EACH):
        run(store, project_of(store, numbered(3 * EACH), "warm-up"), llm(endpoint, concurrency=3 * EACH))
        project = project_of(store, numbered(TRANSLATIONS))
        started = time.perf_counter()
        done = run(store, project, llm(endpoint, concurrency=3 * EACH))
        assert done.totals.rated == TRANSLATIONS
        return time.perf_counter() - started


if __name__ == "__main__":
    with Postgres(durable=True) as server:
        one, three = seconds(server, 1), seconds(server, 3)
    print(f"{TRANSLATIONS} translations, {LATENCY:g} s a reply, {EACH} at once in each worker")
    print(f"one worker {one:.1f} s, three {three:.1f} s: {one / three:.2f}×")
