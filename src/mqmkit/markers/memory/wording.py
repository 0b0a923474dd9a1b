"""Which source words a target wording translates, told from where both occur together. There is no dictionary."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from mqmkit.markers.terms import words

_COMMON = 0.1  # a word in more than this share of the sources says little about any of them
_FEW = 30  # sources: with no more than these, shares say nothing
_LETTERS = 4  # shorter words are mostly articles and prepositions


@lru_cache(maxsize=65536)
def _is_syllable(token: str) -> bool:
    return len(token) <= 3 and token[0] >= "\u0e00" and token[0].isalpha() and not "\u1e00" <= token[0] <= "\u1fff"


@lru_cache(maxsize=4096)
def content_words(text: str) -> frozenset[str]:
    """The words that may carry meaning. Where a script has no spaces, each two characters stand for one."""
    tokens = words(text)
    pairs = () if text.isascii() else (a + b for a, b in pairwise(tokens) if _is_syllable(a) and _is_syllable(b))
    return frozenset((*(token for token in tokens if len(token) >= _LETTERS or token.isdigit()), *pairs))


class Wording:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        """`pairs` are sources and targets. Several translations of one source are one piece of evidence."""
        self._numbers: dict[str, int] = {}
        self._in_source: defaultdict[str, set[int]] = defaultdict(set)
        self._in_target: defaultdict[str, set[int]] = defaultdict(set)
        for source, target in pairs:
            if (number := self._numbers.get(source)) is None:
                number = self._numbers[source] = len(self._numbers)
                for word in content_words(source):
                    self._in_source[word].add(number)
            for word in words(target):
                self._in_target[word].add(number)
        self.translated = lru_cache(maxsize=65536)(self._translated)

    def _translated(self, source: str, wording: tuple[str, ...]) -> frozenset[str]:
        """The words of `source` that best explain where else `wording` occurs. Empty if none explains a third of it."""
        size, own = len(self._numbers), self._numbers.get(source)
        places = sorted((self._in_target.get(word, set()) for word in wording), key=len)
        elsewhere = set.intersection(*places) - {own}
        surprise = {}
        for word in content_words(source):
            sources = self._in_source.get(word, set())
            both = len(elsewhere & sources) if 3 * len(sources) >= len(elsewhere) else 0
            if both and 3 * both >= len(elsewhere) and (size <= _FEW or len(sources) <= _COMMON * size):
                surprise[word] = both * math.log((size + 1) / len(sources))
        best = max(surprise.values(), default=0)
        return frozenset(word for word, own_surprise in surprise.items() if own_surprise >= 0.95 * best)
