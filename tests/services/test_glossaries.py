"""A client's glossary, as each project takes it."""

import json

import pytest

from tests.building import jsonl, mqmkit, printed

TERMBASE = (
    '<martif><text><body><termEntry><langSet xml:lang="fr"><tig><term>porte</term></tig></langSet>'
    '<langSet xml:lang="it"><tig><term>porta</term></tig></langSet></termEntry></body></text></martif>'
)


def reasons(folder, name, glossary):
    (folder / name).write_text(glossary, encoding="utf-8")
    row = {"source_lang": "en", "target_lang": "de", "source": "Close the door.", "target": "Schließen Sie das Tor."}
    printed("settings", "set", "glossary", folder / name)
    (folder / name).unlink()
    printed("import", jsonl(folder / "job.jsonl", row), "--name", "job")
    mqmkit("check", "job", "--marker", "rules", "-o", folder / "out.jsonl")
    [rating] = json.loads((folder / "out.jsonl").read_text(encoding="utf-8"))["ratings"]
    return [issue["comment"] for issue in rating["issues"]]


@pytest.mark.parametrize(
    "glossary",
    [
        "English,German,Forbidden\ndoor,Tür,Tor\n",
        "German,English,Forbidden\nTür,door,Tor\n",
        "de,en,status\nTür,door,preferred\nTor,door,forbidden\n",
    ],
)
def test_the_order_of_the_languages_columns_does_not_matter(store, tmp_path, glossary):
    assert reasons(tmp_path, "terms.csv", glossary) == ["The glossary forbids Tor; use Tür"]


def test_a_termbase_for_other_languages_does_not_stop_an_import(store, tmp_path):
    assert reasons(tmp_path, "terms.tbx", TERMBASE) == []
