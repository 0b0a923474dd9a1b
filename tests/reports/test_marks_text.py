from mqmkit.core.model import Code
from mqmkit.core.profile_xml import shipped
from mqmkit.reports.marks_text import marks_text
from tests.building import mark, reviewed, translation


def target_line(target, *issues, **more):
    (paragraph,) = marks_text([translation("s", target, reviewed(*issues), **more)], shipped("core"), "mqm", False)
    return paragraph.splitlines()[2].removeprefix("  target  ")


def test_marks_nest_cross_touch_and_may_be_empty():
    spans = [(0, 4), (1, 2), (3, 6), (6, 7), (7, 7)]
    assert target_line("abcdefg", *(mark(start=a, end=b) for a, b in spans)) == "⟦a⟦b⟧²c⟦d⟧¹ef⟧³⟦g⟧⁴⟦⟧⁵"


def test_codes_and_line_breaks_show():
    codes = (Code('<g id="1">', "1", "open", "<b>"), Code('<ph id="x"/>', "x"))
    assert target_line("\ufffca\n\ufffc", mark(start=3, end=4), codes=codes) == "<b>a\\n⟦<x/>⟧¹"


def test_a_long_text_is_cut_down_to_its_marks():
    line = target_line("a" * 5000 + "X" + "b" * 5000, mark(start=5000, end=5001))
    assert "a⟦X⟧¹b" in line
    assert len(line) < 300
