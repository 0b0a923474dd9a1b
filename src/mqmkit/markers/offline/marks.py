"""Turn the network's figures for single words into marks: spans with a kind, a severity and a probability."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from mqmkit.core.model import Side, Span
from mqmkit.core.words import WORD
from mqmkit.markers.offline.encoder import Floats, Ints, Words
from mqmkit.markers.offline.head import CLASSES, PLANTED, RATED
from mqmkit.markers.offline.pieces import UNSPACED

_FLOOR = 0.05  # no mark starts from a word below this
_SPREAD = 0.8  # a mark takes in the neighbours that reach this share of its most doubtful word
_PLANTED_WEIGHT = 0.08  # such errors are far more frequent in training than in life
_SURE = 0.95  # from here, such an error is major: one wrong major fails a small delivery
_MAJOR = 0.6  # more than half, for the same reason; on held-out data that costs 0.002 of span F1
_MOST_PIECES = 4
_KATAKANA = regex.compile(r"[\p{Katakana}ー]+")
_SLIPS = [len(RATED) + PLANTED.index(kind) for kind in ("grammar", "misspelling")]
_KIND_OF_CLASS = np.array([[kind == each for kind in RATED] for each in RATED + PLANTED], np.float32)
_ON_SOURCE = np.array([kind == "omission" for kind in RATED + PLANTED])


class Mark(NamedTuple):
    side: Side
    span: Span
    word: int  # the most doubtful one
    kind: str
    major: bool
    evidence: tuple[float, ...]  # what the probability is computed from

    def probability(self, calibration: Floats) -> float:
        """The chance, from 0 to 1, that a person's mark overlaps this one."""
        return float(1 / (1 + np.exp(-calibration[0] - calibration[1:] @ np.array(self.evidence))))


def marks(words: Words, side: Side, logits: Floats, partner: Ints) -> Iterator[Mark]:
    """The marks on one side, strongest first. They never overlap."""
    odds = np.exp(np.minimum(logits[:, 1:CLASSES] - logits[:, :1], 12)) * ((side == "source") == _ON_SOURCE)
    odds[:, len(RATED) :] *= _PLANTED_WEIGHT
    # Raters of German mark every straight quotation mark and others hardly any: that is for a style guide to decide.
    odds[[word in "\"'" for word in words.strings()], RATED.index("typographical")] = 0
    # Planted slips are the only lesson in fluency for the languages that nobody rated. A wrong ending is too often
    # seen where there is none to make a mark of its own, so it only adds to the evidence for one.
    slips = np.log(np.clip(odds[:, _SLIPS].sum(axis=1), 1e-4, 0.05)) + 6
    odds[:, _SLIPS[0]] = 0
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    doubt = shares.sum(axis=1)
    if doubt.max(initial=0) < _FLOOR:
        return
    major = 1 / (1 + np.exp(-logits[:, CLASSES]))
    firsts, lasts = _whole_words(words, partner)
    taken = np.zeros(len(words) + 1, bool)  # the extra one is what index -1 and the end both read
    taken[-1] = True
    for peak in np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt >= _FLOOR)].tolist():
        if taken[peak]:
            continue
        first, last = firsts[peak], lasts[peak]
        while not taken[first - 1] and doubt[first - 1] >= _SPREAD * doubt[peak]:
            first = firsts[first - 1]
        while not taken[last + 1] and doubt[last + 1] >= _SPREAD * doubt[peak]:
            last = lasts[last + 1]
        beside = (first > 0 and taken[first - 1]) or (last + 1 < len(words) and taken[last + 1])
        inside = slice(first, last + 1)
        taken[inside] = True
        total = shares[inside].sum(axis=0)
        planted = total[len(RATED) :].sum() / total.sum()
        kind = RATED[int((total @ _KIND_OF_CLASS).argmax())]
        if beside and planted > 0.5:
            continue  # the fringe of an error that has its mark already
        # Raters' severities say nothing of errors like the planted ones. Those change the meaning, if they are real.
        if planted > 0.5:
            is_major = doubt[peak] >= _SURE and kind != "misspelling"
        else:
            is_major = major[inside] @ doubt[inside] > _MAJOR * total.sum()
        strength = np.log(odds[peak].sum())
        evidence = (strength, max(0, strength + 1), np.log(last - first + 1), slips[peak] if side == "target" else 0)
        yield Mark(
            side,
            (int(words.spans[first, 0]), int(words.spans[last, 1])),
            peak,
            kind,
            bool(is_major),
            tuple(map(float, evidence)),
        )


def _whole_words(words: Words, partner: Ints) -> tuple[list[int], list[int]]:
    """For each of the encoder's words, the first and last of the reader's word: `don't` and `3.5` are three each."""
    firsts, lasts = list(range(len(words))), list(range(len(words)))
    starts = words.spans[:, 0]
    for word in WORD.finditer(UNSPACED.sub(" ", words.text), int(starts[0]), int(words.spans[-1, 1])):
        if not word[0].isalnum():
            first, end = np.searchsorted(starts, word.span()).tolist()
            firsts[first:end], lasts[first:end] = [first] * (end - first), [end - 1] * (end - first)
    if UNSPACED.search(words.text):
        for first, end in _unspaced_words(words, partner):
            firsts[first:end], lasts[first:end] = [first] * (end - first), [end - 1] * (end - first)
    return firsts, lasts


def _unspaced_words(words: Words, partner: Ints) -> Iterator[tuple[int, int]]:
    """With no spaces to go by, a word is a run of katakana, or a few pieces that translate the same word."""
    strings = words.strings()
    first = 0
    for at in range(1, len(words) + 1):
        if at < len(words) and words.spans[at, 0] == words.spans[at - 1, 1]:
            joint = strings[at - 1][-1] + strings[at][0]
            together = partner[at] == partner[first] and at - first < _MOST_PIECES
            if _KATAKANA.fullmatch(joint) or (together and all(map(UNSPACED.match, joint))):
                continue
        if at - first > 1:
            yield first, at
        first = at
