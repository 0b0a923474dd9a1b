"""Bring records that lie anywhere in a stream together, on the disk rather than in memory."""

import tempfile
from array import array
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import IO


class Spool:
    """Add all records, and then read them. Only each group's key is held, so that should be small."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._numbers: dict[Hashable, int] = {}
        self._groups, self._ends = array("q"), array("q", [0])

    def add(self, group: Hashable, record: bytes) -> int:
        """Returns the record's number."""
        self._groups.append(self._numbers.setdefault(group, len(self._numbers)))
        self._ends.append(self._ends[-1] + self._file.write(record))
        return len(self._groups) - 1

    def record(self, number: int) -> bytes:
        return self._file.read(self._ends[number + 1] - self._file.seek(self._ends[number]))

    def groups(self, *, sort: bool = False) -> Iterator[Iterator[bytes]]:
        """Each group's records, as they were added. The groups come as they were first met, or sorted by key."""
        groups = self._groups
        if sort:
            ranks = {self._numbers[key]: rank for rank, key in enumerate(sorted(self._numbers))}  # type: ignore[type-var]
            groups = array("q", map(ranks.__getitem__, groups))
        self._numbers = {}
        for _, numbers in groupby(array("q", sorted(range(len(groups)), key=groups.__getitem__)), groups.__getitem__):
            yield map(self.record, numbers)


@contextmanager
def spooled() -> Iterator[Spool]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)
