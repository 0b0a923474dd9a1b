"""Compare a delivery with the one before: which translations are the same, and what became of each marked error."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

import regex
from msgspec import Struct
from rapidfuzz.distance import Indel

from mqmkit.core.languages import fits
from mqmkit.core.model import CODE, Issue, Span, Translation
from mqmkit.core.scoring import is_error
from mqmkit.core.spans import overlap
from mqmkit.core.words import UNSPACED

Outcome = Literal["fixed", "still_there", "unknown"]
OUTCOMES: dict[Outcome, str] = {"still_there": "still there", "unknown": "cannot be told", "fixed": "fixed"}
_UNCHANGED = "the translation is unchanged"
# A word, or one character of a script that has no spaces, or any other character.
_TOKEN = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+|.", regex.S | regex.V1)


class EarlierError(Struct, frozen=True):
    """An error that was marked in the previous delivery."""

    outcome: Outcome
    reason: str
    id: str  # the segment's, then
    doc: str
    system: str
    target_lang: str
    type: str
    severity: str | None
    quote: str
    comment: str
    before: str  # the target
    after: str | None  # None: the segment is gone
    position: int | None = None  # of the new translation
    span: Span | None = None  # where the marked words, or what replaced them, stand in it


class Redelivery(Struct, frozen=True):
    previous: str
    unchanged: int  # translations
    changed: int
    added: int
    removed: int
    reviews_kept: int
    fixed: int = 0  # errors
    still_there: int = 0
    unknown: int = 0
    errors: tuple[EarlierError, ...] = ()


class Likeness(NamedTuple):
    """All that pairing needs of a translation, with hashes for its texts."""

    position: int
    system: str
    language: str
    doc: str
    id: str
    key: str
    source: int
    target: int


def likeness(translation: Translation) -> Likeness:
    segment = translation.segment
    texts = hash(segment.source), hash((translation.target, _codes(translation)))
    names = (translation.system, translation.target_lang, segment.doc, segment.id, segment.key)
    return Likeness(translation.position, *names, *texts)


def _codes(translation: Translation) -> tuple[Hashable, ...]:
    """Each code by the source code that it stands for: tools number them anew in each export."""
    keys = [code.key for code in translation.segment.codes]
    return tuple((keys.index(c.key) if c.key in keys else -1, c.kind, c.label) for c in translation.codes)


def paired(old: Sequence[Likeness], new: Sequence[Likeness]) -> tuple[dict[int, int], dict[int, int]]:
    """New positions by old ones: of the unchanged translations, and of those with the same source and another target.

    Ids only choose among equal texts, as they shift when a row is added. Order settles what is left.
    """
    systems, languages = (
        [{getattr(own, name) for own in side} for side in (old, new)] for name in ("system", "language")
    )
    by_system = max(map(len, systems)) > 1
    by_language = max(map(len, languages)) > 1 or not any(
        fits(a, b) or fits(b, a) for a in languages[0] for b in languages[1]
    )
    slot = [*["system"] * by_system, *["language"] * by_language, "source"]
    found: tuple[dict[int, int], dict[int, int]] = ({}, {})
    for fields in (
        ("target", "doc", "id", "key"),
        ("target", "doc", "key"),
        ("target", "key"),
        ("doc", "id", "key"),
        ("target",),
        ("doc", "key"),
        ("key",),
        (),
    ):
        places = [Likeness._fields.index(name) for name in (*slot, *fields)]
        waiting: defaultdict[Hashable, deque[Likeness]] = defaultdict(deque)
        for own in old:
            waiting[tuple(own[at] for at in places)].append(own)
        left = []
        for own in new:
            if equal := waiting.get(tuple(own[at] for at in places)):
                earlier = equal.popleft()
                found[earlier.target != own.target][earlier.position] = own.position
            else:
                left.append(own)
        old, new = sorted(own for rest in waiting.values() for own in rest), left
    return found


def fate(issue: Issue, old: Translation, new: Translation | None) -> tuple[Outcome, str, Span | None]:
    """What the two texts alone tell."""
    if new is None:
        return "unknown", "the segment is gone, or its source changed", None
    if (old.target, _codes(old)) == (new.target, _codes(new)):
        return "still_there", _UNCHANGED, issue.spans[0] if issue.side == "target" and issue.spans else None
    if new.empty:
        return "unknown", "the translation is empty now", None
    fix = issue.suggestion
    if fix and issue.side == "source" and new.target.count(fix) > old.target.count(fix):
        return "fixed", "the suggestion was taken", None
    if issue.side == "source" or not issue.spans:
        return "unknown", "the translation changed, but the mark names no words in it", None
    (before, starts), (after, new_starts) = _tokens(old), _tokens(new)
    first, last = issue.spans[0]
    places = []
    for edit in Indel.opcodes(before, after):
        start, end = starts[edit.src_start], starts[edit.src_end]
        if edit.tag == "equal":
            if all(start <= a and b <= end and (a < b or start < a < end) for a, b in issue.spans):
                shift = new_starts[edit.dest_start] - start
                return "still_there", "the marked words are unchanged", (first + shift, last + shift)
        elif any(overlap((start, end), span) for span in issue.spans):
            places += [new_starts[edit.dest_start], new_starts[edit.dest_end]]
    if not places:  # each piece is there, with changes between them or at the text's edge
        return "unknown", "the translation changed around the mark", None
    marked = [token for token, a, b in zip(before, starts, starts[1:], strict=False) if a < last and first < b]
    moved = bool(marked) and _occurrences(marked, after) >= _occurrences(marked, before)
    if moved and len(issue.spans) == 1:
        return "unknown", "the marked words have moved", None
    return "fixed", "the marked words were changed", (min(places), max(places))


def _tokens(translation: Translation) -> tuple[list[Hashable], list[int]]:
    pieces, codes = _TOKEN.findall(translation.target), iter(_codes(translation))
    return [next(codes) if piece == CODE else piece for piece in pieces], [0, *accumulate(map(len, pieces))]


def _occurrences(run: list[Hashable], tokens: list[Hashable]) -> int:
    return sum(token == run[0] and tokens[at : at + len(run)] == run for at, token in enumerate(tokens))


def revised(error: EarlierError, now: Translation) -> tuple[Outcome, str]:
    """What the new translation's own ratings add: changed words can be wrong again, and a reviewer knows best."""
    rated = [rating for rating in now.ratings if rating.rated]
    marked = any(_continues(issue, error) for rating in rated for issue in rating.issues if is_error(issue))
    if marked and error.outcome != "still_there":
        return "still_there", "it is marked again"
    if not marked and rated and all(rating.state == "reviewed" for rating in rated) and not now.empty:
        if error.reason == _UNCHANGED:
            return "unknown", "the translation is unchanged, but the mark was removed"
        return "fixed", "a reviewer no longer marks it"
    return error.outcome, error.reason


def _continues(issue: Issue, error: EarlierError) -> bool:
    """By place where that is known, as two raters seldom choose the same type."""
    if error.span and issue.side == "target" and issue.spans:
        return any(overlap(span, error.span) for span in issue.spans)
    return issue.type == error.type
