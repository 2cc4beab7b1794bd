"""Private in-memory databases, and their reuse.

A trial runs inside one savepoint, in which a commit only moves an inner one. Rolling back restores the
starting database, so the next trial reuses the connection and its prepared statements. That takes a third
off a τ retail trial.
"""

import sqlite3
import threading
import weakref
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, tzinfo
from functools import partial
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import registry

from statewitness_sandbox.contracts.schema import Table, quote
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.sqlite.authorizer import Authorizer
from statewitness_sandbox.sqlite.clock import Clock
from statewitness_sandbox.sqlite.dialect import DomainDialect

_MAX_IDLE = 8
_MAX_IDLE_BYTES = 2**24
"""Of databases that hold another image than the latest. Each also keeps its image alive."""


class Database(sqlite3.Connection):
    clock: Clock
    authorizer: Authorizer
    """Only a database from the pool has one."""
    _depth = 0

    def begin_temporary(self) -> None:
        """Whatever is committed from here on lasts only until `undo_temporary`."""
        self.execute("SAVEPOINT attempt")
        self.execute("SAVEPOINT work")
        self._depth += 1

    def undo_temporary(self) -> None:
        self._depth -= 1
        self.execute("ROLLBACK TO attempt")
        self.execute("RELEASE attempt")

    @contextmanager
    def temporary(self) -> Iterator[None]:
        self.begin_temporary()
        try:
            yield
        finally:
            self.undo_temporary()

    def commit(self) -> None:
        if not self._depth:
            return super().commit()
        self.execute("RELEASE work")
        self.execute("SAVEPOINT work")
        return None

    def rollback(self) -> None:
        if not self._depth:
            return super().rollback()
        self.execute("ROLLBACK TO work")
        return None


def connect(image: bytes | None = None, now: datetime = datetime.min) -> Database:
    """A copy of the image, or an empty database. A trial's calls may come from any thread, one at a time."""
    if sqlite3.sqlite_version_info < (3, 36) or not hasattr(Database, "deserialize"):
        raise BadInput(
            f"statewitness needs a Python that was built with SQLite 3.36 or later, and this one runs "
            f"{sqlite3.sqlite_version}. Use a newer build, such as one from uv or conda-forge."
        )
    connection = sqlite3.connect(":memory:", check_same_thread=False, factory=Database, cached_statements=512)
    # Without recursive triggers, a row that INSERT OR REPLACE removes would miss the journal.
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA recursive_triggers = ON")
    connection.clock = Clock(now)
    connection.clock.install(connection)
    connection.create_function("next_in_sequence", 4, partial(_next_in_sequence, weakref.proxy(connection)))
    if image:
        connection.deserialize(image)
    return connection


def _next_in_sequence(connection: Any, table: str, column: str, start: int, step: int) -> int:
    """Worked out from the rows, so that it is undone with them. Tables that share one count separately."""
    following = f"max({quote(column)}) + :step" if column else ":start + max(rowid) * :step"
    query = f"SELECT max(:start, coalesce({following}, :start)) FROM {quote(table)}"
    return int(connection.execute(query, {"start": start, "step": step}).fetchone()[0])


def defer_foreign_keys(connection: sqlite3.Connection) -> None:
    """Let starting rows be written in any order, until the next commit."""
    connection.execute("BEGIN")
    connection.execute("PRAGMA defer_foreign_keys = ON")


def find_rows(
    connection: sqlite3.Connection, table: Table, stored: Mapping[str, object]
) -> list[tuple[Any, ...]]:
    """The stored rows whose columns hold these stored values."""
    where = " AND ".join(f"{quote(name)} IS ?" for name in stored) or "1"
    query = f"SELECT * FROM {quote(table.name)} WHERE {where}"
    return connection.execute(query, tuple(stored.values())).fetchall()


def raw(connection: sa.Connection) -> Database:
    database = connection.connection.driver_connection
    assert isinstance(database, Database)
    return database


class DatabasePool:
    """One domain's databases. They share an engine, so that statements compile once."""

    def __init__(self, metadata: sa.MetaData, zone: tzinfo | None) -> None:
        registry.register("sqlite.statewitness", DomainDialect.__module__, DomainDialect.__name__)
        self.engine = sa.create_engine(
            "sqlite+statewitness://", creator=lambda: connect(), poolclass=sa.NullPool, zone=zone
        )
        self._tables = list(metadata.tables)
        keys = (key for table in metadata.tables.values() for key in table.foreign_key_constraints)
        # A deferred constraint is checked only by a real commit.
        self.is_reusable = not any(key.initially for key in keys)
        self._idle: deque[tuple[bytes, sa.Connection]] = deque()
        self._lock = threading.Lock()

    @contextmanager
    def open(self, image: bytes) -> Iterator[sa.Connection]:
        """A connection to a database that holds exactly this image."""
        connection = self._take_idle(image) if self.is_reusable else None
        if connection is None:
            connection = self.engine.connect()
            database = raw(connection)
            database.deserialize(image)
            database.authorizer = Authorizer(self._tables)
            database.set_authorizer(database.authorizer.check)
        if not self.is_reusable:
            with connection:
                yield connection
            return
        raw(connection).begin_temporary()
        try:
            yield connection
        finally:
            self._release(image, connection)

    def _take_idle(self, image: bytes) -> sa.Connection | None:
        with self._lock:
            for index, (held, connection) in enumerate(self._idle):
                if held is image:
                    del self._idle[index]
                    return connection
        return None

    def _release(self, image: bytes, connection: sa.Connection) -> None:
        try:
            raw(connection).undo_temporary()
        except (sqlite3.Error, sa.exc.SQLAlchemyError):  # a tool ended the transaction in SQL of its own
            connection.invalidate()
            return
        with self._lock:
            self._idle.appendleft((image, connection))
            if len(self._idle) > _MAX_IDLE:
                self._idle.pop()[1].close()
            others = [each for each in self._idle if each[0] is not image]
            while sum(len(held) for held, _ in others) > _MAX_IDLE_BYTES:
                self._idle.remove(oldest := others.pop())
                oldest[1].close()
