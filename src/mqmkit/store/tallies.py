"""Sums of a project's ratings, kept so that a new process need not read every rating. Any of them may be missing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.exc import IntegrityError

from mqmkit.store.codec import dump
from mqmkit.store.database import Db, Store, StoreError, insert_rows
from mqmkit.store.tables import tallies

_own = tallies.c


class Kept(NamedTuple):
    basis: str  # all that the sums depend on; under any other they are out of date
    packed: bytes


def _key(layers: Sequence[str]) -> str:
    """PostgreSQL cannot index the names of some hundred annotators."""
    return sha256(dump(layers).encode()).hexdigest()[:32]


def read(db: Db, project_id: int, layers: Sequence[str]) -> dict[int, Kept]:
    """By the number of their stretch of blocks."""
    query = select(_own.stretch, _own.basis, _own.packed)
    rows = db.execute(query.where(_own.project_id == project_id, _own.layers == _key(layers)))
    return {stretch: Kept(basis, packed) for stretch, basis, packed in rows}


def offer(store: Store, project_id: int, layers: Sequence[str], new: Mapping[int, Kept]) -> None:
    """Store them if that can be done at once. Who asked for a score must not wait or fail for this.

    The workspace may be locked, full or read-only; the project may be gone; another process may be storing the same.
    """
    key = _key(layers)
    with suppress(StoreError, IntegrityError), store.write_if_free() as db:
        db.execute(delete(tallies).where(_own.project_id == project_id, _own.layers == key, _own.stretch.in_(new)))
        insert_rows(db, tallies, [(project_id, key, stretch, *kept) for stretch, kept in new.items()])
