"""Time each report, the workbook's import and a redelivery, on a stored project: python benchmarks/reports.py [N]"""

import json
import random
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import mqmkit
from mqmkit.services.jobs import import_files
from mqmkit.store.database import Store

TYPES = ("Mistranslation", "Omission", "Grammar", "Spelling", "Wrong term", "Awkward style")


def delivery(path: Path, size: int, *, corrected: bool) -> Path:
    """Sentences of 14 words in four languages; three in ten have an error."""
    draw = random.Random(0)
    words = ["".join(draw.choices("aeioubdklmnrstä", k=draw.randint(3, 9))) for _ in range(20_000)]
    with path.open("w", encoding="utf-8") as stream:
        for number in range(size):
            source, target = (" ".join(draw.choices(words, k=14)) for _ in range(2))
            mark = {"type": draw.choice(TYPES), "severity": draw.choice(("minor", "major")), "start": 20, "end": 28}
            issues = [mark | {"comment": "This is not what the source says"}] if draw.random() < 0.3 else []
            line = {"source": source, "target": target, "target_lang": ("de", "fr", "pl", "fi")[number % 4]}
            changed = {"target": f"{target[:20]}better{target[28:]}"} if issues and number % 3 else {}
            stream.write(json.dumps(line | (changed if corrected else {"issues": issues})) + "\n")
    return path


def timed(name: str, work: Callable[[], object], path: Path | None = None) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    size = f", {path.stat().st_size / 1e6:.1f} MB" if path else ""
    print(
        f"{name}: {time.process_time() - cpu:.1f} s of CPU, {time.perf_counter() - wall:.1f} s in all{size}", flush=True
    )


def main(size: int) -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as scratch, Store(db := Path(scratch, "w.db")) as store:
        first, second = (delivery(Path(scratch, f"{n}.jsonl"), size, corrected=n == 2) for n in (1, 2))
        timed("import", lambda: import_files(store, [first], {"name": "first"}, print))
        for name in ("x.xlsx", "x.html", "x.xml", "x.github.txt"):
            path = Path(scratch, name)
            timed(name, lambda path=path: mqmkit.write("project:first", path, db=db), path)
        timed("score x.xlsx", lambda: mqmkit.score(Path(scratch, "x.xlsx")))
        timed("import --previous", lambda: import_files(store, [second], {"previous": "first"}, print))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
