"""Features and labels for all examples, in flat arrays from which batches are cut."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from mqmkit.markers.offline.encoder import Words
from mqmkit.markers.offline.features import Described, Text, describe, prepare
from mqmkit.markers.offline.head import CLASSES, PLANTED, RATED, Batch
from mqmkit.markers.offline.rivals import Rivals
from mqmkit.markers.offline.survey import FEWEST_RIVALS
from training.corpus import Example
from training.vectors import Vectors


class Dataset:
    def __init__(self, examples: Sequence[Example], vectors: Vectors, centre: np.ndarray, basis: np.ndarray) -> None:
        self.examples: list[Example] = []
        self.words: dict[str, Words] = {}  # without their vectors
        rows_of: dict[str, np.ndarray] = {}
        features, partners, projected, rows, labels, lengths = [], [], [], [], [], []
        stored = 0
        for example, target, source, described in _described(examples, vectors, centre, basis):
            for text in (target, source):
                if text.words.text not in rows_of:
                    rows_of[text.words.text] = np.arange(stored, stored + len(text), dtype=np.int32)
                    self.words[text.words.text] = replace(text.words, vectors=np.empty((0, 0), np.float32))
                    projected.append(text.projected.astype(np.float16))
                    stored += len(text)
                rows.append(rows_of[text.words.text])
            self.examples.append(example)
            features.append(described.features.astype(np.float16))
            partners.append(described.partner - np.arange(len(described.partner)))
            labels.append(_labels(example, target.words, source.words))
            lengths.append((len(target), len(source)))
        self._features, self._steps, self._projected, self._rows, self._labels = map(
            np.concatenate, (features, partners, projected, rows, labels)
        )
        self.lengths = np.array(lengths)
        self.sizes = self.lengths.sum(axis=1)
        self._starts = np.cumsum(self.sizes) - self.sizes

    def batch(self, chosen: np.ndarray) -> tuple[Batch, np.ndarray]:
        """The network's input for these examples, and their labels. Floats stay at half precision."""
        sizes = self.sizes[chosen]
        here = np.arange(sizes.sum())
        rows = np.repeat(self._starts[chosen] - np.cumsum(sizes) + sizes, sizes) + here
        projected = self._projected[self._rows[rows]]
        batch = Batch(self._features[rows], projected, self._steps[rows] + here, self.lengths[chosen].ravel())
        return batch, self._labels[rows]


def _described(
    examples: Sequence[Example], vectors: Vectors, centre: np.ndarray, basis: np.ndarray
) -> Iterator[tuple[Example, Text, Text, Described]]:
    rng = random.Random(0)
    usable = [example for example in examples if vectors.count(example.target) and vectors.count(example.source)]
    targets = {example.target for example in usable}

    @lru_cache(maxsize=256)
    def text(string: str) -> Text:
        return prepare(vectors[string], centre, basis)

    @lru_cache(maxsize=4)
    def rivals(source: str, translations: tuple[str, ...]) -> Rivals:
        return Rivals(text(source), [text(translation) for translation in translations])

    for example in sorted(usable, key=lambda example: example.source):
        target, source = text(example.target), text(example.source)
        described = describe(target, source)
        others = [other for other in example.alternatives if other in targets]
        if len(others) > 4 and not example.held_out and rng.random() < 0.2:
            others = rng.sample(others, rng.randint(2, len(others)))
        if len(others) + 1 >= FEWEST_RIVALS:
            rivals(example.source, tuple(sorted([example.target, *others]))).compare(target, described)
        yield example, target, source, described


def _labels(example: Example, target: Words, source: Words) -> np.ndarray:
    """For each word, the share of raters who gave it each class, and the share who called it a major error."""
    labels = np.zeros((len(target) + len(source), CLASSES + 1), np.float32)
    spans = np.concatenate([target.spans, source.spans])
    on_source = np.arange(len(spans)) >= len(target)
    for marks in example.ratings:
        classes, major = np.zeros(len(spans), int), np.zeros(len(spans))
        for mark in sorted(marks, key=lambda mark: mark.major):
            hit = (spans[:, 0] < mark.end) & (spans[:, 1] > mark.start) & (on_source == (mark.side == "source"))
            # Some raters put an omission in the target. There it shows as wording that does not fit.
            kind = "mistranslation" if (mark.kind, mark.side) == ("omission", "target") else mark.kind
            classes[hit] = 1 + (len(RATED) + PLANTED.index(kind) if example.planted else RATED.index(kind))
            major[hit] = mark.major
        labels[np.arange(len(spans)), classes] += 1
        labels[:, CLASSES] += major
    return (labels / len(example.ratings)).astype(np.float16)
