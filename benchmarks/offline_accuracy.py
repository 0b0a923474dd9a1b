"""How well `mqmkit check` marks errors: against people's spans, on planted errors, and on text that shipped.

MQMKIT_DATA=FOLDER python benchmarks/offline_accuracy.py [wmt22] [wmt24] [planted] [shipped]
"""

import argparse
import csv
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

Row = dict[str, Any]
PAIRS = Path(__file__).with_name("offline_pairs.tsv")
LOW, DEFAULT = 15, 50  # thresholds: the one for the best span F1 on held-out training data, and the profiles' own
EDIT = re.compile(r"\{(.*)\|(.*)\}")
FIELDS = ("source_lang", "target_lang", "source", "target")


def check(path: Path, *options: str) -> tuple[list[list[Row]], list[Row], int]:
    """Each translation's issues, each language's totals, and the exit code."""
    with tempfile.TemporaryDirectory() as folder:
        marked = Path(folder) / "marked.jsonl"
        command = [sys.executable, "-m", "mqmkit", "check", str(path), "--json", "-o", str(marked), *options]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        if done.returncode not in (0, 1):
            sys.exit(done.stderr)
        with marked.open(encoding="utf-8") as lines:
            ratings = [json.loads(line).get("ratings", []) for line in lines]
    issues = [[issue for rating in own for issue in rating.get("issues", [])] for own in ratings]
    return issues, json.loads(done.stdout)["systems"], done.returncode


def check_rows(rows: list[Row], *options: str) -> tuple[list[list[Row]], list[Row], int]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "rows.jsonl"
        lines = (json.dumps({"id": str(n)} | {key: row[key] for key in FIELDS}) + "\n" for n, row in enumerate(rows))
        path.write_text("".join(lines), encoding="utf-8")
        return check(path, *options)


def in_target(issues: list[Row], threshold: float = 0) -> list[Row]:
    placed = (issue for issue in issues if issue["side"] == "target" and issue.get("start") is not None)
    return [issue for issue in placed if issue["probability"] >= threshold]


def span_f1(rows: list[Row], issues: list[list[Row]], threshold: float) -> float:
    def painted(length: int, spans: list) -> np.ndarray:
        levels = np.zeros(length, int)
        for start, end, severity in spans:
            levels[start:end] = np.maximum(levels[start:end], 1 if severity == "minor" else 2)
        return levels

    credit = marked = 0.0
    for row, own in zip(rows, issues, strict=True):
        ours = painted(len(row["target"]), [(i["start"], i["end"], i["severity"]) for i in in_target(own, threshold)])
        theirs = painted(len(row["target"]), row["human"])
        credit += (((ours > 0) & (theirs > 0)) * np.where(ours == theirs, 1, 0.5)).sum()
        marked += (ours > 0).sum() + (theirs > 0).sum()
    return 2 * credit / marked


def overlaps(issue: Row, row: Row) -> bool:
    return any(issue["start"] < end and start < issue["end"] for start, end, _ in row["human"])


