"""Plant one error in a clean translation.

Either text of a pair is edited, and either may then play the source: a source that gains a clause makes an omission
as surely as a target that loses one. So English word lists are enough to plant errors in every language.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from babel import Locale

from mqmkit.markers.offline.encoder import SENTENCE_ENDS, Words
from mqmkit.markers.offline.pieces import UNSPACED
from training import english
from training.basis import similarity
from training.corpus import Example, Mark
from training.vectors import Vectors

Span = tuple[int, int]
_BREAKS = frozenset(",;:，、；،")
_JOINERS = {"and", "but", "because", "if", "when", "which", "while", "although", "so", "after", "before", "that", "or"}


class Edit(NamedTuple):
    span: Span
    text: str
    counterpart: Span | None = None  # in the other text
    kind: str = "mistranslation"  # where words are replaced


@dataclass
class Stock:
    """One language's material for errors."""

    words: list[str]
    by_ending: dict[tuple[bool, str], list[str]]
    by_stem: dict[str, list[str]]
    names: list[str]
    clauses: list[str]


class Side:
    """The text that is edited, aligned with the one that stays."""

    def __init__(self, words: Words, other: Words, fit: np.ndarray, stock: Stock, rng: random.Random) -> None:
        self.words, self.other, self.fit, self.stock, self.rng = words, other, fit, stock, rng
        self.strings, self.text = words.strings(), words.text
        self.forward, self.backward = fit.argmax(axis=1), fit.argmax(axis=0)
        self.gap = "" if UNSPACED.search(self.text) else " "
        self.sure = [i for i, j in enumerate(self.forward) if self.backward[j] == i and fit[i, j] > 0.4]

    def span(self, first: int, last: int) -> Span:
        return int(self.words.spans[first, 0]), int(self.words.spans[last, 1])

    def counterpart(self, first: int, last: int) -> Span | None:
        """The words on the other side that stand for ours, if they stand together."""
        linked = {int(self.forward[i]) for i in self.sure if first <= i <= last}
        if not linked:
            return None
        ours = (self.backward >= first) & (self.backward <= last)
        start, end = min(linked), max(linked)
        if sum(start <= self.forward[i] <= end and not first <= i <= last for i in self.sure) > (end - start) // 6:
            return None
        strings = self.other.strings()
        while start and ours[start - 1] and strings[start - 1].isalnum():
            start -= 1
        while end + 1 < len(ours) and ours[end + 1] and strings[end + 1].isalnum():
            end += 1
        return int(self.other.spans[start, 0]), int(self.other.spans[end, 1])

    def replace(self, fits: Callable[[str], object], new: Callable[[str], str], kind: str = "mistranslation"):
        if not (places := [i for i in self.sure if fits(self.strings[i])]):
            return None
        first = last = self.rng.choice(places)
        if UNSPACED.match(self.strings[first]):  # a word is often several pieces that share a partner
            while first and self.forward[first - 1] == self.forward[last]:
                first -= 1
            while last + 1 < len(self.strings) and self.forward[last + 1] == self.forward[first]:
                last += 1
        old = self.text[slice(*self.span(first, last))]
        word = new(old)
        if old[0].isupper():
            word = word[:1].upper() + word[1:]
        if not word or word.lower() == old.lower() or not (counterpart := self.counterpart(first, last)):
            return None
        return Edit(self.span(first, last), word, counterpart, kind)


def _content(word: str) -> bool:
    return word[0].isalpha() and (len(word) > 3 or (not word.isascii() and word[0] > "\u058f"))


def number(side: Side) -> Edit | None:
    def changed(old: str) -> str:
        if old.lower() in english.NUMBERS:
            return side.rng.choice(english.NUMBERS[old.lower()])
        at = side.rng.randrange(len(old))
        return old[:at] + side.rng.choice("123456789") + old[at + (side.rng.random() < 0.85) :]

    return side.replace(lambda word: word.isdigit() or word.lower() in english.NUMBERS, changed)


def name(side: Side) -> Edit | None:
    names = set(side.stock.names)
    return side.replace(names.__contains__, lambda _: side.rng.choice(side.stock.names))


def namesake(side: Side) -> Edit | None:
    return side.replace(lambda w: w.lower() in english.NAMES, lambda w: side.rng.choice(english.NAMES[w.lower()]))


def contrast(side: Side) -> Edit | None:
    return side.replace(
        lambda w: w.lower() in english.CONTRASTS, lambda w: side.rng.choice(english.CONTRASTS[w.lower()])
    )


