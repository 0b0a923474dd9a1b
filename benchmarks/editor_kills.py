"""Kill the server during back-to-back saves, again and again, and count the acknowledged marks that are lost.

    python benchmarks/editor_kills.py

After each restart, the save that was cut off is sent again, as the page would, and must be applied just once.
"""

import argparse
import http.client
import json
import random
import sqlite3
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

from editor_server import Client, Workspace, made_up

SEGMENTS = 400


def save(client: Client, number: int) -> None:
    """Save number N adds the mark N to a segment, on top of its earlier ones."""
    position = number % SEGMENTS + 1
    issues = [
        {"type": "Style", "severity": "minor", "comment": str(n)} for n in range(position - 1, number + 1, SEGMENTS)
    ]
    client("PUT", f"{Workspace.API}/ratings/{position}", {"version": len(issues) - 1, "issues": issues})


def stored(client: Client) -> tuple[list[int], int]:
    """The marks' numbers, and how many changes were applied."""
    query = "&".join(f"position={position + 1}" for position in range(SEGMENTS))
    rows = json.loads(client("GET", f"{Workspace.API}/rows?{query}"))
    ratings = [rating for row in rows for rating in row.get("ratings", ())]
    return [int(i["comment"]) for rating in ratings for i in rating["issues"]], sum(r["version"] for r in ratings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=30)
    kills = parser.parse_args().kills
    rng = random.Random(1)
    acknowledged = unanswered = twice = 0
    lost: set[int] = set()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder), [line | {"ratings": []} for line in made_up(SEGMENTS)])
        for start in range(kills + 1):
            server, client = workspace.serve()
            try:
                marks, _ = stored(client)
                lost |= set(range(acknowledged)) - set(marks)
                unanswered += acknowledged in marks
                save(client, acknowledged)
                acknowledged += 1
                twice = stored(client)[1] - acknowledged
                if start < kills:
                    threading.Timer(rng.uniform(0.1, 0.8), server.kill).start()
                    try:
                        while True:
                            save(client, acknowledged)
                            acknowledged += 1
                    except (OSError, http.client.HTTPException):
                        pass
            finally:
                server.kill()
                server.wait()
        with closing(sqlite3.connect(workspace.database)) as database:
            (integrity,) = database.execute("PRAGMA integrity_check").fetchone()
    print(f"{kills} kills and restarts, {acknowledged:,} acknowledged saves: {len(lost)} lost, {twice} applied twice.")
    print(f"{unanswered} were stored but not answered, and were sent again. Integrity check: {integrity}.")
    sys.exit(bool(lost or twice or integrity != "ok"))


if __name__ == "__main__":
    main()
