"""Texts that have tripped other editors. The stored offsets must slice the marked word out in Python."""

from playwright.sync_api import expect

from tests.web.editor.rows import row

FAMILY = "👨‍👩‍👧"
ARABIC = "iPhone 15 يكلف 799 دولارًا في المتجر."
SPACES = "Zwei  Leerzeichen,\u00a0fest\r\nDanach kommt mehr."
# The target, its language, the part that is clicked, and the word that this selects.
CASES = [
    (f"Die Familie {FAMILY} und 😀 lieben das Ufer.", "de", "fe", "Ufer"),
    (ARABIC, "ar", "تج", "المتجر"),
    ("विद्यालय बंद है।", "hi", "ल", "विद्यालय"),
    ("河岸周一提高了利率。", "zh", "岸", "河岸"),
    ("Drücke <b>Sichern</b>, wenn a < b &amp; c </form>", "de", "wenn", "wenn"),
    ('<img src="x.png"> Klicke hier.', "de", "hier", "hier"),
    (SPACES, "de", "nach", "Danach"),
]


def test_each_text_shows_as_it_is_and_a_click_marks_the_word(edit):
    editor = edit([row(target, target_lang=lang) for target, lang, _, _ in CASES])
    for position, (target, _, part, word) in enumerate(CASES, 1):
        assert editor.text(position).text_content() == target
        editor.click(position, part)
        editor.mark("style")
        assert editor.quotes(position) == [word]
        editor.press("Escape")
    assert editor.painted("sev-2") == [word for *_, word in CASES]
    expect(editor.page.locator(".text :is(img, b, form)")).to_have_count(0)


def test_an_emoji_is_never_split(edit):
    editor = edit([row(CASES[0][0])])
    editor.press("ArrowRight ArrowRight")
    steps = []
    for _ in range(3):
        editor.press("Shift+Alt+ArrowRight")
        steps += editor.painted("selected")
    assert steps == ["Familie ", f"Familie {FAMILY}", f"Familie {FAMILY} "]
    editor.click(1, FAMILY)
    editor.mark()
    assert editor.quotes(1) == [FAMILY]


def test_arabic_runs_right_to_left_and_marking_one_letter_moves_nothing(edit):
    editor = edit([row(ARABIC, target_lang="ar")])
    words = [*ARABIC.split(), *"لمتجر"]

    def layout():
        return [(box["x"], box["width"]) for box in (editor.box(1, word) for word in words)]

    before = layout()
    assert editor.box(1, "iPhone")["x"] > editor.box(1, "يكلف")["x"] > editor.box(1, "المتجر")["x"]
    editor.click(1, "المتجر")
    editor.press("Alt+ArrowLeft Alt+ArrowLeft Alt+ArrowLeft Shift+Alt+ArrowRight Shift+Alt+ArrowRight")
    editor.mark()
    assert editor.quotes(1) == ["ت"]
    assert layout() == before
    assert editor.text(1).evaluate("text => text.childNodes.length") == 1


def test_odd_white_space_and_inline_codes_can_be_seen_and_marked(edit):
    codes = [{"markup": '<x id="1"/>', "label": "{name}"}]
    editor = edit([row(SPACES), row("Hallo \ufffc!", target_codes=codes)])
    signs = editor.text(1).locator(".unseen")
    drawn = signs.evaluate_all("signs => signs.map((sign) => getComputedStyle(sign, '::before').content)")
    assert drawn == ['"·"', '"·"', '"°"', '"␍"', '"↵"']
    for index in (0, 2, 3):
        signs.nth(index).click()
        editor.mark("punct", "1")
    assert editor.quotes(1) == ["  ", "\u00a0", "\r\n"]
    editor.page.locator('.code[data-sign="{name}"]').click()
    editor.mark("markup")
    assert editor.quotes(2) == ["\ufffc"]


def test_the_view_follows_a_selection_through_a_long_segment(edit):
    editor = edit([row("Einige Wörter hier. " * 1000 + "Ende")])
    editor.press("ArrowRight End")
    assert 0 < editor.box(1, "Ende")["bottom"] < 900
    editor.mark()
    assert editor.quotes(1) == ["Ende"]
