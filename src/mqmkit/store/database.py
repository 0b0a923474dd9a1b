"""Open a workspace's database, and give out transactions."""

import sqlite3
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Table, create_engine, event
from sqlalchemy.exc import DatabaseError, DataError, IntegrityError, ProgrammingError

from mqmkit.core.errors import InputError, MqmkitError
from mqmkit.core.folders import data_folder
from mqmkit.store.schema import bring_up_to_date, is_current

Db = Connection  # what services pass to the store's functions, and use for nothing else

_REMEDIES = {
    "locked": "another program holds it; close that one and try again",
    "full": "free some disk space and try again; what was stored is safe",
    "readonly": "make it and its folder writable, or name another with --db",
    "unable to open": "make it and its folder writable, or name another with --db",
    "not a database": "name another file with --db",
}


def default_location() -> Path:
    return data_folder() / "mqmkit.db"


class Store:
    """One workspace. Safe to share between threads."""

    def __init__(self, location: str | Path | None = None, *, durable: bool = True, patience: float = 30) -> None:
        """`patience` is the seconds to wait for another process's write."""
        if "://" in str(location):
            raise InputError("--db takes the path of a SQLite file")
        self.path = Path(location or default_location()).expanduser()
        self.location = str(self.path)
        self._durable = durable
        self._turn = threading.Lock()  # SQLite's own waiting polls, and lets latecomers overtake
        _create_privately(self.path)
        url = URL.create("sqlite", database=str(self.path))
        self._engine = create_engine(url, connect_args={"timeout": patience}, max_overflow=-1)
        event.listen(self._engine, "connect", self._prepare_connection)
        try:
            with self.read() as db:
                current = is_current(db, self.location)
            if not current:
                self._install()
        except BaseException:
            self.close()
            raise

    def _prepare_connection(self, connection: sqlite3.Connection, record: object) -> None:
        connection.isolation_level = None  # the driver would begin transactions late, and never for a read
        synchronous = "FULL" if self._durable else "OFF"
        connection.executescript(f"PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON; PRAGMA synchronous={synchronous}")

    def _install(self) -> None:
        # Large pages keep a paragraph and its translation on one. Neither setting can change inside a transaction.
        with self._transaction("PRAGMA page_size=16384") as db:
            db.exec_driver_sql("PRAGMA journal_mode=WAL")
        with self.write() as db:
            bring_up_to_date(db, self.location)

    def read(self) -> AbstractContextManager[Db]:
        """A consistent view, which no writer waits for."""
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Db]:
        """All or nothing. Keep it short, and never open one inside another: other writers wait."""
        return self._transaction("BEGIN IMMEDIATE", self._turn)

    @contextmanager
    def _transaction(self, begin: str, turn: AbstractContextManager[object] | None = None) -> Iterator[Db]:
        try:
            with turn or nullcontext(), self._engine.begin() as db:
                db.exec_driver_sql(begin)
                yield db
        except (IntegrityError, ProgrammingError, DataError):
            raise
        except DatabaseError as error:
            cause = str(error.orig)
            remedy = next((f"; {remedy}" for sign, remedy in _REMEDIES.items() if sign in cause), "")
            kind = InputError if "not a database" in cause else MqmkitError
            raise kind(f"{self.location}: {cause}{remedy}") from error

    def close(self) -> None:
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _create_privately(path: Path) -> None:
    """SQLite gives its journal files the database's own permissions."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; --db takes the path of a file")
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)


@contextmanager
def temporary_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory(prefix="mqmkit-") as folder, Store(Path(folder, "t.db"), durable=False) as store:
        yield store


def insert_rows(db: Db, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert tuples in the order of the table's columns: several times faster than Core's dictionaries."""
    if rows:
        slots = ", ".join(["?" if db.dialect.paramstyle == "qmark" else "%s"] * len(table.columns))
        names = ", ".join(f'"{column.name}"' for column in table.columns)
        db.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({slots})", list(rows))
