"""Find the places in a translation where people have already judged the same wording for the same source wording."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from itertools import chain

from mqmkit.core.model import Issue, Span, Translation
from mqmkit.core.spans import issues_overlap, with_spans
from mqmkit.markers.base import Review
from mqmkit.markers.memory.wording import Wording, content_words
from mqmkit.markers.terms import words

_MOST = 32  # judgements of one wording, or reviews of one source, that are looked at: the newest
_SLACK = 60  # characters by which word order may move a word


class Likeness(IntEnum):
    """How much a place has in common with the one that was judged."""

    WORDING = 1  # the words, and in another source the words that they translate
    SOURCE = 2  # the words, and the whole source
    ONE_SIDE = 3  # also the word before or after
    BOTH_SIDES = 4
    IDENTICAL = 5  # the whole translation


@dataclass(frozen=True)
class Echo:
    review: Review
    issue: Issue
    rejected: bool
    spans: tuple[Span, ...]  # in the translation at hand
    likeness: Likeness
    source_word: str = ""  # at `Likeness.WORDING`, what the words translate


class Recall:
    """The reviews of one language pair."""

    def __init__(self, reviews: Sequence[Review], project: Callable[[], Iterable[Translation]]) -> None:
        self.reviews = reviews
        self._project = project
        self._tally_by_wording = lru_cache(maxsize=65536)(self._votes_by_wording)
        self._by_source: defaultdict[str | None, list[Review]] = defaultdict(list)
        # Judgements that may hold for another source too, by their wording.
        self._portable: dict[tuple[str, ...], list[tuple[Review, Issue, bool]]] = {}
        for review in reviews:
            self._by_source[review.translation.segment.source].append(review)
            for issue, rejected in _judgements(review):
                if issue.side == "target" and len(issue.spans) == 1:
                    quote = review.translation.quote(issue)
                    if content_words(quote) and (wording := words(quote)):
                        same = self._portable.setdefault(wording, [])
                        if len(same) < _MOST:
                            same.append((review, issue, rejected))
        self._rank = {wording: rank for rank, wording in enumerate(self._portable)}
        self._lengths: dict[str, set[int]] = {}  # of the wordings that start with a word
        for wording in self._portable:
            self._lengths.setdefault(wording[0], set()).add(len(wording))
        self._anchored = cache(self._find_anchored)

    @cached_property
    def _wording(self) -> Wording:
        known = chain((review.translation for review in self.reviews), self._project())
        return Wording((own.segment.source or "", own.target) for own in known)

    def same_source(self, translation: Translation) -> list[Review]:
        """A translation's own reviews are left out: a marker that copied them would seem perfect."""
        found = self._by_source.get(translation.segment.source, []) if translation.segment.source else []
        return [review for review in found[: 4 * _MOST] if not review.is_of(translation)]

    def echoes(self, translation: Translation) -> Iterator[Echo]:
        for review in self.same_source(translation):
            for issue, rejected in _judgements(review):
                if review.translation.target == translation.target:
                    yield Echo(review, issue, rejected, issue.spans, Likeness.IDENTICAL)
                elif found := place_again(review.translation.target, issue, translation.target):
                    yield Echo(review, issue, rejected, (found[0],), found[1])
        source = translation.segment.source
        if not source or not self._portable:
            return
        for wording in self._wordings_in(words(translation.target)):
            for review, issue, rejected, anchors in self._anchored(wording):
                if review.translation.segment.source != source and (translated := anchors & content_words(source)):
                    for span in _occurrences(translation.target, review.translation.quote(issue)):
                        if not _surroundings(translation.target, span)[2] and _facing(translation, span, translated):
                            yield Echo(review, issue, rejected, (span,), Likeness.WORDING, min(translated))

    def _wordings_in(self, target: tuple[str, ...]) -> Iterable[tuple[str, ...]]:
        """Those that were judged: from left to right, then the newest first."""
        found = [
            (at, self._rank[wording], wording)
            for at, word in enumerate(target)
            for length in self._lengths.get(word, ())
            if (wording := target[at : at + length]) in self._rank
        ]
        return dict.fromkeys(wording for _, _, wording in sorted(found))

    def _find_anchored(self, wording: tuple[str, ...]) -> list[tuple[Review, Issue, bool, frozenset[str]]]:
        """A wording's judgements, each with the words of its source that the wording translates, if any does."""
        return [
            (review, issue, rejected, anchors)
            for review, issue, rejected in self._portable[wording]
            if (translated := self._wording.translated(review.translation.text("source"), wording))
            and (anchors := _facing(review.translation, issue.spans[0], translated))
        ]

    def tally(self, echo: Echo, translation: Translation) -> tuple[int, int]:
        """Of the reviews that have an echo's words for the same source wording, how many mark them and how many not."""
        if echo.source_word:
            others = self._tally_by_wording(echo.review.translation.quote(echo.issue), echo.source_word)
            votes = [marked for review, marked in others if not review.is_of(translation)]
        else:
            votes = []
            here = with_spans(echo.issue, echo.spans)
            for review in self.same_source(translation):
                target = review.translation.target
                if target == translation.target:
                    votes.append(_is_marked(review, here))
                elif found := place_again(translation.target, here, target):
                    votes.append(_is_marked(review, with_spans(here, [found[0]])))
        return sum(votes), len(votes) - sum(votes)

    @cached_property
    def with_word(self) -> dict[str, list[Review]]:
        """The reviews by each word of their source."""
        found = defaultdict(list)
        for review in self.reviews:
            for word in source_words(review.translation):
                found[word].append(review)
        return dict(found)

    def _votes_by_wording(self, quote: str, source_word: str) -> list[tuple[Review, bool]]:
        return [
            (review, any(_is_marked(review, Issue("", start=start, end=end)) for start, end in spans))
            for review in self.with_word.get(source_word, [])[: 16 * _MOST]
            if (spans := _occurrences(review.translation.target, quote))
        ]


