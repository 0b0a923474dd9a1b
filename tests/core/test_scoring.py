import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from mqmkit.core.errors import InputError
from mqmkit.core.model import Rating
from mqmkit.core.pass_rule import PassRule
from mqmkit.core.profile_xml import parse_profile, shipped
from mqmkit.core.scoring import band, issue_penalty, passes_gate, scored, segment_score, signature
from tests.building import mark, reviewed, translation

CORE = shipped("core")
ISSUES = st.lists(
    st.builds(
        mark,
        st.sampled_from(list(CORE.severities)),
        st.sampled_from(list(CORE.types)),
        probability=st.floats(50, 100),
        false_positive=st.booleans(),
    ),
    max_size=8,
)


def score_of(issues, words=25, profile=CORE):
    return scored(reviewed(*issues), translation(words=words), profile)


def test_reasoning_lists_the_counted_issues():
    issues = [mark("major", "Terminology"), mark("minor", "Style", probability=72), mark(false_positive=True)]
    rating = score_of(issues)
    assert rating.reasoning == (
        "MQM: 2 issues, 6.0 penalty points / 25 words - Terminology/major (5.0), Style/minor (1.0, 72%)"
    )
    assert (rating.penalty, rating.score) == (6, 76)


@pytest.mark.parametrize(("penalty", "words", "score"), [(31, 231, 86.58), (5, 2, 0), (0.5, 0, 50), (0, 0, 100)])
def test_known_scores(penalty, words, score):
    assert segment_score(penalty, words) == pytest.approx(score, abs=0.005)


def test_weights_and_explicit_penalties_are_inherited():
    profile = parse_profile(
        '<issues><issue type="A" weight="2" probability="60" penalty-minor="0.1">'
        '<issue type="B" weight="3"/><issue type="C"/></issue></issues>'
    )
    cost = {(t, s): issue_penalty(profile, mark(s, t)) for t in ("A/B", "A/C") for s in ("minor", "major")}
    assert cost == {("A/B", "minor"): 0.1, ("A/B", "major"): 15, ("A/C", "minor"): 0.1, ("A/C", "major"): 10}
    assert passes_gate(profile, mark(type="A/B", probability=60))
    assert not passes_gate(profile, mark(type="A/B", probability=59.9))
    assert passes_gate(profile, mark(type="A/B", probability=0), threshold=0)


@pytest.mark.parametrize("state", ["unrated", "failed"])
def test_only_no_errors_found_is_100(state):
    assert score_of([]).score == 100
    assert scored(Rating(state=state, score=100), translation(words=3), CORE).score is None


def test_an_empty_target_costs_its_words():
    rating = scored(Rating(state="machine"), translation(target=" ", words=7), CORE)
    assert (rating.penalty, rating.score) == (7, 0)


def test_marks_change_nothing_in_classic_mode():
    rating = Rating(state="machine", score=80, reasoning="Stiff.", issues=(mark("critical"),))
    rating = scored(rating, translation(words=10), CORE, "classic")
    assert (rating.penalty, rating.score, rating.reasoning, rating.critical) == (2, 80, "Stiff.", 0)


@given(ISSUES, st.integers(0, 300), st.randoms())
def test_a_score_is_the_sum_of_what_counts_in_any_order(issues, words, random):
    expected = sum(
        {"neutral": 0, "minor": 1, "major": 5, "critical": 25}[i.severity] for i in issues if not i.false_positive
    )
    sure = [replace(issue, probability=100) for issue in random.sample(issues, len(issues))]
    for rating in (score_of(issues, words), score_of(sure, words)):
        assert rating.penalty == expected
        assert rating.score == pytest.approx(max(0, (1 - expected / max(1, words)) * 100))


@given(ISSUES, ISSUES, st.integers(0, 300))
def test_more_issues_never_raise_a_score(some, more, words):
    assert 0 <= score_of(some + more, words).score <= score_of(some, words).score <= 100


@pytest.mark.parametrize(
    ("rule", "penalty", "words", "calibrated", "passes"),
    [
        (PassRule(), 78, 5000, 88.3, True),
        (PassRule(10, 90), 10, 1000, 90, True),
        (PassRule(10, 90), 11, 1000, 89, False),
        (PassRule(3), sum([0.1] * 30), 1000, 85, True),
    ],
)
def test_known_verdicts(rule, penalty, words, calibrated, passes):
    assert rule.calibrated(penalty, words) == pytest.approx(calibrated)
    assert rule.passes(penalty, words, 0) is passes


def test_one_critical_fails_unless_switched_off():
    assert not PassRule().passes(25, 100_000, 1)
    assert PassRule(critical_fails=False).passes(25, 100_000, 1)


def test_the_published_non_linear_tolerance():
    rule = PassRule(tolerance=((1000, 5), (250, 2)))
    assert rule.curve == pytest.approx((3.6876, 0.00288023), rel=1e-5)
    assert [rule.allowed(words) for words in (250, 1000, 2000)] == pytest.approx([2, 5, 7.047], abs=5e-4)
    with pytest.raises(InputError, match="fewer per word"):
        PassRule(tolerance=((1000, 8), (250, 2)))


def test_bands():
    assert [band(score) for score in (100, 99.9, 90, 89.9, 75, 50, 49.9, 0)] == [0, 1, 1, 2, 2, 3, 4, 4]


def test_the_signature_changes_with_all_that_changes_a_score():
    signatures = {
        signature(CORE, "mqm", ["main"]),
        signature(CORE, "classic", ["main"]),
        signature(CORE, "mqm", ["a"]),
        signature(CORE, "mqm", ["main"], ["Style"]),
        signature(CORE.with_type("New")[0], "mqm", ["main"]),
    }
    assert len(signatures) == 5