def against_people(rows: list[Row], low: list[list[Row]], default: list[list[Row]]) -> None:
    print(f"  span F1 {span_f1(rows, low, LOW):.3f} at {LOW}%, {span_f1(rows, default, DEFAULT):.3f} at {DEFAULT}%")
    counted = [(issue, row) for row, own in zip(rows, default, strict=True) for issue in in_target(own, DEFAULT)]
    ours = np.mean([issue["end"] - issue["start"] for issue, _ in counted])
    theirs = np.mean([end - start for row in rows for start, end, _ in row["human"]])
    share = np.mean([overlaps(*each) for each in counted])
    print(f"  at {DEFAULT}%: {share:.1%} of {len(counted)} marks overlap a person's", end="; ")
    print(f"{ours:.1f} characters long, against {theirs:.1f}")
    bands = defaultdict(list)
    for row, own in zip(rows, low, strict=True):
        for issue in in_target(own):
            if issue["author"] == "offline":
                bands[min(80, int(issue["probability"]) // 10 * 10)].append(overlaps(issue, row))
    print("  overlap by probability:", *(f"{b}+: {np.mean(v):.0%} of {len(v)};" for b, v in sorted(bands.items())))
    for pair in sorted({(row["source_lang"], row["target_lang"]) for row in rows}):
        own = [n for n, row in enumerate(rows) if (row["source_lang"], row["target_lang"]) == pair]
        f1 = span_f1([rows[n] for n in own], [low[n] for n in own], LOW)
        print(f"  {'-'.join(pair)}: span F1 {f1:.3f} on {len(own)} translations")


def spans(data: Path, name: str, alone: bool, *options: str) -> None:
    with lzma.open(data / "spans" / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    given, seen = rows, defaultdict(count)
    if alone:  # a private-use subtag gives each translation of a source a language of its own, so it has no rivals
        given = [row | {"target_lang": f"{row['target_lang']}-x-n{next(seen[row['source']])}"} for row in rows]
    print(name + (", each translation alone" if alone else ""))
    low = check_rows(given, "--threshold", str(LOW), *options)[0]
    against_people(rows, low, check_rows(given, *options)[0])


def pairs() -> tuple[list[Row], list[Row]]:
    """The clean pairs and the faulty ones. `{right|wrong}` is the edit; `[…]` is what the source then has alone."""
    clean, faulty = [], []
    with PAIRS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            edit, source = EDIT.search(row["target"]), re.sub(r"[][]", "", row["source"])
            places = {"target": (edit.start(), edit.start() + len(edit[2]))}
            if "[" in row["source"]:
                places["source"] = (row["source"].index("["), row["source"].index("]") - 1)
            clean.append(row | {"source": source, "target": EDIT.sub(r"\1", row["target"])})
            faulty.append(row | {"source": source, "target": EDIT.sub(r"\2", row["target"]), "places": places})
    return clean, faulty


def finds(issues: list[Row], row: Row) -> bool:
    """Whether a mark is on the planted error itself, or touches the place where words were taken out."""
    for issue in issues:
        if issue.get("start") is not None and (place := row["places"].get(issue["side"])):
            slack = place[0] == place[1]
            if issue["start"] < place[1] + slack and place[0] - slack < issue["end"]:
                return True
    return False


def verdict(systems: list[Row], code: int) -> str:
    points = 1000 * sum(system["penalty"] for system in systems) / sum(system["words"] for system in systems)
    failing = [system["target_lang"] for system in systems if system["verdict"] != "pass"]
    return f"exit code {code}, {points:.1f} points in 1,000 words; fails in {len(failing)} of {len(systems)} {failing}"


def planted(*options: str) -> None:
    clean, faulty = pairs()
    issues, *result = check_rows(clean, *options)
    print(f"{len(clean)} clean pairs: {sum(map(len, issues))} marks, {verdict(*result)}")
    issues, *result = check_rows(faulty, *options)
    found = [finds(own, row) for own, row in zip(issues, faulty, strict=True)]
    print(f"with planted errors: {np.mean(found):.1%} marked, {verdict(*result)}")
    for column in ("error", "target_lang"):
        groups = defaultdict(list)
        for row, hit in zip(faulty, found, strict=True):
            groups[row[column]].append(hit)
        print(" ", *(f"{group} {np.mean(hits):.0%};" for group, hits in groups.items()))


def shipped(data: Path, *options: str) -> None:
    for name in ("xcode/ja-focus-ios.xliff", "xcode/ar-focus-ios.xliff", "po/Test_nautilus.af.po"):
        issues, *result = check(data / "files" / name, *options)
        ours = sum(issue["author"] == "offline" for own in issues for issue in own)
        print(f"{name}: {sum(map(len, issues))} marks, {ours} by the offline marker, {verdict(*result)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["planted", "shipped", "wmt24", "wmt22"])
    parser.add_argument("--marker", default="auto")
    parser.add_argument("--alone", action="store_true", help="hide the other translations of a source")
    arguments = parser.parse_args()
    options = ("--marker", arguments.marker)
    for part in arguments.parts:
        if part == "planted":
            planted(*options)
        elif part == "shipped":
            shipped(Path(os.environ["MQMKIT_DATA"]), *options)
        else:
            spans(Path(os.environ["MQMKIT_DATA"]), part, arguments.alone, *options)


if __name__ == "__main__":
    main()
