"""Our own small network: from the words' features, the chance of each kind of error on each word."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mqmkit.markers.offline.encoder import Floats, Ints
from mqmkit.markers.offline.features import SHARED, Described, Text

# After a first column for "no error". The network tells the errors that people marked from those that were planted,
# so that the planted ones, far more frequent in training than in life, can be given their due weight afterwards.
RATED = ("mistranslation", "addition", "omission", "untranslated", "grammar", "style", "typographical", "misspelling")
PLANTED = ("mistranslation", "addition", "omission", "untranslated", "grammar", "misspelling")
CLASSES = 1 + len(RATED) + len(PLANTED)
DILATIONS = (1, 2, 1, 3)  # of the convolutions; each side hears from the other before the last three


class Batch(NamedTuple):
    """Pairs laid end to end, each as its target and then its source."""

    features: Floats
    projected: Floats
    partner: Ints
    lengths: Ints  # of each text


def pack(pairs: Sequence[tuple[Text, Text, Described]]) -> Batch:
    lengths = np.array([len(text) for pair in pairs for text in pair[:2]], np.intp)
    starts = (np.cumsum(lengths) - lengths)[::2]
    return Batch(
        np.concatenate([described.features for _, _, described in pairs]),
        np.concatenate([text.projected for pair in pairs for text in pair[:2]]),
        np.concatenate([described.partner + start for (_, _, described), start in zip(pairs, starts, strict=True)]),
        lengths,
    )


def neighbours(lengths: Ints, step: int) -> Ints:
    """The row `step` words on in the same text, or the row after the last where there is none."""
    text = np.repeat(np.arange(len(lengths)), lengths)
    rows = np.arange(len(text)) + step
    return np.where((rows >= 0) & (rows < len(text)) & (text[rows % len(text)] == text), rows, len(text))


def forward(weights: Mapping[str, Floats], batch: Batch) -> Floats:
    """For each word, a logit for each class and a last one for severity. `training/network.py` is its twin."""

    def linear(name: str, *inputs: Floats) -> Floats:
        return np.concatenate(inputs, axis=1) @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    meaning = linear("meaning", batch.projected[:, :SHARED])
    form = linear("form", batch.projected)
    state = _relu(linear("enter", batch.features, form, np.abs(meaning - meaning[batch.partner])))
    starts = np.cumsum(batch.lengths) - batch.lengths
    for layer, step in enumerate(DILATIONS):
        seen = _normalised(state)
        if layer:
            strongest = np.maximum.reduceat(linear(f"summary.{layer - 1}", seen), starts)
            both = linear(f"context.{layer - 1}", strongest, strongest[np.arange(len(starts)) ^ 1])
            heard = linear(f"partner.{layer - 1}", seen[batch.partner]) + np.repeat(both, batch.lengths, axis=0)
        else:
            heard = np.zeros_like(seen)
        padded = np.concatenate([seen, np.zeros_like(seen[:1])])
        around = (padded[neighbours(batch.lengths, offset)] for offset in (-step, step))
        state = state + linear(f"mix.{layer}", _relu(linear(f"convolution.{layer}", seen, *around) + heard))
    return linear("leave", _normalised(state))


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0)


def _normalised(state: Floats) -> Floats:
    return np.asarray(state / np.sqrt(np.square(state).mean(axis=1, keepdims=True) + 1e-5), np.float32)
