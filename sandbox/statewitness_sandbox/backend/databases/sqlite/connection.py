"""Our connection to a clone that is a SQLite file."""

import random
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from statewitness_sandbox.backend.databases import statements
from statewitness_sandbox.backend.databases.connection import SCHEMA_CHANGED, Connection, Images
from statewitness_sandbox.backend.databases.layout import Image, Relation
from statewitness_sandbox.backend.databases.sqlite.catalog import Catalog, locator
from statewitness_sandbox.backend.databases.sqlite.journal import COLLISIONS, RESETTING
from statewitness_sandbox.backend.databases.sqlite.read_proof import ReadProof
from statewitness_sandbox.backend.databases.statements import listed
from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sqlite.journal_entries import Entry

BUSY_SECONDS = 5.0
_Unjournaled = dict[str, tuple[list[Image], list[Image]]]
"""For each such table, the snapshot's rows that are gone, and the new ones."""


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path.as_uri(), BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.executescript(
        "PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; PRAGMA wal_autocheckpoint = 0"
    )
    return connection


class SqliteConnection(Connection):
    error = sqlite3.Error

    def __init__(self, path: Path, url: str, snapshot: Path, catalog: Catalog) -> None:
        self.url = url
        self.path = path
        """Its folder holds nothing else, so a container can mount that."""
        self._catalog = catalog
        self._widths = [len(relation.columns) + 2 for relation in catalog.relations]
        self._files = ExitStack()
        self._db = connect(path)
        self._db.execute("ATTACH ? AS snapshot", (f"{snapshot.as_uri()}?immutable=1",))
        self._proof = ReadProof(self._db, path, self._files)
        self._version = self._schema_version()
        self._read = 0

    def close(self) -> None:
        with self._files:
            self._db.close()

    def new_entries(self) -> list[Entry]:
        entries = self._run("SELECT * FROM main._journal WHERE rowid > $1", [self._read])
        if self._schema_version() != self._version:
            raise SandboxError(SCHEMA_CHANGED)
        self._read += len(entries)
        return [entry[: self._widths[entry[0]]] for entry in entries]

    def select(self, relation: Relation, stored: Mapping[str, Any]) -> list[Image]:
        condition, values = statements.where(stored)
        try:
            return self._run(f"{_select(relation)} {condition} ORDER BY {listed(locator(relation))}", values)
        except (OverflowError, UnicodeError):  # no row can hold it
            return []

    def newest(self, relation: Relation, count: int) -> list[Image]:
        order = ", ".join(f"{quote(name)} DESC" for name in locator(relation))
        return self._run(f"{_select(relation)} ORDER BY {order} LIMIT $1", [count])

    def has_duplicates(self, relation: Relation, columns: Sequence[str]) -> bool:
        return bool(self._run(statements.duplicates(relation.sql, columns)))

    @contextmanager
    def transaction(self, keep: bool) -> Iterator[None]:
        if not self._begin(BUSY_SECONDS):
            raise SandboxError(
                "The application has left a transaction open, so its database cannot be reset."
            )
        read = self._read
        try:
            yield
            if keep:
                for statement in ("DELETE FROM _journal", f"DELETE FROM {COLLISIONS}", "COMMIT"):
                    self._run(statement)
                read = 0
        finally:
            self._read = read
            self._db.rollback()

    def end_stale_reads(self) -> None:
        if self._run("PRAGMA main.wal_checkpoint(RESTART)")[0][0]:
            raise SandboxError(
                "The application has left a transaction open, which still sees the last trial."
            )

    def replace(self, removed: Images, added: Images) -> None:
        self._run(f"INSERT INTO {RESETTING} VALUES (1)")
        for number in {*removed, *added}:
            self._swap(self._catalog.relations[number], removed.get(number, ()), added.get(number, ()))
        self._run(f"DELETE FROM {RESETTING}")

    def unjournaled(self) -> _Unjournaled:
        state = {}
        for relation in self._catalog.unjournaled:
            if not self._is_unchanged_search_index(relation):
                now, then = _select(relation), _select(relation, "snapshot")
                state[relation.name] = (self._run(f"{then} EXCEPT {now}"), self._run(f"{now} EXCEPT {then}"))
        return state

    def restore_unjournaled(self, state: _Unjournaled | None) -> None:
        current = self.unjournaled()
        for relation in self._catalog.unjournaled:
            gone, new = current.get(relation.name, ((), ()))
            self._swap(relation, new, gone)
            self._swap(relation, *(state or {}).get(relation.name, ((), ())))

    def advance_sequences(self, added: Images) -> None:
        """SQLite does so by itself."""

    def write(
        self, relation: Relation, stored: Mapping[str, Any], key: Mapping[str, Any] | None, seed: float
    ) -> None:
        draws = random.Random(seed)
        self._db.create_function("random", 0, lambda: draws.getrandbits(64) - 2**63)
        self._db.create_function("randomblob", 1, draws.randbytes)
        sql, values = (
            statements.update(relation.sql, stored, key) if key else statements.insert(relation.sql, stored)
        )
        # Foreign keys are off, since they would cascade in a reset, and cannot be put on in a transaction.
        for image in self._run(f"{sql} RETURNING {listed(relation.columns)}", values):
            row = dict(zip(relation.columns, image, strict=True))
            for link in relation.links:
                wanted = dict(zip(link.parent_columns, map(row.get, link.columns), strict=True))
                parent = next(each for each in self._catalog.relations if each.name == link.parent)
                is_written = key is None or not stored.keys().isdisjoint(link.columns)
                if is_written and None not in wanted.values() and not self.select(parent, wanted):
                    raise sqlite3.IntegrityError(f"it refers to a row of {link.parent} that does not exist")
        self._run("SAVEPOINT flush")  # a search index writes its storage only at such a point

    def wait_until_idle(self, seconds: float) -> bool:
        is_idle = self._begin(seconds)
        self._db.rollback()
        return is_idle

    def is_read_by(self, send_reads: Callable[[], None]) -> bool:
        return self._proof.is_read_by(send_reads)

    def _run(self, sql: str, values: Sequence[Any] = ()) -> list[Image]:
        return self._db.execute(sql, {str(place + 1): value for place, value in enumerate(values)}).fetchall()

    def _begin(self, seconds: float) -> bool:
        self._run(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
        try:
            self._run("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        finally:
            self._run(f"PRAGMA busy_timeout = {int(BUSY_SECONDS * 1000)}")
        return self._db.in_transaction

    def _schema_version(self) -> object:
        """With the file's identity, since an application may put a new file in its place."""
        return self._run("PRAGMA main.schema_version"), self.path.exists() and self.path.stat().st_ino

    def _swap(self, relation: Relation, removed: Sequence[Image], added: Sequence[Image]) -> None:
        table, places = (
            f"main.{relation.sql}",
            {name: relation.columns.index(name) for name in locator(relation)},
        )
        for image in removed:
            condition, values = statements.where({name: image[place] for name, place in places.items()})
            self._run(f"DELETE FROM {table} {condition}", values)
        writable = relation.writable
        for image in added:
            self._run(*statements.insert(table, {name: image[place] for place, name in writable.items()}))

    def _is_unchanged_search_index(self, relation: Relation) -> bool:
        """FTS5 counts its writes in one record, which saves comparing all its storage."""
        table = relation.name.rpartition("_")[0]
        if not any(each.name == f"{table}_idx" for each in self._catalog.unjournaled):
            return False
        query = f"{quote(f'{table}_data')} WHERE id IN (1, 10)"
        return self._run(f"SELECT * FROM main.{query}") == self._run(f"SELECT * FROM snapshot.{query}")


def _select(relation: Relation, database: str = "main") -> str:
    return f"SELECT {listed(relation.columns)} FROM {database}.{relation.sql}"
