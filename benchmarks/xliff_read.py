"""Time and memory of reading XLIFF with inline codes, beside translate-toolkit.

translate-toolkit is GPL, so it gets an environment of its own:

    uv venv PEER && uv pip install --python PEER translate-toolkit
    python benchmarks/xliff_read.py --peer PEER/bin/python

Each reader runs in a fresh process, in turns. Both use one core, so the figures are each one's best processor time
and its peak memory.
Memory is read through `resource`, which Windows lacks.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

MEASURE = """
import json, resource, sys, time
{imports}
start, units, codes = time.process_time(), 0, 0
{work}
seconds = time.process_time() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([seconds, peak, units, codes]))
"""
OURS = MEASURE.format(
    imports="""
from pathlib import Path
from mqmkit.formats.base import InputFile, ReadOptions
from mqmkit.formats.xml.reading import read""",
    work="""
for translation in read(InputFile("file", Path(sys.argv[1])), ReadOptions(), print):
    units += 1
    codes += len(translation.segment.codes) + len(translation.codes)""",
)
PEER = MEASURE.format(
    imports="from translate.storage.xliff import xlifffile",
    work="""
for unit in xlifffile.parsefile(sys.argv[1]).units:
    units += 1
    codes += len(unit.rich_source[0].sub) + len(unit.rich_target[0].sub)""",
)


def write_file(path: Path, units: int, own_ids: bool) -> None:
    """Each side has 12 to 24 words, a pair of codes and a placeholder; every fourth unit has a note."""
    rng = random.Random(1)
    words = ["".join(rng.choices("abcdefghiklmnoprstuäö", k=rng.randint(2, 9))) for _ in range(5000)]

    def content(first_id: int) -> str:
        a, b, c, d = (" ".join(rng.choices(words, k=rng.randint(3, 6))) for _ in range(4))
        return f'{a} <g id="{first_id}" ctype="bold">{b}</g> {c} <x id="{first_id + 1}"/> {d}.'

    with path.open("w", encoding="utf-8") as file:
        file.write('<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n')
        file.write('<file original="manual" source-language="en" target-language="de" datatype="html"><body>\n')
        for number in range(units):
            first_id = 2 * number if own_ids else 1
            note = "" if number % 4 else "\n  <note>Keep it short.</note>"
            file.write(
                f'<trans-unit id="{number}">\n  <source>{content(first_id)}</source>\n'
                f'  <target state="translated">{content(first_id)}</target>{note}\n</trans-unit>\n'
            )
        file.write("</body></file></xliff>\n")


def measure(python: str, program: str, path: Path, units: int) -> tuple[float, float]:
    result = subprocess.run([python, "-c", program, str(path)], check=True, stdout=subprocess.PIPE)
    seconds, peak, found, codes = json.loads(result.stdout)
    assert found == units and codes >= 4 * units, (found, codes)
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", help="a Python that has translate-toolkit")
    parser.add_argument("--units", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--own-ids", action="store_true", help="no two units share a code's id, as in Trados's files")
    parser.add_argument("--tenfold", action="store_true", help="also read ten times as many units, with mqmkit")
    arguments = parser.parse_args()
    readers = {"mqmkit": (sys.executable, OURS)} | (
        {"translate-toolkit": (arguments.peer, PEER)} if arguments.peer else {}
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "units.xlf")
        write_file(path, arguments.units, arguments.own_ids)
        print(f"{arguments.units:,} units, {path.stat().st_size / 1e6:.0f} MB")
        rounds = [
            [measure(*reader, path, arguments.units) for reader in readers.values()] for _ in range(arguments.rounds)
        ]
        best = [min(runs) for runs in zip(*rounds, strict=True)]
        for name, (seconds, peak) in zip(readers, best, strict=True):
            print(f"{name:18} {seconds:6.2f} s {peak:6.0f} MB")
        if arguments.peer:
            print(f"{best[1][0] / best[0][0]:.1f} times as fast, in {best[0][1] / best[1][1]:.0%} of the memory")
        if arguments.tenfold:
            write_file(path, 10 * arguments.units, arguments.own_ids)
            seconds, peak = measure(sys.executable, OURS, path, 10 * arguments.units)
            print(f"{10 * arguments.units:,} units  {seconds:6.2f} s {peak:6.0f} MB")


if __name__ == "__main__":
    main()
