"""Split a text into words, and each word into the pieces of the encoder's vocabulary.

This is BERT's WordPiece. The `tokenizers` library has it too, but since version 1.0 it gives no offsets.
"""

import unicodedata
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import regex

UNKNOWN, FIRST, LAST = 100, 101, 102  # the ids of [UNK], [CLS] and [SEP]
_LONGEST_PIECE = 32
_LONGEST_WORD = 100  # a longer one is a key or a hash, and unknown as a whole

# Scripts without spaces between words. The vocabulary's pieces stand in for their words.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
# BERT takes each Chinese character and each punctuation mark alone. An inline code parts words as a space does.
_ALONE = r"\p{Han}\p{P}$+<=>^`|~"
_TOKEN = regex.compile(rf"[{_ALONE}]\p{{M}}*|[^{_ALONE}\s\p{{Cc}}\p{{Cs}}\u200b\ufffc]+")
_INVISIBLE = regex.compile(r"\p{Cf}")
_GRAPHEME = regex.compile(r"\X")

Word = tuple[int, int, tuple[int, ...]]  # start, end and the ids of its pieces


class Splitter:
    def __init__(self, vocabulary: Path) -> None:
        pieces = vocabulary.read_text(encoding="utf-8").split("\n")
        self._ids = dict(zip(pieces, range(len(pieces)), strict=True))
        self._token = lru_cache(maxsize=100_000)(self._split_token)

    def split(self, text: str) -> list[Word]:
        return [
            (token.start() + start, token.start() + end, ids)
            for token in _TOKEN.finditer(text)
            for start, end, ids in self._token(token[0])
        ]

    def _split_token(self, token: str) -> list[Word]:
        if UNSPACED.search(token):
            return self._split_unspaced(token)
        plain = _plain(token)
        ids = tuple(number for _, number in self._pieces(plain)) if len(plain) <= _LONGEST_WORD else (UNKNOWN,)
        return [(0, len(token), (UNKNOWN,) if UNKNOWN in ids else ids)] if ids else []

    def _split_unspaced(self, token: str) -> list[Word]:
        """A word ends with each piece that ends a grapheme, unless that is inside a Latin word or a number."""
        graphemes = _GRAPHEME.findall(token)
        plain = [_plain(grapheme) for grapheme in graphemes]
        ends = dict(zip(accumulate(map(len, plain)), accumulate(map(len, graphemes)), strict=True))
        words: list[Word] = []
        start, ids = 0, []
        for plain_end, number in self._pieces("".join(plain)):
            ids.append(number)
            if (end := ends.get(plain_end)) and (end == len(token) or UNSPACED.search(token, end - 1, end + 1)):
                words.append((start, end, tuple(ids)))
                start, ids = end, []
        return words

    def _pieces(self, word: str) -> list[tuple[int, int]]:
        """The end and id of each piece, taking the longest that fits each time."""
        pieces = []
        start = 0
        while start < len(word):
            prefix = "##" if start else ""
            end = min(len(word), start + _LONGEST_PIECE)
            while (number := self._ids.get(prefix + word[start:end], UNKNOWN)) == UNKNOWN and end > start + 1:
                end -= 1
            pieces.append((end, number))
            start = end
        return pieces


def _plain(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
