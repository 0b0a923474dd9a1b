"""What the server's benchmarks share: a made-up project, and a server in a process of its own."""

import http.client
import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

TYPES = ["Accuracy/Mistranslation", "Accuracy/Omission", "Linguistic conventions/Grammar", "Style", "Terminology"]


def made_up(count: int) -> list[dict]:
    """Sentences of 8 to 28 words. The first 90% are reviewed, and half of those have one or two marks."""
    rng = random.Random(1)
    words = ["".join(rng.choices("eeennirrsstaadhulcgmobwfkzüä", k=rng.randint(2, 9))) for _ in range(20_000)]
    lines = []
    for number in range(count):
        length = rng.randint(8, 28)
        source, target = (" ".join(rng.choices(words, k=length)).capitalize() + "." for _ in range(2))
        line = {"id": str(number), "doc": f"doc{number // 100}", "system": f"system{number // 1000 % 4}"}
        line |= {"source_lang": "en", "target_lang": "de", "source": source, "target": target}
        if number < count * 0.9:
            marks = [
                {"type": rng.choice(TYPES), "severity": rng.choice(["minor", "major"]), "start": at, "end": at + 5}
                | {"author": rng.choice(["ann", "ben"]), "false_positive": rng.random() < 0.05}
                for at in range(0, 8 * rng.choice([0, 0, 1, 2]), 8)
            ]
            line["ratings"] = [{"layer": "main", "state": "reviewed", "issues": marks}]
        lines.append(line)
    return lines


class Client:
    """One connection that is kept open, as a browser's is."""

    def __init__(self, pid: int, port: int, token: str = "", scheme: str = "Bearer") -> None:
        self.pid, self.token = pid, token  # the server's
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=3600, blocksize=1 << 20)
        self.headers = {"content-type": "application/json", "authorization": f"{scheme} {token}"}

    def __call__(self, method: str, path: str, body: object = None) -> bytes:
        """The body is sent as JSON, or is the path of a file."""
        content = body.read_bytes() if isinstance(body, Path) else None if body is None else json.dumps(body).encode()
        self.connection.request(method, path, content, self.headers)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {response.status} {answer[:300]!r}")
        return answer


def serve(environment: dict[str, str]) -> tuple[subprocess.Popen, Client]:
    command = [sys.executable, "-u", "-m", "mqmkit", "serve", "--no-browser", "--port", "0"]
    server = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    for line in server.stdout:
        if link := re.search(rb":(\d+)/\?token=(\S+)", line):
            return server, Client(server.pid, int(link[1]), link[2].decode())
    raise RuntimeError("the server did not start")


class Workspace:
    API = "/api/projects/1/editor"

    def __init__(self, folder: Path, lines: list[dict]) -> None:
        self.database = folder / "mqmkit.db"
        self.environment = os.environ | {"MQMKIT_HOME": str(folder), "MQMKIT_DB": str(self.database)}
        delivery = folder / "delivery.jsonl"
        delivery.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
        command = [sys.executable, "-m", "mqmkit", "import", delivery]
        subprocess.run(command, env=self.environment, check=True, capture_output=True)

    def serve(self) -> tuple[subprocess.Popen, Client]:
        return serve(self.environment)
