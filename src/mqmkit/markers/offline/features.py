"""Describe each word of a pair by how well the other side accounts for it. Training and marking share this."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from rapidfuzz import fuzz, process

from mqmkit.markers.offline.encoder import Floats, Ints, Words
from mqmkit.markers.offline.pieces import UNKNOWN, UNSPACED

SHARED = 192  # the first columns of the basis hold what a word shares with its translation; the rest, its own form
RIVAL_FEATURES = 18  # the last ones
_LATIN = regex.compile(r"\p{Latin}")


@dataclass(frozen=True, slots=True)
class Text:
    """What can be said of a text's words without seeing the other side."""

    words: Words
    folded: list[str]
    projected: Floats
    views: tuple[Floats, Floats]  # unit vectors: in the shared space, and in the encoder's own
    shape: Floats

    def __len__(self) -> int:
        return len(self.folded)


@dataclass(frozen=True, slots=True)
class Described:
    """A row for each word of the target, then for each of the source."""

    features: Floats
    partner: Ints  # the row of the best match on the other side
    targets: int


def prepare(words: Words, centre: Floats, basis: Floats) -> Text:
    strings = words.strings()
    folded = [string.casefold() for string in strings]
    centred = words.vectors - centre
    projected = centred @ basis
    shared = projected[:, :SHARED]
    views = _unit(shared), _unit(centred)
    alike = views[0] @ views[0].T
    np.fill_diagonal(alike, 0)
    place = np.arange(len(words))
    shape = np.column_stack(
        [
            np.array([_spelling(string) for string in strings]),
            np.log(words.pieces),
            np.log(np.maximum(words.rarest - 14_900, 30)) / 3 - 3,  # single characters come first
            words.rarest == UNKNOWN,
            np.log(np.linalg.norm(shared, axis=1) / SHARED**0.5) * 3,
            alike.max(axis=1),
            np.append(False, words.spans[1:, 0] == words.spans[:-1, 1]),
            place == 0,
            place == len(words) - 1,
        ]
    )
    return Text(words, folded, projected, views, shape.astype(np.float32))


@lru_cache(maxsize=100_000)
def _spelling(word: str) -> tuple[float, ...]:
    return (
        any(character.isalnum() for character in word),
        any(character.isdigit() for character in word),
        word[0].isupper(),
        len(word) > 1 and word.isupper(),
        bool(_LATIN.match(word)),
        bool(UNSPACED.match(word)),
        word in "\"'",
        min(len(word), 20) / 8,
    )


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6), np.float32)


def describe(target: Text, source: Text) -> Described:
    """Both texts have at least one word. The features that compare rival translations are left at zero."""
    shared, own = (ours @ theirs.T for ours, theirs in zip(target.views, source.views, strict=True))
    spelling = process.cdist(target.folded, source.folded, scorer=fuzz.ratio, dtype=np.float32) / 100
    apart = np.abs(_places(len(target))[:, None] - _places(len(source)))
    fit = (shared + own) / 2 - 0.05 * apart
    weights = np.exp(fit * 20)
    forward, backward = weights / weights.sum(axis=1, keepdims=True), weights / weights.sum(axis=0)
    ours, to_source = _side(target, source, fit, shared, own, spelling, forward, backward)
    theirs, to_target = _side(source, target, fit.T, shared.T, own.T, spelling.T, backward.T, forward.T)
    features = np.zeros((len(target) + len(source), ours.shape[1] + 1 + RIVAL_FEATURES), np.float32)
    features[:, : ours.shape[1]] = np.concatenate([ours, theirs])
    features[len(target) :, ours.shape[1]] = 1
    return Described(features, np.concatenate([to_source + len(target), to_target]), len(target))


def _places(count: int) -> Floats:
    return np.asarray((np.arange(count) + 0.5) / count, np.float32)


def _side(
    text: Text, other: Text, fit: Floats, shared: Floats, own: Floats, spelling: Floats, out: Floats, back: Floats
) -> tuple[Floats, Ints]:
    """`out` spreads each of our words over theirs, and `back` each of theirs over ours."""
    rows = np.arange(len(text))
    partner = fit.argmax(axis=1)
    best, their_best = fit[rows, partner], fit.max(axis=0)
    claimed = back.sum(axis=1)
    their_claimed = out.sum(axis=0)
    steps = np.diff(partner, prepend=-1, append=len(other))
    ours, theirs = Counter(text.folded), Counter(other.folded)
    by_word = [
        best * 3 - 1.5,
        shared.max(axis=1) * 3 - 1.5,
        own.max(axis=1) * 3 - 1.5,
        (shared[rows, partner] - own[rows, partner]) * 5,
        (best - best.mean()) * 4,
        (their_best[partner] - best) * 4,
        their_best[partner] == best,
        out[rows, partner],
        back[rows, partner],
        (out * back).sum(axis=1),
        np.log(claimed + 0.02) / 2,
        np.log(their_claimed[partner] + 0.02) / 2,
        fit.mean(axis=1) * 5,
        np.abs(_places(len(text)) - _places(len(other))[partner]) * 2,
        np.log1p(np.abs(steps[:-1] - 1)) / 2,
        np.log1p(np.abs(steps[1:] - 1)) / 2,
        spelling.max(axis=1),
        spelling[rows, partner],
        [word in theirs for word in text.folded],
        [min(3, max(0, ours[word] - max(1, theirs[word]))) / 2 for word in text.folded],
    ]
    whole = [
        best.mean() * 4 - 2,
        their_best.mean() * 4 - 2,
        np.log(len(text) / len(other)),
        np.log(len(text)) / 2 - 1.2,
        float(_unit(text.views[0].mean(axis=0)) @ _unit(other.views[0].mean(axis=0))) * 4 - 3,
        text.shape[:, 4].mean() - other.shape[:, 4].mean(),
    ]
    columns = [np.array(by_word, np.float32).T, text.shape, np.tile(np.array(whole, np.float32), (len(text), 1))]
    return np.concatenate(columns, axis=1), partner
