"""The trained model as a whole: encoded pairs in, marks with their probability out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from safetensors.numpy import load_file

from mqmkit.core.model import Side, Span
from mqmkit.markers.offline.encoder import Floats, Words
from mqmkit.markers.offline.features import Described, Text, describe, prepare
from mqmkit.markers.offline.head import forward, pack
from mqmkit.markers.offline.marks import Mark, marks
from mqmkit.markers.offline.rivals import Rivals
from mqmkit.markers.offline.survey import FEWEST_RIVALS

T = TypeVar("T")

WEIGHTS = Path(__file__).with_name("weights.safetensors")
_SIDES: tuple[Side, Side] = ("target", "source")
_WORDS_AT_ONCE = 1500  # keeps the network's arrays in the processor's cache
_STRETCH = 1000  # words compared at once, with as many again on either side


class Judged(NamedTuple):
    mark: Mark
    probability: float
    counterpart: Span  # the word on the other side that is most like the mark's


class _Stretch(NamedTuple):
    pair: tuple[Text, Text, Described]
    own: tuple[slice, slice]  # the words of the target and the source that are judged here


class Model:
    def __init__(self) -> None:
        weights = {name: values.astype(np.float32) for name, values in load_file(WEIGHTS).items()}
        self._centre, self._basis, self._calibration = (weights.pop(n) for n in ("centre", "basis", "calibration"))
        # Several networks that were trained alike, named "0/…", "1/…"; their mean is steadier than any one.
        heads: dict[str, dict[str, Floats]] = {}
        for name, values in weights.items():
            head, _, part = name.partition("/")
            heads.setdefault(head, {})[part] = values
        self._heads = [heads[head] for head in sorted(heads)]

    def judge(self, groups: Sequence[tuple[Words, Sequence[Words]]]) -> dict[tuple[int, str], list[Judged]]:
        """The marks by a group's number and a target. A group is a source and its targets, none without words."""
        stretches = ((n, stretch) for n, group in enumerate(groups) for stretch in self._described(*group))
        found: dict[tuple[int, str], list[Judged]] = {}
        for (n, ((target, source, described), parts)), logits in self._with_logits(stretches):
            judged = found.setdefault((n, target.words.text), [])
            spans = np.concatenate([target.words.spans, source.words.spans])
            for side, whole, own, row in zip(_SIDES, (target, source), parts, (0, len(target)), strict=True):
                rows = slice(row + own.start, row + own.stop)
                for mark in marks(whole.words[own], side, logits[rows], described.partner[rows]):
                    start, end = spans[described.partner[rows][mark.word]].tolist()
                    judged.append(Judged(mark, mark.probability(self._calibration), (start, end)))
        return found

    def _described(self, source: Words, targets: Sequence[Words]) -> Iterator[_Stretch]:
        def text(words: Words) -> Text:
            return prepare(words, self._centre, self._basis)

        if len(targets) >= FEWEST_RIVALS:
            theirs, ours = text(source), [text(target) for target in targets]
            rivals = Rivals(theirs, ours)
            for own in ours:
                rivals.compare(own, described := describe(own, theirs))
                yield _Stretch((own, theirs, described), (slice(0, len(own)), slice(0, len(theirs))))
            return
        for target in targets:
            for (in_target, of_target), (in_source, of_source) in _stretches(len(target), len(source)):
                own, theirs = text(target[in_target]), text(source[in_source])
                yield _Stretch((own, theirs, describe(own, theirs)), (of_target, of_source))

    def _with_logits(self, stretches: Iterable[tuple[int, _Stretch]]) -> Iterator[tuple[tuple[int, _Stretch], Floats]]:
        for part in bounded(stretches, lambda numbered: len(numbered[1].pair[2].partner), _WORDS_AT_ONCE):
            batch = pack([stretch.pair for _, stretch in part])
            logits = np.mean([forward(head, batch) for head in self._heads], axis=0)
            yield from zip(part, np.split(logits, np.cumsum(batch.lengths)[1:-1:2]), strict=True)


def bounded(things: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """The things in parts, each of which ends as soon as it reaches the limit."""
    part: list[T] = []
    total = 0
    for thing in things:
        part.append(thing)
        total += size(thing)
        if total >= limit:
            yield part
            part, total = [], 0
    if part:
        yield part


def _stretches(*lengths: int) -> Iterator[list[tuple[slice, slice]]]:
    """For the target and the source: the words to compare, and which of those to judge.

    Comparing each word with each other takes memory by the square, so a very long pair is compared stretch by
    stretch. Each word is judged exactly once.
    """
    count = 1 if max(lengths) <= 2 * _STRETCH else -(-max(lengths) // _STRETCH)
    for index in range(count):
        sides = []
        for length in lengths:
            start, end = length * index // count, length * (index + 1) // count
            first = max(0, start - _STRETCH)
            sides.append((slice(first, min(length, end + _STRETCH)), slice(start - first, end - first)))
        yield sides
