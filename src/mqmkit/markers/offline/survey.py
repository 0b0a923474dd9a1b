"""What the whole project tells before marking starts: which texts recur, and which sources have rival translations."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from mqmkit.core.model import Translation

FEWEST_RIVALS = 3  # different translations of one source; of two, nothing tells which is the odd one


class Survey:
    """Reads the project twice and holds hashes in between, so that an ordinary delivery costs next to no memory."""

    def __init__(self, translations: Callable[[], Iterable[Translation]]) -> None:
        hashes = array("q")
        for translation in translations():
            if not translation.empty:
                hashes.extend((hash(_key(translation)), hash(translation.target), hash(translation.segment.source)))
        table = np.array(hashes, np.int64).reshape(-1, 3)
        self._recurring = _frequent(table[:, 1:], 2)
        self._rivals: dict[tuple[str | None, str], set[str]] = defaultdict(set)
        if contested := _frequent(np.unique(table[:, :2], axis=0)[:, 0], FEWEST_RIVALS):
            for translation in translations():
                if not translation.empty and hash(key := _key(translation)) in contested:
                    self._rivals[key].add(translation.target)

    def recurs(self, text: str) -> bool:
        return hash(text) in self._recurring

    def rivals(self, translation: Translation) -> frozenset[str]:
        """All translations of the same source into the same language, this one included; none if they are too few."""
        rivals = self._rivals.get(_key(translation), ())
        return frozenset(rivals if translation.target in rivals else ())


def _key(translation: Translation) -> tuple[str | None, str]:
    return translation.segment.source, translation.target_lang


def _frequent(values: np.ndarray, least: int) -> set[int]:
    distinct, counts = np.unique(values, return_counts=True)
    return set(distinct[counts >= least].tolist())
