import pytest
from hypothesis import given
from hypothesis import strategies as st

from mqmkit.core.spans import carry, overlap
from tests.building import mark


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [((0, 2), (1, 3), True), ((0, 2), (2, 3), False), ((2, 2), (0, 2), True), ((3, 3), (0, 2), False)],
)
def test_overlap(a, b, expected):
    assert overlap(a, b) is overlap(b, a) is expected


def test_a_span_follows_its_word():
    moved = carry(mark(start=4, end=8), "Das Ufer ist nah", " Das  Ufer, ist nah")
    assert " Das  Ufer, ist nah"[moved.start : moved.end] == "Ufer"


@given(st.text("ab c", max_size=12), st.text("ab c", max_size=12), st.data())
def test_a_carried_span_lies_in_the_new_text(old, new, data):
    start = data.draw(st.integers(0, len(old)))
    moved = carry(mark(start=start, end=data.draw(st.integers(start, len(old)))), old, new)
    assert 0 <= moved.start <= moved.end <= len(new)
