"""What marking wants to know of a whole project's texts, without reading each translation whole."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import func, select, tuple_, union

from mqmkit.core.model import Translation
from mqmkit.store import translations
from mqmkit.store.database import Store
from mqmkit.store.positions import BLOCK, chunks
from mqmkit.store.projects import Project
from mqmkit.store.tables import issues, ratings
from mqmkit.store.tables import translations as table

_own = table.c
_STRIDE = 8 * BLOCK


def in_languages(store: Store, project: Project, pairs: Collection[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """The source and target of each translation in scope that has one of these source and target languages."""
    query = select(func.coalesce(_own.source, ""), _own.target).order_by(_own.position)
    query = query.where(_own.project_id == project.id, translations.in_scope(project.settings.unfinished))
    query = query.where(tuple_(_own.source_lang, _own.target_lang).in_(pairs))
    for first in range(0, project.size + 1, _STRIDE):
        with store.read() as db:
            rows = db.execute(query.where(_own.position.between(first, first + _STRIDE - 1))).all()
        yield from rows


def repeats(store: Store, project: Project) -> Iterator[Translation]:
    """The translations in scope whose system has the same source again in that language, without their ratings."""
    times = func.count().over(partition_by=(_own.source, _own.system, _own.target_lang)).label("times")
    in_scope = (_own.project_id == project.id, translations.in_scope(project.settings.unfinished), _own.source != "")
    counted = select(_own.position, times).where(*in_scope).subquery()
    with store.read() as db:
        positions = db.scalars(select(counted.c.position).where(counted.c.times > 1).order_by(counted.c.position)).all()
    yield from _at(store, project, positions, ())


def faulted(store: Store, project: Project, layers: Collection[str]) -> Iterator[Translation]:
    """The translations that have a mark, or any score but 100, in one of the layers."""
    marked, scored = (
        select(own.position).where(own.project_id == project.id, own.layer.in_(layers)) for own in (issues.c, ratings.c)
    )
    either = union(marked, scored.where(ratings.c.score.is_distinct_from(100)))
    with store.read() as db:
        positions = sorted(db.scalars(either))
    yield from _at(store, project, positions, layers)


def _at(store: Store, project: Project, positions: Sequence[int], layers: Collection[str]) -> Iterator[Translation]:
    for chunk in chunks(positions):
        with store.read() as db:
            block = translations.read(db, project.id, chunk, layers)
        yield from block
