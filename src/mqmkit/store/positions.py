"""Address rows by their translations' positions, which are grouped into blocks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from sqlalchemy import ColumnElement, Table, select, update

from mqmkit.store.database import Db
from mqmkit.store.tables import blocks
from mqmkit.store.workflows import require_open

BLOCK = 512
T = TypeVar("T")


def chunks(items: Iterable[T], size: int = BLOCK) -> Iterator[list[T]]:
    """`itertools.batched`, which Python 3.11 lacks."""
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def at(table: Table, project_id: int, positions: Sequence[int]) -> ColumnElement[bool]:
    own = table.c.project_id == project_id
    if isinstance(positions, range):
        return own & table.c.position.between(positions.start, positions.stop - 1)
    return own & table.c.position.in_(positions)


def block_positions(number: int) -> range:
    return range(number * BLOCK, (number + 1) * BLOCK)


def touch(db: Db, project_id: int, positions: Iterable[int]) -> None:
    """Announce a write. Call it before reading what the write depends on: it also locks the blocks.

    A closed project is refused.
    """
    numbers = sorted({position // BLOCK for position in positions})
    mine = (blocks.c.project_id == project_id, blocks.c.number.in_(numbers))
    db.execute(update(blocks).where(*mine).values(revision=blocks.c.revision + 1))
    require_open(db, project_id)


def revisions(db: Db, project_id: int) -> list[tuple[int, int]]:
    """Each block's number and revision."""
    query = select(blocks.c.number, blocks.c.revision).where(blocks.c.project_id == project_id)
    return [(number, revision) for number, revision in db.execute(query.order_by(blocks.c.number))]
