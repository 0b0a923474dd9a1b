"""The offline marker with its real encoder and weights. The sentences are in neither its training nor its benchmark."""

import unicodedata

import pytest

import mqmkit
from mqmkit.core.marking import MarkOptions
from mqmkit.core.model import CODE, Segment, Translation
from mqmkit.core.profile import IssueType, Profile
from mqmkit.core.profile_xml import shipped
from mqmkit.markers import offline
from mqmkit.markers.base import Item, Setup
from mqmkit.markers.offline import model
from mqmkit.markers.offline.encoder import Encoder

SOURCE = "The pilot checked the fuel before the passengers boarded the plane."
GOOD = "Der Pilot prüfte den Treibstoff, bevor die Passagiere das Flugzeug bestiegen."
BAD = GOOD.replace("Treibstoff", "Kuchen")


def pair(source, target, target_lang="de", source_lang="en"):
    return Translation(Segment("1", source, source_lang=source_lang), target, target_lang=target_lang)


@pytest.fixture(scope="module")
def marker(encoder):
    marker = offline.create(Setup(shipped("core")))
    yield marker
    marker.close()


def outcome(marker, translation):
    return marker.mark([Item(translation)])[0]


def counted(marker, translation):
    result = outcome(marker, translation)
    assert result.failure is None
    return [
        (finding.kind, translation.text(finding.side)[slice(*finding.span)])
        for finding in result.findings
        if finding.probability >= 50
    ]


def marked_in_project(translations, profile=None, **options):
    marker = offline.create(
        Setup(profile or shipped("core"), MarkOptions(**options), translations=lambda: translations)
    )
    try:
        return [marker.mark([Item(translation)])[0] for translation in translations]
    finally:
        marker.close()


@pytest.mark.parametrize(
    "translation",
    [
        pair(SOURCE, GOOD),
        pair(SOURCE, unicodedata.normalize("NFD", GOOD)),
        pair(SOURCE, GOOD, "", ""),
        pair(SOURCE, GOOD, "deu", "EN_us"),
        pair(SOURCE, "Le pilote a vérifié le carburant avant que les passagers ne montent dans l'avion.", "fr"),
        pair(SOURCE, "乘客登机前，飞行员检查了燃油。", "zh-Hans"),
        pair(SOURCE, SOURCE, "en-GB"),
        pair("Safari", "Safari", "ja"),
        pair("Settings", "Einstellungen"),
        pair(f"Press {CODE}Save{CODE} to finish.", f"Drücken Sie zum Abschluss {CODE}Speichern{CODE}."),
        pair(CODE, CODE),
        pair("…", "..."),
    ],
    ids=lambda translation: translation.target[:20],
)
def test_a_good_translation_gets_no_mark(marker, translation):
    assert counted(marker, translation) == []


@pytest.mark.parametrize(
    ("target", "kind", "word"),
    [
        (BAD, "mistranslation", "Kuchen"),
        ("Der Pilot prüfte den Treibstoff.", "omission", "passengers"),
        (GOOD[:-1] + ", und seine Frau kaufte einen roten Mantel.", "addition", "Mantel"),
        (GOOD.replace("bevor die Passagiere", "before the passengers"), "untranslated", "passengers"),
        (CODE, "omission", "pilot"),
    ],
)
def test_an_error_is_marked_with_its_kind(marker, target, kind, word):
    [(found, quote)] = counted(marker, pair(SOURCE, target))
    assert found == kind
    assert word in quote


def test_a_wrong_word_is_major_and_its_reason_names_the_source_word(marker):
    [finding] = [finding for finding in outcome(marker, pair(SOURCE, BAD)).findings if finding.probability >= 50]
    assert finding.severity == "major"
    assert "“fuel”" in finding.reason


def test_offsets_hold_after_emoji_codes_and_decomposed_letters(marker):
    prefix = f"👨‍👩‍👧 {CODE}\r\n"
    translation = pair(prefix + SOURCE, prefix + unicodedata.normalize("NFD", BAD))
    assert counted(marker, translation) == [("mistranslation", "Kuchen")]


