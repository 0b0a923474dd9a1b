"""A marker as an annotator: its precision and recall by type, and the thresholds that people's decisions support."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from mqmkit.analysis.bootstrap import Floats
from mqmkit.analysis.overlap import SpanScore, marks_of, matched, span_f1, unmatched
from mqmkit.analysis.results import Basis, Result, share
from mqmkit.core.model import Issue
from mqmkit.core.profile import IssueType, Profile
from mqmkit.core.scoring import is_error

ENOUGH_FINDINGS = 20  # of a type, before its threshold is moved
Against = Literal["people", "review"]


class Case(NamedTuple):
    """One translation."""

    marked: Sequence[Issue]
    references: Sequence[Sequence[Issue]]  # each person's issues
    gated: Sequence[Issue] = ()  # findings that fell below the threshold


class TypeEvaluation(msgspec.Struct, frozen=True):
    """Over several people, each finding is counted once against each."""

    type: str
    marked: int
    confirmed: int  # a person has an error on the same words, of whatever type
    same_type: int
    expected: int  # people's errors of this type
    found: int
    precision: float | None
    recall: float | None
    f1: float | None
    threshold: float | None = None  # the profile's
    supported_threshold: float | None = None  # None: too few findings to tell


class Evaluation(Result, frozen=True):
    marker: str  # its layer
    against: Against
    units: int
    overall: TypeEvaluation
    spans: SpanScore
    types: tuple[TypeEvaluation, ...]  # each by itself, without its descendants
    supported_f1: float | None  # with the supported thresholds, on the same translations
    basis: Basis

    @property
    def changes(self) -> dict[str, float]:
        """The thresholds to move, by type."""
        supported = ((row, row.supported_threshold) for row in self.types)
        return {row.type: new for row, new in supported if new is not None and new != row.threshold}


class _Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.findings = 0
        self.by_probability = np.zeros((2, 101))  # findings, and those of them that were confirmed

    def row(self, path: str) -> TypeEvaluation:
        marked, confirmed, same, expected, found = (
            self.counts[name] for name in ("marked", "confirmed", "same", "expected", "found")
        )
        precision, recall = share(confirmed, marked), share(found, expected)
        f1 = None if precision is None or recall is None else share(2 * precision * recall, precision + recall) or 0.0
        return TypeEvaluation(path, marked, confirmed, same, expected, found, precision, recall, f1)


def evaluation(cases: Iterable[Case], marker: str, against: Against, profile: Profile, basis: Basis) -> Evaluation:
    tallies: defaultdict[str, _Tally] = defaultdict(_Tally)
    units = 0

    def counted() -> Iterable[tuple[Sequence[Issue], Sequence[Issue]]]:
        nonlocal units
        for case in cases:
            units += 1
            for issue in filter(is_error, (*case.marked, *case.gated)):
                tallies[issue.type].findings += 1
            for reference in case.references:
                _count(case, reference, against, profile, tallies)
                yield case.marked, reference

    spans = span_f1(counted(), profile)
    whole = _Tally()
    for tally in tallies.values():
        whole.counts.update(tally.counts)
    supported, f1 = _supported(tallies, profile, whole.counts["expected"])
    rows = (
        replace(tallies[path].row(path), threshold=node.threshold, supported_threshold=supported.get(path))
        for path, node in profile.types.items()
        if path in tallies
    )
    return Evaluation(marker, against, units, whole.row(""), spans, tuple(rows), f1, basis)


def _count(
    case: Case, reference: Sequence[Issue], against: Against, profile: Profile, tallies: Mapping[str, _Tally]
) -> None:
    findings, left = [issue for issue in case.marked if is_error(issue)], [i for i in reference if is_error(i)]
    for issue in left:
        tallies[issue.type].counts["expected"] += 1

    def decide(finding: Issue, partner: Issue | None, shown: bool) -> None:
        tally = tallies[finding.type]
        tally.by_probability[:, int(finding.probability)] += (1, partner is not None)
        tally.counts["marked"] += shown
        if partner and shown:
            tally.counts.update(confirmed=1, same=int(partner.type == finding.type))
            tallies[partner.type].counts["found"] += 1

    if against == "review":  # an issue keeps its id wherever the reviewer moves it
        kept, original = {issue.id: issue for issue in left}, {finding.id for finding in findings}
        for finding in findings:
            if finding.id in kept:
                decide(finding, kept[finding.id], True)
        findings, left = [f for f in findings if f.id not in kept], [i for i in left if i.id not in original]
    for group, shown in ((findings, True), (case.gated, False)):
        marks = marks_of(group, profile)
        pairs = matched(marks, marks_of(left, profile))
        for index, finding in enumerate(marks.errors):
            decide(finding, left[pairs[index]] if index in pairs else None, shown)
        left = unmatched(left, pairs.values())


def _supported(tallies: Mapping[str, _Tally], profile: Profile, expected: int) -> tuple[dict[str, float], float | None]:
    """The thresholds that together give the best overall F1, and that F1.

    A group of findings raises F1 just when its precision is above half of F1. So each type's threshold is chosen for
    the present F1, and F1 worked out again, until it rises no more (Dinkelbach's method). Of equally good thresholds,
    the one nearest to the profile's is taken.
    """
    passing: dict[str, Floats] = {p: t.by_probability[:, ::-1].cumsum(axis=1)[:, ::-1] for p, t in tallies.items()}
    now = {path: profile.types[path].threshold for path in tallies}
    free = [path for path, tally in tallies.items() if tally.findings >= ENOUGH_FINDINGS]
    fixed = [tally.counts for path, tally in tallies.items() if path not in free]
    if not free or not expected:
        return {}, None
    f1 = 0.0
    while True:
        chosen = {}
        for path in free:
            gain = passing[path][1] - f1 / 2 * passing[path][0]
            best = np.flatnonzero(gain >= gain.max() - 1e-9)
            chosen[path] = int(best[np.argmin(np.abs(best - now[path]))])
        marked, confirmed = sum(passing[path][:, at] for path, at in chosen.items()) + np.array(
            [sum(counts["marked"] for counts in fixed), sum(counts["confirmed"] for counts in fixed)]
        )
        if (reached := float(2 * confirmed / (marked + expected))) <= f1:
            return {path: now[path] if at == int(now[path]) else float(at) for path, at in chosen.items()}, reached
        f1 = reached


def with_thresholds(profile: Profile, thresholds: Mapping[str, float], name: str) -> Profile:
    """A new profile. A type that is not named keeps its threshold, even below one that is."""

    def changed(node: IssueType) -> IssueType:
        children = tuple(map(changed, node.children))
        return dataclasses.replace(node, threshold=thresholds.get(node.path, node.threshold), children=children)

    return dataclasses.replace(profile, name=name, root=changed(profile.root))
