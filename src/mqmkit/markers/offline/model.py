"""The trained model as a whole: encoded pairs in, marks with their probability out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from mqmkit.core.model import Side, Span
from mqmkit.markers.offline.encoder import Floats, Words
from mqmkit.markers.offline.features import Described, Peers, Text, describe, prepare
from mqmkit.markers.offline.head import forward, pack
from mqmkit.markers.offline.marks import Mark, marks

WEIGHTS = Path(__file__).with_name("weights.safetensors")
_SIDES: tuple[Side, Side] = ("target", "source")
_STRETCH = 1000  # words compared at once, with as many again on either side


class Pair(NamedTuple):
    target: Words
    source: Words
    peers: Peers | None = None


class Judged(NamedTuple):
    mark: Mark
    probability: float
    counterpart: Span  # the word on the other side that is most like the mark's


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

    def judge(self, pairs: Sequence[Pair]) -> list[list[Judged]]:
        """The marks of each pair. Every text has at least one word."""
        prepared: dict[tuple[str, int, int], Text] = {}

        def text(words: Words, part: slice) -> Text:
            key = (words.text, part.start, part.stop)
            if key not in prepared:
                prepared[key] = prepare(words[part], self._centre, self._basis)
            return prepared[key]

        stretches = [(n, sides) for n, pair in enumerate(pairs) for sides in _stretches(pair)]
        inputs: list[tuple[Text, Text, Described]] = []
        for n, ((in_target, _), (in_source, _)) in stretches:
            target, source = text(pairs[n].target, in_target), text(pairs[n].source, in_source)
            inputs.append((target, source, describe(target, source, pairs[n].peers)))
        found: list[list[Judged]] = [[] for _ in pairs]
        for (n, sides), (target, source, described), logits in zip(
            stretches, inputs, self._logits(inputs), strict=True
        ):
            spans = np.concatenate([target.words.spans, source.words.spans])
            for side, whole, (_, own), row in zip(_SIDES, (target, source), sides, (0, len(target)), strict=True):
                for mark in marks(whole.words[own], side, logits[row + own.start : row + own.stop]):
                    start, end = spans[described.partner[row + own.start + mark.word]].tolist()
                    found[n].append(Judged(mark, mark.probability(self._calibration), (start, end)))
        return found

    def _logits(self, inputs: list[tuple[Text, Text, Described]]) -> list[Floats]:
        batch = pack(inputs)
        logits = np.mean([forward(head, batch) for head in self._heads], axis=0)
        return np.split(logits, np.cumsum(batch.lengths)[1:-1:2])


def _stretches(pair: Pair) -> Iterator[list[tuple[slice, slice]]]:
    """For the target and the source: the words to compare, and which of those to judge.

    Comparing each word with each other takes memory by the square, so a very long pair is compared stretch by
    stretch. Each word is judged exactly once.
    """
    lengths = len(pair.target), len(pair.source)
    count = 1 if max(lengths) <= 2 * _STRETCH else -(-max(lengths) // _STRETCH)
    for index in range(count):
        sides = []
        for length in lengths:
            start, end = length * index // count, length * (index + 1) // count
            first = max(0, start - _STRETCH)
            sides.append((slice(first, min(length, end + _STRETCH)), slice(start - first, end - first)))
        yield sides
