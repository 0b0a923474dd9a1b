import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mqmkit.markers.locate import locate, places


@pytest.mark.parametrize(
    ("text", "quote", "before", "after", "expected"),
    [
        ("For tea or coffee", "or", "", "", (8, 10)),
        ("For tea or coffee", "or", "F", " tea", (1, 3)),
        ("die Bank und die Post", "die", "und ", "", (13, 16)),
        ("die Bank und die Post", "die", "", "Bank", (0, 3)),
        ("die Bank und die Post", "die", "something else ", " Post", (13, 16)),
        ("die Bank und die Post", "die", "", "", None),
        ("die Bank und die Post", "die", "und ", " Bank", None),  # the two sides disagree
        ("die Bank und die Post", "die", "no ", " such", None),
        ("Die Katze sieht die Maus", "die", "", "", (16, 19)),
        ("Die Katze sieht die Maus", "die", "", " Katze", (0, 3)),
        ("Die Studie", "die", "", "", (0, 3)),
        ("Flussufer", "ufer", "", "", (5, 9)),
        ("20,5 und 20 kg", "20", "", "", (9, 11)),
        ("银行，这家银行很大", "银行", "", "", None),  # a comma beside one does not make the other part of a word
        ("银行，这家银行很大", "银行", "这家", "", (5, 7)),
        ("Er sagte „Hallo“ dazu", '"Hallo"', "", "", (9, 16)),
        ("c’est ça", "c'est", "", "", (0, 5)),
        ("Prix\u202f: 100\xa0€ net", "Prix: 100 €", "", "", (0, 12)),
        ("ein\r\n  Haus", "ein Haus", "", "", (0, 11)),
        ("Die große Straße hier", "STRASSE", "", "", (10, 16)),
        ("Un cafe\u0301 noir", "café noir", "", "", (3, 13)),
        ("Un café noir", "cafe\u0301", "", "", (3, 7)),
        ("Un café noir", "cafe", "", "", None),
        (unicodedata.normalize("NFD", "그 은행"), "은행", "", "", (3, 9)),
        ("ｶﾞｽです", "ガス", "", "", (0, 3)),
        ("Drücke \ufffcSichern\ufffc jetzt", "Drücke Sichern jetzt", "", "", (0, 22)),
        ("Zeile\ufffczwei", "Zeile zwei", "", "", (0, 10)),
        ("😀 Sil\xadben", "Silben", "", "", (2, 9)),
        ("zu  viel", "  ", "", "", (2, 4)),
        ("to run", "or", "", "", None),
        ("Guten Tag", "Gute Nacht", "", "", None),
        ("Guten Tag", "", "", "", None),
        ("Ja bitte", "", "Ja", " bitte", (2, 2)),
        ("", "x", "", "", None),
    ],
)
def test_locate(text, quote, before, after, expected):
    assert locate(text, quote, before, after) == expected


def test_places_tells_absent_from_ambiguous():
    assert places("a b a", "a") == [(0, 1), (4, 5)]
    assert places("a b a", "c") == []


TEXTS = st.text('aAb ß.é\u0301“"\ufffc\xa0銀😀\n', min_size=1, max_size=24)


@given(TEXTS, st.data())
def test_the_whole_context_always_settles_a_quote(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assert locate(text, text[start:end], text[:start], text[end:]) == (start, end)


def squeezed(text):
    folded = unicodedata.normalize("NFKD", text.casefold()).replace("“", '"').replace("\ufffc", "")
    return "".join(folded.split())


@given(TEXTS, st.data())
def test_a_located_span_is_its_quote(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    quote = data.draw(st.sampled_from([str.upper, str.strip, squeezed]))(text[start : start + 4])
    for begin, end in places(text, quote, data.draw(TEXTS), data.draw(TEXTS)):
        assert squeezed(text[begin:end]) == squeezed(quote)


@given(st.lists(st.sampled_from(["für", "Straße", "l’été", "„so“", "日本", "x-y"]), unique=True, min_size=1), st.data())
def test_a_retyped_word_is_found_at_its_own_offsets(words, data):
    word = data.draw(st.sampled_from(words))
    text = data.draw(st.sampled_from([" ", "\xa0", " \ufffc"])).join(words)
    quote = unicodedata.normalize("NFD", word.upper()).translate(str.maketrans("’„“", '\'""'))
    assert locate(text, quote) == (text.index(word), text.index(word) + len(word))


@given(st.text("abc", min_size=1, max_size=5), st.integers(2, 5))
def test_a_repeated_word_is_never_guessed(word, times):
    assert locate(" ".join([word] * times), word) is None
