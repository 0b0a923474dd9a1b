import pytest

from tests.building import jsonl


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def bad(tmp_path):
    line = {"source": "Take 2 tablets.", "target": "20 Tabletten nehmen.", "source_lang": "en", "target_lang": "de"}
    return jsonl(tmp_path / "bad.jsonl", line)


@pytest.fixture
def good(tmp_path):
    return jsonl(tmp_path / "good.jsonl", {"source": "Take 2 tablets.", "target": "2 Tabletten nehmen."})
