"""Boil annotators' ratings down, in one pass, to the arrays that agreement is computed from."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mqmkit.analysis.bootstrap import Floats, Ints
from mqmkit.analysis.coefficients import ABSENT
from mqmkit.analysis.overlap import Marks, counterparts, credit, differing_characters, finished, marks_of
from mqmkit.core.model import Mode, Rating, Translation
from mqmkit.core.profile import Profile
from mqmkit.core.scoring import issue_penalty, priceable

Pair = tuple[int, int]  # two annotators, by index


def penalty_of(rating: Rating, profile: Profile, mode: Mode) -> float | None:
    """From the marks themselves, so that it needs no source text."""
    if mode == "classic":
        return rating.penalty
    return round(sum(issue_penalty(profile, i) for i in rating.issues), 9) if priceable(rating.issues) else None


class Answers:
    """A unit is a translation that at least two of the annotators finished."""

    def __init__(
        self, translations: Iterable[Translation], annotators: Sequence[str], profile: Profile, mode: Mode
    ) -> None:
        self.units = 0
        self.unpriced = 0  # ratings that have no penalty
        self.confused: Counter[tuple[str | None, str | None]] = Counter()  # the types of two errors on the same words
        self._profile, self._width = profile, len(annotators)
        self._cells, self._errors, self._penalties = array("q"), array("q"), array("d")
        self._cells_by_type: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self._characters: defaultdict[Pair, array[float]] = defaultdict(lambda: array("d"))
        self._severities: Counter[tuple[int, int, str, str]] = Counter()
        columns = {name: column for column, name in enumerate(annotators)}
        for translation in translations:
            ratings = {columns[rating.layer]: rating for rating in finished(translation) if rating.layer in columns}
            if len(ratings) > 1:
                marks = [(column, self._add(column, ratings[column], mode)) for column in sorted(ratings)]
                for (a, own), (b, other) in combinations(marks, 2):
                    self._add_pair(a, b, own, other, len(translation.target))
                self.units += 1
        self.errors: Ints = self._matrix(self._errors, ABSENT, np.int32)
        self.penalties: Floats = self._matrix(self._penalties, np.nan, np.float64)

    def _add(self, column: int, rating: Rating, mode: Mode) -> Marks:
        cell, marks = self.units * self._width + column, marks_of(rating.issues, self._profile)
        penalty = penalty_of(rating, self._profile, mode)
        self.unpriced += penalty is None
        self._cells.append(cell)
        self._errors.append(len(marks.errors))
        self._penalties.append(penalty or 0)
        for issue in marks.errors:
            self._cells_by_type[issue.type].append(cell)
        return marks

    def _add_pair(self, a: int, b: int, own: Marks, other: Marks, length: int) -> None:
        marked = own.marked.bit_count() + other.marked.bit_count()
        same = length - differing_characters(own, other)
        self._characters[a, b].extend((self.units, 2 * credit(own, other), marked, same, length))
        if own.errors or other.errors:
            for x, y in counterparts(own, other):
                self.confused[x.type if x else None, y.type if y else None] += 1
                if x and y and x.severity and y.severity:
                    self._severities[a, b, x.severity, y.severity] += 1

    def _matrix(self, values: "array[Any]", absent: float, kind: type) -> NDArray[Any]:
        matrix: NDArray[Any] = np.full((self.units, self._width), absent, kind)
        matrix.flat[np.asarray(self._cells)] = np.asarray(values)
        return matrix

    def any_error(self) -> Ints:
        return np.minimum(self.errors, 1)

    def occurrences(self, path: str) -> int:
        return sum(len(self._cells_by_type.get(own, ())) for own in self._profile.subtree(path))

    def has_type(self, path: str) -> Ints:
        """1 where the type or a descendant occurs."""
        labels: Ints = np.minimum(self.errors, 0)
        for own in self._profile.subtree(path):
            if own in self._cells_by_type:
                labels.flat[np.asarray(self._cells_by_type[own])] = 1
        return labels

    def characters(self, pair: Pair) -> tuple[Ints, Floats]:
        """A pair's units, and for each: twice the credit, the marked characters, the agreeing ones, and all."""
        rows = np.asarray(self._characters.get(pair, ()), float).reshape(-1, 5)
        return rows[:, 0].astype(int), rows[:, 1:]

    def severities(self) -> tuple[Ints, Ints]:
        """Labels and their counts, where a unit is two annotators' errors on the same words."""
        names = list(self._profile.severities)
        labels = np.full((len(self._severities), self._width), ABSENT)
        for row, (a, b, own, other) in zip(labels, sorted(self._severities), strict=True):
            row[a], row[b] = names.index(own), names.index(other)
        return labels, np.array([count for _, count in sorted(self._severities.items())], int)