def test_a_result_does_not_depend_on_the_rest_of_the_batch(marker):
    others = [Item(pair("Yes", "Ja")), Item(pair(SOURCE * 3, GOOD * 3))]
    assert marker.mark([*others, Item(pair(SOURCE, BAD))])[2] == outcome(marker, pair(SOURCE, BAD))


@pytest.mark.parametrize("stretch", [1000, 100])
def test_an_error_at_the_end_of_a_long_segment_is_the_most_doubted(encoder, monkeypatch, stretch):
    monkeypatch.setattr(model, "_STRETCH", stretch)
    source = " ".join(f"Room {n} has a window that faces the garden." for n in range(60))
    target = " ".join(f"Zimmer {n} hat ein Fenster, das zum Garten zeigt." for n in range(60))
    translation = pair(f"{source} {SOURCE}", f"{target} {BAD}")
    [result] = marked_in_project([translation], threshold=5)
    assert translation.target[slice(*max(result.findings, key=lambda finding: finding.probability).span)] == "Kuchen"


@pytest.mark.parametrize(
    ("translation", "cause"),
    [
        (pair(SOURCE, "Allillanchu", "qu"), "language 'qu'"),
        (pair("Allillanchu", GOOD, "de", "qu-PE"), "language 'qu-PE'"),
        (pair(SOURCE, "ᎣᏏᏲ ᏙᎯᏧ ᎣᏍᏓ ᏩᏙ", ""), "script"),
    ],
)
def test_an_unknown_language_fails_and_names_the_other_markers(marker, translation, cause):
    failure = outcome(marker, translation).failure
    assert cause in failure
    assert "--marker rules" in failure
    assert "--marker llm" in failure


def test_a_missing_source_fails(marker):
    assert "--source" in outcome(marker, pair(None, GOOD)).failure


def test_check_is_incomplete_for_an_unknown_language_only(encoder):
    rows = [
        {"source_lang": "en", "target_lang": language, "source": SOURCE, "target": target}
        for language, target in (("de", GOOD), ("qu", "Allillanchu"))
    ]
    verdicts = {system.target_lang: system.verdict for system in mqmkit.check(rows).systems}
    assert verdicts == {"de": "pass", "qu": "incomplete"}


def test_each_distinct_text_is_encoded_once(encoder, monkeypatch):
    seen = []
    encode = Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, texts: seen.extend(texts) or encode(self, texts))
    marked_in_project([pair(SOURCE, GOOD), pair(SOURCE, BAD), pair(SOURCE, GOOD)])
    assert sorted(seen) == sorted([SOURCE, GOOD, BAD])


def test_a_word_that_no_other_system_uses_is_doubted_more(encoder):
    odd = pair(SOURCE, GOOD.replace("prüfte", "probierte"))
    rivals = [pair(SOURCE, GOOD.replace("Passagiere", word)) for word in ("Fluggäste", "Reisenden", "Gäste", "Leute")]

    def doubt(translations):
        findings = marked_in_project(translations, threshold=1)[0].findings
        return max((f.probability for f in findings if "probierte" in odd.target[slice(*f.span)]), default=0)

    assert doubt([odd, *rivals]) > doubt([odd])


def test_a_catalog_without_thresholds_does_not_count_faint_doubts(encoder):
    profile = Profile("old", IssueType(children=(IssueType().child("Accuracy"),)))
    clumsy = pair(SOURCE, "Der Pilot checkte das Benzin, vor die Passagiere boardeten die Ebene.")
    [everything], [usual] = marked_in_project([clumsy], profile, threshold=0), marked_in_project([clumsy], profile)
    assert any(finding.probability < 50 for finding in everything.findings)
    assert usual.findings == tuple(finding for finding in everything.findings if finding.probability >= 50)


def test_rivals_are_judged_once_however_far_apart_they_stand(encoder, monkeypatch):
    from mqmkit.markers.offline import marker, model

    judged, judge = [], model.Model.judge
    monkeypatch.setattr(marker, "_KEPT_ALONE", 0)
    monkeypatch.setattr(model.Model, "judge", lambda self, groups: judged.extend(groups) or judge(self, groups))
    marked_in_project([pair(SOURCE, GOOD.replace("Passagiere", word)) for word in ("Fluggäste", "Gäste", "Leute")])
    assert len(judged) == 1
