"""Gather what one client's reviewers have decided, for a run to learn from."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from mqmkit.core.model import MAIN, Issue, Rating
from mqmkit.core.scoring import is_error
from mqmkit.core.spans import issues_overlap
from mqmkit.markers.base import Review
from mqmkit.markers.memory.lessons import REMEMBERED
from mqmkit.services.layers import layers_of
from mqmkit.store import history, projects, ratings, translations
from mqmkit.store.database import Store
from mqmkit.store.positions import chunks
from mqmkit.store.projects import Project


def reviews_for(store: Store, project: Project) -> list[Review]:
    """From the project itself, then from its client's others, newest first. Nothing crosses between clients."""
    with store.read() as db:
        others = [own for own in projects.published(db) if own.client == project.client and own.id != project.id]
    every = (review for own in (project, *reversed(others)) for review in _reviews_in(store, own, own is project))
    return list(islice(every, REMEMBERED))


def _reviews_in(store: Store, project: Project, is_own: bool) -> Iterator[Review]:
    kinds = layers_of(store, project)
    for layer in sorted(kinds, key=lambda name: name != MAIN):
        if kinds[layer] == "person" and project.settings.blind:
            continue
        with store.read() as db:
            positions = ratings.positions_in(db, project.id, layer, "reviewed")
        for chunk in chunks(positions):
            with store.read() as db:
                block = translations.read(db, project.id, chunk, [layer])
                edited = [own.position for own in block if own.rating(layer).version > 0]
                past = history.entries(db, project.id, edited, layer) if edited else []
            proposed = {entry.position: entry.before.issues for entry in past if entry.before.state == "machine"}
            for translation in block:
                rating = translation.rating(layer)
                marks = tuple(filter(is_error, rating.issues))
                earlier = proposed.get(translation.position, ())
                rejected = _rejected(rating, earlier) if earlier or len(marks) < len(rating.issues) else ()
                name = "" if is_own else project.name
                yield Review(replace(translation, ratings=()), marks, rejected, project.profile, name)


def _rejected(rating: Rating, proposed: tuple[Issue, ...]) -> tuple[Issue, ...]:
    """False positives, and a marker's marks that were deleted, unless the person marked those words otherwise."""
    present = {issue.id for issue in rating.issues}
    gone = [*(i for i in rating.issues if i.false_positive), *(i for i in proposed if i.id not in present)]
    standing = list(filter(is_error, rating.issues))
    return tuple(i for i in gone if i.rule or not any(issues_overlap(i, mark) for mark in standing))
