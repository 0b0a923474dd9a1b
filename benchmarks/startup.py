"""`mqmkit --help` against importing Typer alone, in turns: python benchmarks/startup.py"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

COMMANDS = {
    "import typer": [sys.executable, "-c", "import typer"],
    "mqmkit --help": [str(Path(sys.executable).with_name("mqmkit")), "--help"],
}


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


if __name__ == "__main__":
    rounds = [[seconds(command) for command in COMMANDS.values()] for _ in range(40)]
    typer, ours = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(
        f"import typer {typer * 1000:.0f} ms, mqmkit --help {ours * 1000:.0f} ms: {ours / typer:.2f}× (medians of 40)"
    )
