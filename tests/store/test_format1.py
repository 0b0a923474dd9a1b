"""A workspace and a project file of format version 1. Never write them anew: every later version must open these."""

import json
import lzma
from pathlib import Path

import pytest

from tests.building import done

FOLDER = Path(__file__).with_name("format1")


def holds(now, then):
    """Later versions may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("name", ["workspace.db.xz", "manual.mqm"])
def test_it_opens_whole(store, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    if name.endswith(".mqm"):
        done("import", FOLDER / name)
    else:
        (tmp_path / "old.db").write_bytes(lzma.decompress((FOLDER / name).read_bytes()))
        done("restore", "old.db")
        assert "Acme" in done("users", "list").stdout

    done("convert", "manual", "-o", "now.jsonl")
    now, then = (
        [json.loads(line) for line in p.read_bytes().splitlines()] for p in (Path("now.jsonl"), FOLDER / "manual.jsonl")
    )
    assert len(then) == 40
    assert holds(now, then)
    assert json.loads(done("score", "manual", "--layer", "main", "--json").stdout)["systems"][0]["penalty"] == 47
    done("convert", "manual", "--layer", "main", "-o", "own.xlf")
    assert "<note" in Path("own.xlf").read_text(encoding="utf-8")
    changes = json.loads(done("history", "manual", "--limit", 100, "--json").stdout)
    assert sum(change["ratings"] for change in changes) == 40 + 1 + 40 + 10
    assert "7 issues" in done("log", "manual").stdout
    assert "Harmless." in done("disputes", "show", "manual", 2).stdout
    assert all(person in done("campaign", "status", "manual").stdout for person in ("cara", "dan"))
