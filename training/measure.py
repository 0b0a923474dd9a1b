"""Calibrate on the held-out documents, and report how the model does on them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from mqmkit.markers.offline.marks import Mark, marks
from training import corpus
from training.corpus import Example
from training.dataset import Dataset
from training.fit import as_tensors, batches
from training.network import Head

Marked = list[tuple[Example, list[Mark]]]
_WEIGHTS = {"bio": 0.3, "everyday": 3}  # evens out how much there is of each
THRESHOLDS = range(8, 51)


def held_out_logits(data: Dataset, heads: Sequence[Head], with_peers: bool) -> list[tuple[Example, np.ndarray]]:
    """For each example, a row a word: its logits, and last its partner's number."""
    found = []
    for chosen in batches(data, np.flatnonzero([example.held_out for example in data.examples]), 4000):
        batch, _ = data.batch(chosen)
        tensors = as_tensors(batch, np.full(len(batch.partner), with_peers))
        with torch.no_grad():
            logits = torch.stack([head(tensors) for head in heads]).mean(0).numpy()
        parts = np.split(np.column_stack([logits, batch.partner]), np.cumsum(data.sizes[chosen])[:-1])
        found += zip([data.examples[index] for index in chosen], parts, strict=True)
    return found


def marked(data: Dataset, logits: list[tuple[Example, np.ndarray]]) -> Marked:
    result = []
    for example, rows in logits:
        target, source = data.words[example.target], data.words[example.source]
        ours, theirs = ((part[:, :-1], part[:, -1]) for part in np.split(rows, [len(target)]))
        result.append((example, [*marks(target, "target", *ours), *marks(source, "source", *theirs)]))
    return result


def _hits(mark: Mark, rating: list[corpus.Mark]) -> bool:
    return any(mark.side == other.side and mark.span[0] < other.end and other.start < mark.span[1] for other in rating)


def calibrate(results: Marked, strictness: dict[str, float]) -> np.ndarray:
    """Fit the chance that one person's mark overlaps ours. On text that is taken as clean, none does.

    How strict the raters were is fitted too and then left out, so the result holds for a rater of usual strictness.
    """
    rows = [
        ((*mark.evidence, strictness.get(e.raters, 0)), _hits(mark, rating), _WEIGHTS.get(e.origin, 1) / len(e.ratings))
        for e, found in results
        if not e.planted
        for mark in found
        for rating in e.ratings
    ]
    evidence, hit, weight = zip(*rows, strict=True)
    fitted = LogisticRegression().fit(evidence, hit, sample_weight=weight)
    return np.concatenate([fitted.intercept_, fitted.coef_[0, :-1]]).astype(np.float32)


def span_f1(results: Marked, calibration: np.ndarray) -> np.ndarray:
    """At each of the thresholds, against each rater."""
    chance, ours, theirs = [], [], []
    for example, found in results:
        percent, severity = np.zeros((2, len(example.target)))
        for mark in found:
            if mark.side == "target":
                percent[slice(*mark.span)] = 100 * mark.probability(calibration)
                severity[slice(*mark.span)] = 1 + mark.major
        for rating in example.ratings:
            people = np.zeros(len(example.target))
            for mark in sorted(rating, key=lambda mark: mark.major):
                if mark.side == "target":
                    people[mark.start : mark.end] = 1 + mark.major
            chance.append(percent), ours.append(severity), theirs.append(people)
    chance, ours, theirs = map(np.concatenate, (chance, ours, theirs))
    credit = (theirs > 0) * np.where(ours == theirs, 1, 0.5)
    return np.array([2 * credit[chance >= t].sum() / ((chance >= t).sum() + (theirs > 0).sum()) for t in THRESHOLDS])


def report(results: Marked, calibration: np.ndarray) -> None:
    by_origin: dict[str, Marked] = defaultdict(list)
    for result in results:
        by_origin[result[0].origin.partition(" in ")[0]].append(result)
    curves = []
    for origin, part in sorted(by_origin.items()):
        counted = [(e, [mark for mark in found if mark.probability(calibration) >= 0.5]) for e, found in part]
        if part[0][0].planted:
            share = np.mean([any(_hits(mark, e.ratings[0]) for mark in found) for e, found in counted])
            print(f"{origin}: {share:.0%} of {len(part)} marked")
        elif not part[0][0].by_people:
            points = sum(5 if mark.major else 1 for _, found in counted for mark in found)
            print(f"{origin}: {1000 * points / sum(len(e.source.split()) for e, _ in part):.0f} points in 1,000 words")
        else:
            curves.append(f1 := span_f1(part, calibration))
            hits = [_hits(mark, rating) for e, found in counted for mark in found for rating in e.ratings]
            print(
                f"{origin}: span F1 {f1.max():.3f} at {THRESHOLDS[f1.argmax()]}%, {f1[-1]:.3f} at 50%,"
                f" where {np.mean(hits):.0%} of {len(hits)} marks overlap a person's"
            )
    mean = np.mean(curves, axis=0)
    print(f"best threshold for the mean span F1 ({mean.max():.3f}): {THRESHOLDS[mean.argmax()]}%")
