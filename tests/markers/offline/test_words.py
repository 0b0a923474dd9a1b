"""Words, pieces and spans, without the encoder."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mqmkit.markers.offline.encoder import Words
from mqmkit.markers.offline.head import CLASSES, RATED
from mqmkit.markers.offline.languages import known
from mqmkit.markers.offline.marks import marks
from mqmkit.markers.offline.model import _stretches
from mqmkit.markers.offline.pieces import UNKNOWN, Splitter

PIECES = ["play", "##ing", "für", "カード", "##は", "i", "##Phone", "##で", "ฉัน", "##ช", "##อบ", "河", "岸", "."]


@pytest.fixture(scope="module")
def splitter(tmp_path_factory):
    path = tmp_path_factory.mktemp("vocabulary") / "vocab.txt"
    path.write_text("\n".join([f"[unused{n}]" for n in range(200)] + PIECES), encoding="utf-8")
    return Splitter(path)


def words_of(splitter, text):
    spans = np.array([word[:2] for word in splitter.split(text)])
    return Words(text, spans, np.ones(len(spans), int), np.ones(len(spans), int), np.empty((len(spans), 0)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("playing.", [("playing", "play", "##ing"), (".", ".")]),
        ("play\xading", [("play\xading", "play", "##ing")]),
        ("fu\u0308r\ufffcplay", [("fu\u0308r", "für"), ("play", "play")]),
        ("plays", [("plays", "?")]),
        ("河岸", [("河", "河"), ("岸", "岸")]),
        ("カート\u3099は", [("カート\u3099", "カード"), ("は", "##は")]),
        ("iPhoneで", [("iPhone", "i", "##Phone"), ("で", "##で")]),
    ],
)
def test_words_keep_their_offsets_and_get_the_longest_pieces(splitter, text, expected):
    names = dict(enumerate(PIECES, 200)) | {UNKNOWN: "?"}
    assert [(text[start:end], *map(names.get, ids)) for start, end, ids in splitter.split(text)] == expected


@given(st.text() | st.text("play カードはฉันชอบ河\u0301\u200d\ufffc\ud800."))
def test_words_of_any_text_are_in_order_and_not_empty(splitter, text):
    words = splitter.split(text)
    assert all(0 <= start < end <= len(text) and ids for start, end, ids in words)
    assert all(a[1] <= b[0] for a, b in pairwise(words))


def quotes(splitter, text, doubts, side="target", kind="mistranslation", partner=()):
    words = words_of(splitter, text)
    logits = np.full((len(words), CLASSES + 1), -20, np.float32)
    logits[:, 0] = 0
    for word, doubt in doubts.items():
        logits[words.strings().index(word), 1 + RATED.index(kind)] = np.log(doubt / (1 - doubt))
    return [text[slice(*mark.span)] for mark in marks(words, side, logits, np.array(partner or range(len(words))))]


@pytest.mark.parametrize(
    ("text", "doubts", "expected"),
    [
        ("we don't play", {"t": 0.9}, ["don't"]),
        ("pay 1,234.56 now", {"234": 0.9}, ["1,234.56"]),
        ("a b c d e", {"b": 0.9, "c": 0.8, "e": 0.3}, ["b c", "e"]),
        ("a b c", {"b": 0.01}, []),
    ],
)
def test_marks_take_whole_words_and_doubtful_neighbours(splitter, text, doubts, expected):
    assert quotes(splitter, text, doubts) == expected


def test_words_without_spaces_are_katakana_runs_or_share_a_partner(splitter):
    assert quotes(splitter, "河岸周一", {"岸": 0.9}, partner=[0, 0, 1, 1]) == ["河岸"]
    assert quotes(splitter, "河カードホルダー岸", {"ホ": 0.9}) == ["カードホルダー"]


def test_only_omissions_are_marked_in_the_source(splitter):
    assert quotes(splitter, "a b", {"b": 0.9}, "source") == []
    assert quotes(splitter, "a b", {"b": 0.9}, "target", "omission") == []
    assert quotes(splitter, "a b", {"b": 0.9}, "source", "omission") == ["b"]


@given(st.integers(1, 9000), st.integers(1, 9000))
def test_each_word_of_a_long_pair_is_judged_once(targets, sources):
    sides = list(range(targets)), list(range(sources))
    stretches = list(_stretches(targets, sources))
    for side, words in enumerate(sides):
        compared = [(words[stretch[side][0]], stretch[side][1]) for stretch in stretches]
        assert [word for part, own in compared for word in part[own]] == words
        assert all(0 < len(part) <= 3001 for part, _ in compared)


def test_languages_are_known_by_any_of_their_tags():
    assert all(map(known, ["", "de-CH", "PT_br", "zh-Hant-TW", "nb", "iw", "in", "fil", "deu", "ger", "is"]))
    assert not any(map(known, ["qu", "chr", "tlh", "se-NO"]))