def unrelated(side: Side) -> Edit | None:
    def other(old: str) -> str:
        alike = side.stock.by_ending.get((old[0].isupper(), old[-2:]), [])
        word = side.rng.choice(alike if len(alike) > 8 and side.rng.random() < 0.6 else side.stock.words)
        return "" if word[:3].lower() == old[:3].lower() else word

    # The most frequent words carry little meaning, and one for another is a fault of grammar at most.
    rare = {word for word, rank in zip(side.strings, side.words.rarest, strict=True) if not 14_900 < rank < 17_000}
    return side.replace(lambda word: _content(word) and word in rare, other)


def inflection(side: Side) -> Edit | None:
    def forms(word: str) -> list[str]:
        stems = (word, word[:-1], word[:-2])
        return [form for stem in stems for form in side.stock.by_stem.get(stem, ()) if form != word]

    return side.replace(lambda w: side.gap and forms(w), lambda w: side.rng.choice(forms(w)), "grammar")


def misspelling(side: Side) -> Edit | None:
    def slip(word: str) -> str:
        at = side.rng.randrange(1, len(word) - 2)
        new = side.rng.choice([word[at + 1], word[at + 1] + word[at], side.rng.choice(word[1:]) + word[at + 1]])
        return word[:at] + new + word[at + 2 :]

    return side.replace(lambda word: side.gap and len(word) > 5 and word.isalpha(), slip, "misspelling")


def negate(side: Side) -> Edit | None:
    if english.NEGATION.search(side.text) or "n't" in side.text:
        return None
    if not (verbs := list(english.AUXILIARY.finditer(side.text))):
        return None
    verb = side.rng.choice(verbs)
    word = "not" if verb[0] == "can" else " never" if side.rng.random() < 0.1 else " not"
    return Edit((verb.end(), verb.end()), word)


def affirm(side: Side) -> Edit | None:
    if not (found := english.NEGATION.search(side.text)):
        return None
    last = int(np.searchsorted(side.words.spans[:, 0], found.end())) - 1
    start, end = side.other.spans[side.forward[last]]
    return Edit(found.span(), "", (int(start), int(end))) if side.fit[last].max() > 0.35 else None


def drop_clause(side: Side) -> Edit | None:
    count = len(side.strings) - (side.strings[-1] in SENTENCE_ENDS)
    cuts = [i for i, word in enumerate(side.strings[:count]) if word in _BREAKS | _JOINERS | SENTENCE_ENDS]
    if not cuts:
        return None
    cut = side.rng.choice(cuts)
    later = [i for i in cuts if i > cut + 1]
    if cut == cuts[0] and side.strings[cut] not in _JOINERS and side.rng.random() < 0.4:
        return _dropped(side, 0, cut)
    if cut and side.strings[cut - 1] in _BREAKS:
        cut -= 1
    return _dropped(side, cut, (later[0] if later and side.rng.random() < 0.5 else count) - 1)


def drop_words(side: Side) -> Edit | None:
    first = side.rng.randrange(len(side.strings))
    return _dropped(side, first, min(first + side.rng.randint(1, 5), len(side.strings) - 2))


def _dropped(side: Side, first: int, last: int) -> Edit | None:
    size = last - first + 1
    if sum(map(_content, side.strings[first : last + 1])) < 2 or len(side.strings) - size < 3:
        return None
    if not (counterpart := side.counterpart(first, last)):
        return None
    span = (side.span(first - 1, first - 1)[1], side.span(last, last)[1]) if first else (0, side.span(last + 1, -1)[0])
    return Edit(span, "", counterpart)


def add_clause(side: Side) -> Edit | None:
    if len(side.strings) < 4 or not side.stock.clauses:
        return None
    clause = side.rng.choice(side.stock.clauses)
    places = [i for i, word in enumerate(side.strings) if word in _BREAKS | SENTENCE_ENDS]
    at = side.span(*[side.rng.choice(places)] * 2)[0] if places else len(side.text)
    return Edit((at, at), clause)


def untranslated(side: Side) -> Edit | None:
    first = side.rng.randrange(len(side.strings))
    last = min(first + side.rng.randint(1, 5), len(side.strings) - 2)
    if last < first or not (counterpart := side.counterpart(first, last)):
        return None
    copied = side.other.text[slice(*counterpart)]
    fresh = [word for word in copied.split() if word.islower() and word not in side.text.lower()]
    if len(fresh) < 2 and not UNSPACED.search(copied):
        return None
    return Edit(side.span(first, last), copied, counterpart, "untranslated")


