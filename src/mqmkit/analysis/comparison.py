"""Rank systems on the segments that all of them have rated, language by language."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import msgspec
import numpy as np

from mqmkit.analysis.bootstrap import CELLS, RESAMPLES, SEED, Floats, interval, resampled_sums
from mqmkit.analysis.results import Basis, Result
from mqmkit.analysis.sampling import raw_scores
from mqmkit.core.model import Mode, Translation
from mqmkit.core.profile import Profile
from mqmkit.core.scoring import empty_penalty, issue_penalty, up_to_date
from mqmkit.core.segments import SegmentKey, by_segment

SIGNIFICANCE = 0.05
PERMUTATIONS = 10_000
EMPTY = "(empty target)"  # stands where a type does


class Ranked(msgspec.Struct, frozen=True):
    """A system on the shared segments. `low` and `high` bound the 95% interval of the penalty per segment."""

    system: str
    rank: int  # equal penalties share one
    cluster: int  # each system is significantly better than all those of later clusters
    penalty_per_segment: float
    low: float | None
    high: float | None
    raw_score: float
    score_low: float | None
    score_high: float | None
    unshared: int  # its rated translations that were left out, because another system's is missing or unrated


class TypeDifference(msgspec.Struct, frozen=True):
    type: str
    difference: float  # its part of the whole difference


class Difference(msgspec.Struct, frozen=True):
    """How many more penalty points per segment `worse` has than `better`."""

    better: str
    worse: str
    difference: float
    low: float | None
    high: float | None
    p: float  # two-sided, by a paired permutation test
    p_holm: float  # corrected for the number of pairs
    significant: bool  # by `p`
    types: tuple[TypeDifference, ...]  # the largest first; a negative one favours `worse`


class Ranking(msgspec.Struct, frozen=True):
    target_lang: str
    segments: int  # shared
    words: int
    systems: tuple[Ranked, ...]  # the best first
    pairs: tuple[Difference, ...]
    unrated_systems: tuple[str, ...]
    reason: str | None = None  # why there is no ranking


class Comparison(Result, frozen=True):
    rankings: tuple[Ranking, ...]  # one for each target language
    resamples: int
    seed: int
    basis: Basis


class _Cost(NamedTuple):
    penalty: float
    words: int
    types: tuple[tuple[str, float], ...]


def comparison(
    translations: Iterable[Translation],
    profile: Profile,
    basis: Basis,
    mode: Mode = "mqm",
    resamples: int = RESAMPLES,
    seed: int = SEED,
) -> Comparison:
    """`translations` are those in scope, with just the ratings to score."""
    costs: defaultdict[str, dict[str, dict[SegmentKey, _Cost]]] = defaultdict(dict)
    judged: set[tuple[str, str]] = set()
    for key, translation in by_segment(translations):
        own = costs[translation.target_lang].setdefault(translation.system, {})
        if cost := _cost(translation, profile, mode):
            own[key] = cost
            if not translation.empty:
                judged.add((translation.target_lang, translation.system))
    rankings = []
    for language, systems in costs.items():
        rated = {name: own for name, own in systems.items() if (language, name) in judged}
        unrated = tuple(name for name in systems if name not in rated)
        rankings.append(_ranking(language, rated, unrated, resamples, seed))
    return Comparison(tuple(rankings), resamples, seed, basis)


def _cost(translation: Translation, profile: Profile, mode: Mode) -> _Cost | None:
    words = translation.segment.words or 0
    if translation.empty:
        return _Cost(empty_penalty(words), words, ((EMPTY, empty_penalty(words)),))
    present = (up_to_date(rating, translation, profile, mode) for rating in translation.ratings)
    if not (ratings := [rating for rating in present if rating.penalty is not None]):
        return None
    issues = [issue for rating in ratings for issue in rating.issues] if mode == "mqm" else []
    types = tuple((issue.type, issue_penalty(profile, issue) / len(ratings)) for issue in issues)
    return _Cost(sum(rating.penalty or 0 for rating in ratings) / len(ratings), words, types)


def _ranking(
    language: str, costs: Mapping[str, Mapping[SegmentKey, _Cost]], unrated: tuple[str, ...], resamples: int, seed: int
) -> Ranking:
    if len(costs) < 2:
        reason = f"only the system {next(iter(costs))} is rated" if costs else "no system is rated"
        return Ranking(language, 0, 0, (), (), unrated, reason)
    shared = sorted(set.intersection(*map(set, costs.values())))
    if not (size := len(shared)):
        return Ranking(language, 0, 0, (), (), unrated, "no segment is rated for all the systems")
    totals = {name: round(sum(own[key].penalty for key in shared), 6) for name, own in costs.items()}
    names = sorted(costs, key=lambda name: (totals[name], name))
    penalties = np.array([[costs[name][key].penalty for name in names] for key in shared])
    words = [costs[names[0]][key].words for key in shared]
    block = (None, np.column_stack([penalties, words]))
    [sums] = resampled_sums(np.ones(size, int), [block], resamples * (size > 1), seed)
    means, p = sums[:, :-1] / size, permutation_test(penalties, seed)
    cluster, systems = 0, []
    for at, name in enumerate(names):
        cluster += bool(np.all(p[:at, at:] < SIGNIFICANCE))
        scores = raw_scores(sums[:, at], sums[:, -1])
        rank = 1 + sum(total < totals[name] for total in totals.values())
        mean, score = (float(means[0, at]), *interval(means[:, at])), (float(scores[0]), *interval(scores))
        systems.append(Ranked(name, rank, cluster, *mean, *score, len(costs[name]) - size))
    by_type = [_by_type(costs[name][key] for key in shared) for name in names]
    pairs = list(combinations(range(len(names)), 2))
    differences = (
        Difference(
            names[a],
            names[b],
            float(means[0, b] - means[0, a]),
            *interval(means[:, b] - means[:, a]),
            float(p[a, b]),
            corrected,
            bool(p[a, b] < SIGNIFICANCE),
            _explained(by_type[a], by_type[b], size),
        )
        for (a, b), corrected in zip(pairs, holm(np.array([p[pair] for pair in pairs])).tolist(), strict=True)
    )
    return Ranking(language, size, sum(words), tuple(systems), tuple(differences), unrated)


def _by_type(costs: Iterable[_Cost]) -> Mapping[str, float]:
    totals: defaultdict[str, float] = defaultdict(float)
    for cost in costs:
        for path, penalty in cost.types:
            totals[path] += penalty
    return totals


def _explained(better: Mapping[str, float], worse: Mapping[str, float], size: int) -> tuple[TypeDifference, ...]:
    parts = Counter(worse)
    parts.subtract(better)
    ordered = sorted(parts.items(), key=lambda part: (-round(part[1], 6), part[0]))
    return tuple(TypeDifference(path, points / size) for path, points in ordered if abs(points) > 1e-6)


def permutation_test(penalties: Floats, seed: int = SEED) -> Floats:
    """The two-sided p of each pair of columns. It is exact where there are no more swaps to try than `PERMUTATIONS`."""
    size, width = penalties.shape
    totals, exact = penalties.sum(axis=0), size < PERMUTATIONS.bit_length()
    observed = np.abs(totals[:, None] - totals) - 1e-9 * max(1, totals.max())
    extreme = np.zeros((width, width))
    for swaps in _swaps(size, exact, seed):
        signed = totals - 2 * (swaps @ penalties)
        for column in range(width):
            extreme[column] += np.sum(np.abs(signed - signed[:, column, None]) >= observed[column], axis=0)
    return extreme / 2.0**size if exact else (extreme + 1) / (PERMUTATIONS + 1)


def _swaps(size: int, exact: bool, seed: int) -> Iterator[Floats]:
    """Rows of 0 and 1: the segments on which two systems change places."""
    if exact:
        yield (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(float)
        return
    random, step = np.random.default_rng(seed), max(1, CELLS // size)
    for start in range(0, PERMUTATIONS, step):
        packed = random.integers(256, size=(min(step, PERMUTATIONS - start), size // 8 + 1), dtype=np.uint8)
        yield np.unpackbits(packed, axis=1, count=size).astype(float)


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    corrected = np.empty_like(p)
    corrected[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))
    return corrected
