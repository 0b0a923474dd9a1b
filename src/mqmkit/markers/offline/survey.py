"""What the whole project tells before marking starts: which texts recur, and which sources have rival translations."""

import zlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from mqmkit.core.model import Translation

FEWEST_RIVALS = 3  # different translations of one source; of two, nothing tells which is the odd one
_MOST_RIVALS = 24  # more are compared in several groups
_LONGEST_RIVAL = 2000  # characters; comparing takes memory by the square


class Group(NamedTuple):
    """Translations that are judged together: one alone, or rivals."""

    source: str
    targets: tuple[str, ...]


class Survey:
    """Reads the project twice and holds hashes in between, so that an ordinary delivery costs next to no memory."""

    def __init__(self, translations: Callable[[], Iterable[Translation]]) -> None:
        hashes = array("q")
        for own in _comparable(translations()):
            hashes.extend((hash(_key(own)), hash(own.target), hash(own.segment.source)))
        table = np.array(hashes, np.int64).reshape(-1, 3)
        pairs = table[np.unique(table[:, :2], axis=0, return_index=True)[1]]
        self._recurring = _frequent(pairs[:, 1:], 2)
        rivals: dict[tuple[str, str], set[str]] = defaultdict(set)
        if contested := _frequent(pairs[:, 0], FEWEST_RIVALS):
            for own in _comparable(translations()):
                if hash(_key(own)) in contested:
                    rivals[_key(own)].add(own.target)
        self._groups: dict[tuple[str, str, str], Group] = {}
        for (source, language), targets in rivals.items():
            # In an order of their own, so that the order of the file changes nothing.
            shuffled = sorted(targets, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))
            count = -(-len(targets) // _MOST_RIVALS)
            for group in (Group(source, tuple(shuffled[first::count])) for first in range(count)):
                self._groups.update({(source, language, target): group for target in group.targets})

    def recurs(self, text: str) -> bool:
        """Whether a text is part of several different pairs."""
        return hash(text) in self._recurring

    def group(self, translation: Translation) -> Group:
        alone = Group(translation.text("source"), (translation.target,))
        return self._groups.get((*_key(translation), translation.target), alone)


def _comparable(translations: Iterable[Translation]) -> Iterator[Translation]:
    return (own for own in translations if max(len(own.target), len(own.text("source"))) <= _LONGEST_RIVAL)


def _key(translation: Translation) -> tuple[str, str]:
    return translation.text("source"), translation.target_lang


def _frequent(values: np.ndarray, least: int) -> set[int]:
    distinct, counts = np.unique(values, return_counts=True)
    return set(distinct[counts >= least].tolist())