# Each way to err, how often it is tried, and whether it needs English.
ERRORS = (
    (number, 3, False),
    (name, 5, False),
    (namesake, 8, True),
    (contrast, 6, True),
    (unrelated, 3, False),
    (negate, 2, True),
    (affirm, 6, True),
    (drop_clause, 4, False),
    (drop_words, 0.7, False),
    (add_clause, 0.6, False),
    (untranslated, 1.6, False),
    (inflection, 1.5, False),
    (misspelling, 0.5, False),
)


def _stocks(examples: list[Example], vectors: Vectors) -> dict[str, Stock]:
    texts = defaultdict(dict)
    for example in examples:
        texts[example.source_lang][example.source] = texts[example.target_lang][example.target] = None
    return {language: _stock(language, [vectors[text] for text in found]) for language, found in texts.items()}


def _stock(language: str, texts: list[Words]) -> Stock:
    seen, inside, clauses = set(), set(), []
    for words in texts:
        strings = words.strings()
        seen.update(strings)
        inside.update(strings[1:])
        if language in ("zh", "ja"):
            seen.update(a + b for a, b in pairwise(strings) if (a + b).isalpha())
        cuts = [i for i, word in enumerate(strings) if i and word in _BREAKS | _JOINERS]
        if cuts and 4 <= len(strings) - cuts[-1] <= 14 and strings[-1] in SENTENCE_ENDS:
            clauses.append(words.text[words.spans[cuts[-1] - 1, 1] : words.spans[-2, 1]])
    content = sorted(filter(_content, seen))
    by_ending, by_stem = defaultdict(list), defaultdict(list)
    for word in content:
        by_ending[word[0].isupper(), word[-2:]].append(word)
        for stem in (word, word[:-1], word[:-2]):
            if len(stem) > 3:
                by_stem[stem].append(word)
    names = [place for code, place in Locale.parse(language).territories.items() if code.isalpha() and " " not in place]
    if language != "de":  # where every noun has a capital
        names += [word for word in content if word.istitle() and word in inside and word.lower() not in seen]
    return Stock(content, by_ending, by_stem, names, clauses)


def plant(examples: list[Example], copies: Callable[[Example], float], vectors: Vectors, centre) -> Iterator[Example]:
    """About `copies(example)` faulty versions of each clean example."""
    rng = random.Random(0)
    stocks = _stocks(examples, vectors)
    for example in examples:
        wanted = int(copies(example) + rng.random())
        if not wanted:
            continue
        source, target = vectors[example.source], vectors[example.target]
        if not (len(source) and len(target)):
            continue
        fit = similarity(source, target, centre)
        sides = (
            Side(source, target, fit, stocks[example.source_lang], rng),
            Side(target, source, fit.T, stocks[example.target_lang], rng),
        )
        languages = (example.source_lang, example.target_lang)
        made = set()
        for error, _, needs_english in rng.choices(ERRORS, [weight for _, weight, _ in ERRORS], k=wanted * 8):
            if needs_english and "en" not in languages:
                continue
            edited = languages.index("en") if needs_english else int(rng.random() < 0.65)
            if (edit := error(sides[edited])) and (edited, edit) not in made:
                made.add((edited, edit))
                # A slip of the pen is an error in a target only; otherwise the pair mostly keeps its direction.
                as_target = edit.kind != "mistranslation" or bool(edited) != (rng.random() < 0.25)
                yield _applied(example, error.__name__, edit, edited, as_target)
                if len(made) == wanted:
                    break


def _applied(example: Example, error: str, edit: Edit, edited: int, as_target: bool) -> Example:
    texts, languages = [example.source, example.target], [example.source_lang, example.target_lang]
    start, end = edit.span
    texts[edited] = texts[edited][:start] + edit.text + texts[edited][end:]
    here, there = ("target", "source") if as_target else ("source", "target")
    spans = {here: (start, start + len(edit.text)) if edit.text else None, there: edit.counterpart}
    if not edit.text and not start and example.source[0].isupper():
        texts[edited] = texts[edited][:1].upper() + texts[edited][1:]
    major = edit.kind not in ("grammar", "misspelling")
    if not spans["target"]:
        mark = Mark("source", *spans["source"], "omission", major)
    else:
        turns_meaning = spans["source"] or error in ("negate", "affirm")
        mark = Mark("target", *spans["target"], edit.kind if turns_meaning else "addition", major)
    alternatives = example.alternatives if edited and as_target else ()
    if bool(edited) != as_target:
        texts.reverse()
        languages.reverse()
    return Example(f"planted {error} in {example.origin}", example.doc, *languages, *texts, [[mark]], alternatives)