def source_words(translation: Translation) -> frozenset[str]:
    source = translation.text("source")
    return content_words(source) or frozenset([source])


def _is_marked(review: Review, issue: Issue) -> bool:
    return any(issues_overlap(issue, mark) or (not issue.spans and mark.type == issue.type) for mark in review.marks)


def _facing(translation: Translation, span: Span, source_words: frozenset[str]) -> frozenset[str]:
    """Those source words that stand about as far into the source as the span does into the target."""
    source = translation.text("source").casefold()
    slack = _SLACK / len(translation.target)
    at = span[0] / len(translation.target)
    return frozenset(
        word
        for word in source_words
        if any(abs(start / len(source) - at) <= slack for start, _ in _occurrences(source, word))
    )


def _occurrences(text: str, quote: str) -> list[Span]:
    found: list[Span] = []
    at = text.find(quote)
    while at >= 0 and len(found) < _MOST:
        found.append((at, at + len(quote)))
        at = text.find(quote, at + len(quote))
    return found


def _judgements(review: Review) -> Iterator[tuple[Issue, bool]]:
    yield from ((issue, False) for issue in review.marks)
    yield from ((issue, True) for issue in review.rejected)


def place_again(marked: str, issue: Issue, target: str) -> tuple[Span, Likeness] | None:
    """Where the words of an issue in the target `marked` stand in another translation of the same source."""
    return _place_again(marked, issue.spans[0], target) if issue.side == "target" and len(issue.spans) == 1 else None


@lru_cache(maxsize=65536)
def _place_again(marked: str, span: Span, target: str) -> tuple[Span, Likeness] | None:
    quote = marked[slice(*span)]
    if not quote.strip() or quote not in target:
        return None
    before, after, cuts = _surroundings(marked, span)
    fits = [
        ((before == there[0]) + (after == there[1]), place)
        for place in _occurrences(target, quote)
        if (there := _surroundings(target, place))[2] == cuts
    ]
    sides = max((own for own, _ in fits), default=0)
    best = [place for own, place in fits if own == sides]
    if len(best) != 1 or not (sides or content_words(quote)):
        return None  # a comma or an article that stands elsewhere is another matter
    return best[0], Likeness(Likeness.SOURCE + sides)


@lru_cache(maxsize=65536)
def _surroundings(text: str, span: Span) -> tuple[tuple[str, ...], tuple[str, ...], bool]:
    """The word before, the word after, and whether the span cuts a word."""
    edges = (text[at - 1 : at + 1] for at in span if 0 < at < len(text))
    cuts = any(edge.isalnum() and len(words(edge)) == 1 for edge in edges)
    return words(text[max(0, span[0] - 24) : span[0]])[-1:], words(text[span[1] : span[1] + 24])[:1], cuts
