"""How close `mqmkit check --marker llm` comes to the ideal rate against a loopback server that answers in 1 s.

    MQMKIT_DATA=FOLDER python -m benchmarks.llm_rate

The whole command is timed, from its start to its exit, with the reply cache on. Every reply has one finding.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.llm_server import LlmServer, issue


def one_finding(request):
    """On each target's longest word, with its context, as the word may be there twice."""
    found = []
    for each in request.segments:
        before, word, after = each["target"].partition(max(each["target"].split(), key=len))
        found.append({"id": each["id"], "issues": [issue(word, before=before[-40:], after=after[:40])]})
    return {"segments": found}


def measure(path, concurrency, delay):
    answered = []
    with (
        tempfile.TemporaryDirectory() as home,
        LlmServer(lambda request: answered.append(time.perf_counter()) or one_finding(request), delay=delay) as server,
    ):
        options = ["--marker", "llm", "--model", "fake", "--base-url", server.url, "--concurrency", str(concurrency)]
        began = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "mqmkit", "check", str(path), *options, "--json"],
            env=os.environ | {"MQMKIT_HOME": home},
            capture_output=True,
            encoding="utf-8",
        )
        whole = time.perf_counter() - began
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    requests, marking = len(server.requests), answered[-1] - answered[0] + delay
    print(done.stderr.strip())
    ideal, times = requests * delay / concurrency, os.times()
    print(f"{requests:,} requests, at most {server.most_at_once} at once; ideal {ideal:.1f} s")
    print(f"CPU: {1000 * (times.children_user + times.children_system) / requests:.1f} ms a request, all included")
    for name, seconds in (("first request to last reply", marking), ("whole command", whole)):
        print(
            f"{name}: {seconds:.1f} s, {requests / seconds:.1f} requests a second, {ideal / seconds:.1%} of the ideal"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", help="default: the TED en-de file of the WMT MQM data")
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--delay", type=float, default=1, help="the server's seconds for a reply")
    arguments = parser.parse_args()
    measure(
        arguments.file or Path(os.environ["MQMKIT_DATA"], "wmt-mqm", "mqm_ted_ende.tsv"),
        arguments.concurrency,
        arguments.delay,
    )
