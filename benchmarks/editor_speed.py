"""Open the next segments and save a mark in a project of 100,000, beside Pearmut; filter times; server memory.

Pearmut needs Python 3.12, so it gets an environment of its own:

    uv venv --python 3.12 PEER && uv pip install --python PEER pearmut
    python benchmarks/editor_speed.py --peer PEER/bin/python

Pearmut opens and saves a document at a time, so its speed depends on how the segments are cut into documents; each
size in --documents is measured. mqmkit opens as many segments. The two servers take turns, and the figures are
medians over HTTP on loopback. Memory and processor time come from /proc, so this runs on Linux.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from editor_server import Client, Workspace, made_up

API = Workspace.API
MARK = {"type": "Accuracy/Mistranslation", "severity": "major", "start": 0, "end": 5}
FILTERS = [
    "", "state=todo", "score_min=50&score_max=90", "type=Accuracy", "severity=major", "author=ann",
    "false_positive=true", "system=system2", "doc=doc500", "q=%C3%9CBE", "q=e", "q=nowhere+at+all", "sort=score",
    "sort=-severity", "sort=type", "sort=doc", "sort=text", "type=Accuracy&severity=major&q=en&sort=score",
]  # fmt: skip
# Pearmut's own command binds every interface.
PEARMUT = (
    "import socket, sys, uvicorn; from pearmut.app import app;"
    "listener = socket.socket(fileno=int(sys.argv[1]));"
    "uvicorn.Server(uvicorn.Config(app, log_level='warning', timeout_keep_alive=300)).run([listener])"
)


def timed(client: Client, *request) -> tuple[float, float]:
    """Milliseconds until the answer is there, and of the server's processor time, which other programs add less to."""

    def processor() -> int:
        threads = Path(f"/proc/{client.pid}/task").glob("*/schedstat")
        with suppress(OSError):
            return sum(int(thread.read_bytes().split()[0]) for thread in threads)
        return processor()  # a thread has just ended

    used, start = processor(), time.perf_counter()
    client(*request)
    return 1000 * (time.perf_counter() - start), (processor() - used) / 1e6


def megabytes(server: subprocess.Popen) -> float:
    status = Path(f"/proc/{server.pid}/status").read_text(encoding="utf-8")
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


def annotation(issues: list[dict]) -> dict:
    spans = [
        {"start_i": i["start"], "end_i": i["end"], "category": i["type"], "severity": i["severity"]} for i in issues
    ]
    return {"system": {"score": None, "error_spans": spans}}


def start_pearmut(python: str, root: Path, lines: list[dict], size: int) -> tuple[subprocess.Popen, Client]:
    """With the same texts and marks, as one annotator's task."""
    documents = [lines[at : at + size] for at in range(0, len(lines), size)]
    task = [[{"src": line["source"], "tgt": {"system": line["target"]}} for line in own] for own in documents]
    info = {"assignment": "task-based", "protocol": "MQM", "users": ["ann"], "shuffle": False}
    root.mkdir()
    (root / "campaign.json").write_text(
        json.dumps({"campaign_id": "c", "info": info, "data": [task]}), encoding="utf-8"
    )
    environment = os.environ | {"PEARMUT_ROOT": str(root)}
    add = [python, "-c", "from pearmut.cli import main; main()", "add", root / "campaign.json"]
    subprocess.run(add, env=environment, cwd=root, check=True, capture_output=True)
    progress_file = root / "data/progress/c.json"
    progress = json.loads(progress_file.read_text(encoding="utf-8"))
    with (root / "data/annotations/c.jsonl").open("w", encoding="utf-8") as log:
        for number, document in enumerate(own for own in documents if "ratings" in own[0]):
            marks = [annotation(line["ratings"][0]["issues"]) for line in document]
            log.write(
                json.dumps({"annotation": marks, "item": task[number], "user_id": "ann", "item_i": number}) + "\n"
            )
            progress["ann"]["progress"][number] = "completed"
    progress_file.write_text(json.dumps(progress), encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        command = [python, "-c", PEARMUT, str(listener.fileno())]
        server = subprocess.Popen(command, env=environment, cwd=root, pass_fds=[listener.fileno()])
        return server, Client(server.pid, listener.getsockname()[1])


def side_by_side(ours: Client, peer: Client, size: int, first: int, turns: int) -> None:
    who = {"campaign_id": "c", "user_id": "ann"}
    item = json.loads(peer("POST", "/get-next-item", who))
    payload = {"annotation": [annotation([MARK])] + [annotation([])] * (size - 1), "item": item["payload"]}
    times = []
    for turn in range(turns):
        start = first + turn
        positions = "&".join(f"position={position}" for position in range(start, start + size))
        times.append([
            timed(ours, "GET", f"{API}/rows?{positions}"),
            timed(ours, "PUT", f"{API}/ratings/{start}", {"version": 0, "issues": [MARK]}),
            timed(ours, "GET", f"{API}/score"),
            timed(peer, "POST", "/get-next-item", who),
            timed(peer, "POST", "/log-response", who | {"item_i": item["info"]["item_i"] + turn, "payload": payload}),
        ])  # fmt: skip
    for clock, name in enumerate(("elapsed", "processor")):
        opened, saved, scored, *theirs = (median(own[clock] for own in column) for column in zip(*times, strict=True))
        print(
            f"  {name:9} mqmkit {opened:.1f} + {saved:.1f} ms (then the score: {scored:.1f}),"
            f" Pearmut {theirs[0]:.1f} + {theirs[1]:.1f} ms: {sum(theirs) / (opened + saved):.1f} times as fast"
        )


def filter_times(ours: Client, position: int) -> None:
    """Each time after a save, so that no answer is just the last one again."""
    for query in FILTERS:
        times = []
        for _ in range(5):
            position += 1
            ours("PUT", f"{API}/ratings/{position}", {"version": 0, "issues": [MARK]})
            times.append(timed(ours, "GET", f"{API}/list?{query}"))
        rows = len(json.loads(ours("GET", f"{API}/list?{query}"))["positions"])
        elapsed, processor = map(median, zip(*times, strict=True))
        print(f"  {query or 'none':48} {elapsed:5.1f} ms (processor {processor:4.1f}) {rows:7,} rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", help="the Python that has Pearmut")
    parser.add_argument("--documents", type=int, nargs="+", default=[1, 10, 100])
    parser.add_argument("--turns", type=int, default=60)
    options = parser.parse_args()
    lines = made_up(100_000)
    with tempfile.TemporaryDirectory() as folder:
        server, ours = Workspace(Path(folder), lines).serve()
        try:
            ours("GET", "/projects/1/editor")
            for path in ("list", "score", "list?q=x"):
                elapsed, processor = timed(ours, "GET", f"{API}/{path}")
                print(f"First {path} after the server's start: {elapsed:.0f} ms (processor {processor:.0f})")
            print("Filters:")
            filter_times(ours, 99_000)
            for number, size in enumerate(options.documents if options.peer else []):
                pearmut, peer = start_pearmut(options.peer, Path(folder, f"pearmut{size}"), lines, size)
                try:
                    ours.connection.close()  # it may have been idle for too long
                    print(f"Opening {size} at a time + saving a mark:")
                    side_by_side(ours, peer, size, 90_001 + number * options.turns, options.turns)
                    print(f"  Pearmut's server: {megabytes(pearmut):.0f} MB at its peak")
                finally:
                    pearmut.kill()
            print(f"mqmkit's server: {megabytes(server):.0f} MB at its peak")
        finally:
            server.kill()


if __name__ == "__main__":
    main()
