"""Which translations are judged together."""

from mqmkit.core.model import Segment, Translation
from mqmkit.markers.offline.survey import Survey


def translations(*targets, language="de"):
    return [Translation(Segment("1", "Hello"), target, target_lang=language) for target in targets]


def test_rivals_are_three_different_translations_into_one_language():
    german, french = translations("a", "b", "c", "a"), translations("d", "e", "e", language="fr")
    survey = Survey(lambda: german + french)
    assert sorted(survey.group(german[0]).targets) == ["a", "b", "c"]
    assert survey.group(french[0]).targets == ("d",)


def test_many_rivals_form_groups_that_do_not_depend_on_their_order():
    many = translations(*map(str, range(60)))
    forward, backward = Survey(lambda: many), Survey(lambda: many[::-1])
    assert all(own.target in forward.group(own).targets and forward.group(own) == backward.group(own) for own in many)
    assert {len(forward.group(own).targets) for own in many} == {20}


def test_a_translation_that_was_not_surveyed_is_judged_alone():
    assert Survey(tuple).group(translations("a")[0]) == ("Hello", ("a",))
