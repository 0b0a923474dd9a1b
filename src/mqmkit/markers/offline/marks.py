"""Turn the network's figures for single words into marks: spans with a kind, a severity and a probability."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mqmkit.core.model import Side, Span
from mqmkit.core.words import WORD
from mqmkit.markers.offline.encoder import Floats, Words
from mqmkit.markers.offline.head import CLASSES, PLANTED, RATED
from mqmkit.markers.offline.pieces import UNSPACED

_FLOOR = 0.05  # no mark starts from a word below this
_SPREAD = 0.6  # a mark takes in the neighbours that reach this share of its most doubtful word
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


def marks(words: Words, side: Side, logits: Floats) -> Iterator[Mark]:
    """The marks on one side, strongest first. They never overlap."""
    odds = np.exp(np.minimum(logits[:, 1:CLASSES] - logits[:, :1], 12)) * ((side == "source") == _ON_SOURCE)
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    doubt = shares.sum(axis=1)
    if doubt.max(initial=0) < _FLOOR:
        return
    major = 1 / (1 + np.exp(-logits[:, CLASSES]))
    firsts, lasts = _whole_words(words)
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
        evidence = (
            np.log(odds[peak].sum()),
            np.log(last - first + 1),
            beside,
            total[len(RATED) :].sum() / total.sum(),
            side == "source",
        )
        yield Mark(
            side,
            (int(words.spans[first, 0]), int(words.spans[last, 1])),
            peak,
            RATED[int((total @ _KIND_OF_CLASS).argmax())],
            bool(major[inside] @ doubt[inside] > 0.5 * total.sum()),
            tuple(map(float, evidence)),
        )


def _whole_words(words: Words) -> tuple[list[int], list[int]]:
    """For each of the encoder's words, the first and last of the reader's word: `don't` and `3.5` are three each."""
    firsts, lasts = list(range(len(words))), list(range(len(words)))
    starts = words.spans[:, 0]
    for word in WORD.finditer(UNSPACED.sub(" ", words.text), int(starts[0]), int(words.spans[-1, 1])):
        if not word[0].isalnum():
            first, end = np.searchsorted(starts, word.span()).tolist()
            firsts[first:end], lasts[first:end] = [first] * (end - first), [end - 1] * (end - first)
    return firsts, lasts
