"""Compare a translation with others of the same source. Where most systems agree, the odd one out is often wrong."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mqmkit.markers.offline.features import RIVAL_FEATURES, Described, Text

_STEM = 5


class Rivals:
    def __init__(self, source: Text, translations: Sequence[Text]) -> None:
        self._source = source.views[0]
        self._texts = [text.words.text for text in translations]
        self._users = Counter(key for text in translations for key in {k for keys in _keys(text) for k in keys})
        self._vectors = np.concatenate([text.views[0] for text in translations])
        self._starts = np.cumsum([0, *map(len, translations[:-1])])
        fits = [text.views[0] @ self._source.T for text in translations]
        # For each translation and source word: how well it is matched, and by which vector.
        self._matches = np.stack([fit.max(axis=0) for fit in fits])
        self._choices = np.stack([t.views[0][fit.argmax(axis=0)] for t, fit in zip(translations, fits, strict=True)])

    def compare(self, target: Text, described: Described) -> None:
        """Fill in the last features. The target may be one of the translations; at least two others are."""
        others = np.array([text != target.words.text for text in self._texts])
        count, own = int(others.sum()), target.views[0]
        users = np.array([[self._users[key] for key in keys] for keys in _keys(target)]) - (len(others) - count)
        support = np.maximum(users, 0) / count
        alike = np.maximum.reduceat(own @ self._vectors.T, self._starts, axis=1)[:, others]
        fit = own @ self._source.T
        usual = self._matches[others].mean(axis=0)
        consensus = self._choices[others].mean(axis=0)
        agreement = np.linalg.norm(consensus, axis=1)
        by_source = np.column_stack(
            [
                (usual - fit.max(axis=0)) * 8,
                (self._matches[others].max(axis=0) - fit.max(axis=0)) * 6,
                (0.9 - agreement) * 10,
                (agreement - (own @ consensus.T).max(axis=0) / (agreement + 1e-6)) * 6,
            ]
        )
        rows = described.features[:, -RIVAL_FEATURES:]
        ours, theirs = rows[: len(target)], rows[len(target) :]
        ours[:, :4] = 1 - 2 * np.sqrt(support)
        ours[:, 4] = support[:, 0] == 0
        ours[:, 5] = (0.85 - alike.mean(axis=1)) * 6
        ours[:, 6] = (0.95 - alike.max(axis=1)) * 6
        ours[:, 7] = (0.9 - np.median(alike, axis=1)) * 6
        ours[:, 8:12] = by_source[described.partner[: len(target)] - len(target)]
        theirs[:, 8:12] = by_source
        rows[:, 12:14] = 1, np.log(min(count, 16)) - 1.8
        rows[:, 14:16] = 3 * (0.7 - support[:, 0].mean()), 10 * (0.85 - alike.mean())
        rows[:, 16:] = 3 * by_source[:, [0, 3]].mean(axis=0)


def _keys(text: Text) -> list[tuple[object, ...]]:
    """For each word: itself, its stem, and the pairs that it ends and starts."""
    pairs = list(pairwise(["", *text.folded, ""]))
    return [(word, (word[:_STEM],), pairs[i], pairs[i + 1]) for i, word in enumerate(text.folded)]
