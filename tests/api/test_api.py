import pytest

import mqmkit
from tests.building import jsonl

LINE = {"source": "Take 2 tablets.", "target": "20 Tabletten nehmen.", "source_lang": "en", "target_lang": "de"}


def test_check_takes_dictionaries_records_and_paths(tmp_path):
    path = jsonl(tmp_path / "a.jsonl", LINE)
    for given in ([LINE], path, str(path), [path], mqmkit.read(path), list(mqmkit.read(path))):
        result = mqmkit.check(given, marker="rules")
        assert (result.verdict, result.systems[0].penalty) == ("fail", 5)
        assert [result[0].quote(issue) for issue in result[0].rating("main").issues] == ["20"]


def test_a_result_is_scored_and_written_under_its_own_profile(tmp_path):
    result = mqmkit.check([LINE], marker="rules", profile="lisa")
    assert mqmkit.score(result) == result.scorecard
    mqmkit.write(result, tmp_path / "out.jsonl")
    assert mqmkit.score(tmp_path / "out.jsonl").to_dict() == result.to_dict()


def test_write_never_replaces_what_was_read(tmp_path):
    path = jsonl(tmp_path / "a.jsonl", LINE)
    with pytest.raises(mqmkit.InputError, match="is an input"):
        mqmkit.write(mqmkit.read(path), path)


def test_mistakes_are_named():
    with pytest.raises(mqmkit.InputError, match="no option 'markers'"):
        mqmkit.check([LINE], markers="rules")
    with pytest.warns(mqmkit.MqmkitWarning, match="Idiom"):
        mqmkit.read([LINE | {"issues": [{"type": "Idiom", "severity": "minor"}]}])


def test_every_public_name_exists():
    assert all(getattr(mqmkit, name) for name in dir(mqmkit))
    assert mqmkit.locate("For tea or coffee", "or") == (8, 10)


def test_what_was_read_in_one_layer_is_scored_in_it():
    bot = {"layer": "bot", "state": "machine", "issues": [{"type": "Style", "severity": "minor"}]}
    card = mqmkit.score(mqmkit.read([LINE | {"ratings": [{"issues": []}, bot]}], layer="bot"))
    assert (card.layers, card.systems[0].penalty) == (("bot",), 1)
