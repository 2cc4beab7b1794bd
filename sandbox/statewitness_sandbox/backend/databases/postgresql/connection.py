"""Our connection to a clone that is a PostgreSQL database."""

import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import psycopg

from statewitness_sandbox.backend.databases import statements
from statewitness_sandbox.backend.databases.connection import SCHEMA_CHANGED, Connection, Images
from statewitness_sandbox.backend.databases.layout import Image, Relation
from statewitness_sandbox.backend.databases.postgresql import journal, replacing
from statewitness_sandbox.backend.databases.postgresql.catalog import Catalog, image, only
from statewitness_sandbox.backend.databases.postgresql.server import Session
from statewitness_sandbox.backend.databases.postgresql.types import TEXT_SETTINGS
from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.errors import SandboxError
from statewitness_sandbox.sqlite.journal_entries import Entry

GRACE_SECONDS = 0.5
"""How long a reset waits for an open transaction, before it ends that connection."""
_SETTINGS = TEXT_SETTINGS | {
    "synchronous_commit": "off",
    "jit": "off",
    "row_security": "off",  # a policy that would hide rows from us is then an error
    "statement_timeout": "0",
    "lock_timeout": "5s",
    "idle_in_transaction_session_timeout": "0",
    "idle_session_timeout": "0",
    "default_transaction_isolation": "read committed",
}
_OTHERS = (
    "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid() "
    "AND backend_type = 'client backend'"
)
_HAS_WRITTEN = "backend_xid IS NOT NULL"
_LOCKS_A_TABLE = "pid IN (SELECT pid FROM pg_locks WHERE relation = ANY($1::oid[]))"
_VIEWS = (
    "SELECT oid::regclass::text FROM pg_class WHERE relkind = 'm' AND relispopulated "
    "AND pg_has_role(relowner, 'USAGE') ORDER BY oid"
)
_Sequences = list[tuple[str, int, bool]]
"""Each one's name, its last value, and whether that has been used."""


def configure(session: Session) -> None:
    session.execute(
        "SELECT set_config(name, value, false) FROM unnest($1::text[], $2::text[]) s (name, value) "
        "WHERE current_setting(name, true) IS NOT NULL",
        (list(_SETTINGS), list(_SETTINGS.values())),
    )


def read_sequences(session: Session, catalog: Catalog) -> _Sequences:
    reads = (f"SELECT {n}, last_value, is_called FROM {name}" for n, name in enumerate(catalog.sequences))
    rows = session.execute(" UNION ALL ".join(reads)) if catalog.sequences else ()
    return [(catalog.sequences[number], value, is_called) for number, value, is_called in sorted(rows)]


class PostgresConnection(Connection):
    error = psycopg.Error

    def __init__(self, session: Session, url: str, catalog: Catalog, sequences: _Sequences) -> None:
        self.url = url
        self._session = session
        self._catalog = catalog
        self._sequences = sequences
        configure(session)
        names = [name for tables in catalog.storage.values() for name in tables]
        names += [relation.sql for relation in catalog.relations if relation.is_partitioned]
        self._oids = self._one("SELECT $1::text[]::regclass[]::oid[]::text", names)
        self._version = self._schema_version()
        self._commits_seen = ""
        self._views = {name: self._view_version(name) for (name,) in session.execute(_VIEWS).fetchall()}
        self._in_transaction = False
        try:
            with session.transaction(force_rollback=True):
                session.execute("SET LOCAL session_replication_role = replica")
            self._as_replica = True
        except psycopg.errors.InsufficientPrivilege:
            self._as_replica = False

    def new_entries(self) -> list[Entry]:
        if self._in_transaction:
            return journal.drain(self._session)
        # It differs whenever any transaction on the server has ended.
        if (commits := self._one("SELECT pg_current_snapshot()::text")) == self._commits_seen:
            return []
        self._require_same_schema()
        entries, self._commits_seen = journal.drain(self._session), commits
        return entries

    def select(self, relation: Relation, stored: Mapping[str, Any]) -> list[Image]:
        condition, values = statements.where(stored)
        order = f"ORDER BY {statements.listed(relation.identity)}" if relation.identity else ""
        try:
            if not self._in_transaction:
                return self._images(relation, f"{condition} {order}", values)
            with self._session.transaction():
                return self._images(relation, f"{condition} {order}", values)
        except (psycopg.DataError, UnicodeError):  # no row can hold it
            return []

    def newest(self, relation: Relation, count: int) -> list[Image]:
        order = ", ".join(f"{quote(name)} DESC" for name in relation.identity or ("ctid",))
        return self._images(relation, f"ORDER BY {order} LIMIT $1", [count])

    def has_duplicates(self, relation: Relation, columns: Sequence[str]) -> bool:
        return bool(self._session.execute(statements.duplicates(only(relation), columns)).fetchall())

    @contextmanager
    def transaction(self, keep: bool) -> Iterator[None]:
        if keep:
            self._end_transactions(_HAS_WRITTEN)
        version, self._in_transaction = self._version, True
        try:
            with self._session.transaction(force_rollback=not keep):
                self._session.execute(f"LOCK {journal.JOURNAL} IN EXCLUSIVE MODE")
                if keep:
                    self._require_same_schema()
                yield
                if keep:
                    version = self._version
        finally:
            self._version, self._in_transaction = version, False

    def end_stale_reads(self) -> None:
        self._end_transactions("backend_xmin IS NOT NULL")

    def replace(self, removed: Images, added: Images) -> None:
        if not (removed or added):
            return
        session = self._session
        pairs = replacing.suspensions(session, self._catalog, removed, added, self._as_replica)
        if any("DROP CONSTRAINT" in suspend for suspend, _ in pairs):
            self._end_transactions(_LOCKS_A_TABLE, self._oids)
        before = ["SET CONSTRAINTS ALL IMMEDIATE", *(suspend for suspend, _ in pairs)]
        after = [resume for _, resume in pairs]
        if self._as_replica:
            before.append("SET LOCAL session_replication_role = replica")
            after.append("SET LOCAL session_replication_role = origin")
        session.execute("; ".join(before), prepare=False)
        session.execute(*replacing.swap(self._catalog.relations, removed, added), prepare=False)
        session.execute("; ".join(after), prepare=False)
        if pairs:
            self._version = self._schema_version()

    def unjournaled(self) -> _Sequences:
        return read_sequences(self._session, self._catalog)

    def restore_unjournaled(self, state: _Sequences | None) -> None:
        if sequences := state or self._sequences:
            self._session.execute(
                "SELECT count(setval(name::regclass, value, is_called)) "
                "FROM unnest($1::text[], $2::int8[], $3::bool[]) s (name, value, is_called)",
                [list(column) for column in zip(*sequences, strict=True)],
            )
        for name, version in self._views.items():
            if self._view_version(name) != version:  # it holds an earlier trial's rows
                self._session.execute(f"REFRESH MATERIALIZED VIEW {name}")
                self._views[name] = self._view_version(name)

    def advance_sequences(self, added: Images) -> None:
        for (number, place), name in self._catalog.serials.items():
            if used := [int(row[place]) for row in added.get(number, ()) if row[place] is not None]:
                self._session.execute(
                    f"SELECT setval($1::regclass, $2) FROM {name}, pg_sequence WHERE seqrelid = $1::regclass "
                    "AND seqincrement > 0 AND $2::int8 BETWEEN last_value AND seqmax",
                    (name, max(used)),
                )

    def write(
        self, relation: Relation, stored: Mapping[str, Any], key: Mapping[str, Any] | None, seed: float
    ) -> None:
        self._session.execute("SELECT setseed($1)", (seed,))
        if key:
            self._session.execute(*statements.update(only(relation), stored, key))
        else:
            self._session.execute(*statements.insert(relation.sql, stored, "OVERRIDING SYSTEM VALUE"))
        self._session.execute("SET CONSTRAINTS ALL IMMEDIATE")
        number = self._catalog.relations.index(relation)
        self.advance_sequences({number: [tuple(map(stored.get, relation.columns))]})

    def wait_until_idle(self, seconds: float) -> bool:
        return self._wait_for_none(seconds, _HAS_WRITTEN)

    def is_read_by(self, send_reads: Callable[[], None]) -> bool:
        """We lock every table, and let go as soon as another connection is seen waiting for one."""
        locked, sent = threading.Event(), threading.Event()

        def watch() -> bool:
            try:
                with self._session.transaction(force_rollback=True):
                    tables = ", ".join(relation.sql for relation in self._catalog.relations)
                    self._session.execute(f"SET LOCAL lock_timeout = '1500ms'; LOCK {tables}")
                    locked.set()
                    while not self._others(_LOCKS_A_TABLE, self._oids):
                        if sent.wait(0.002):
                            return False
                    return True
            except psycopg.errors.DeadlockDetected:  # with a reader
                return True
            except psycopg.errors.LockNotAvailable:  # a reader may be keeping its transaction open
                return bool(self._others(_LOCKS_A_TABLE, self._oids))
            finally:
                locked.set()

        with ThreadPoolExecutor(1) as pool:
            watching = pool.submit(watch)
            try:
                locked.wait()
                send_reads()
            finally:
                sent.set()
            return watching.result()

    def _one(self, query: str, *values: Any) -> Any:
        return self._session.execute(query, values, prepare=True).fetchall()[0][0]

    def _images(self, relation: Relation, clauses: str, values: Sequence[Any]) -> list[Image]:
        query = f"SELECT {image(relation, 't')} AS _image FROM {only(relation)} t {clauses}"
        return [tuple(row) for (row,) in self._session.execute(query, values)]

    def _view_version(self, name: str) -> Any:
        """It differs after any refresh that changed a row of the materialised view."""
        query = f"SELECT count(*), sum(xmin::text::int8) FROM {name}"
        return self._session.execute(query).fetchall()

    def _schema_version(self) -> Any:
        return self._one(journal.SCHEMA_VERSION, self._oids)

    def _require_same_schema(self) -> None:
        if self._schema_version() != self._version:
            raise SandboxError(SCHEMA_CHANGED)

    def _others(self, condition: str, *values: Any) -> list[int]:
        self._one("SELECT pg_stat_clear_snapshot()")
        return list(self._one(f"SELECT ARRAY(SELECT pid {_OTHERS} AND {condition})", *values))

    def _wait_for_none(self, seconds: float, condition: str, *values: Any) -> bool:
        deadline = time.monotonic() + seconds
        while self._others(condition, *values):
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.002)
        return True

    def _end_transactions(self, condition: str, *values: Any) -> None:
        """Those open now get a moment to finish. PostgreSQL can end one only with its connection."""
        if pids := self._others(condition, *values):
            (now,) = self._session.execute("SELECT clock_timestamp()::text").fetchall()[0]
            same = "pid = ANY($1::int[]) AND xact_start <= $2::timestamptz"
            if not self._wait_for_none(GRACE_SECONDS, same, pids, now):
                self._one(f"SELECT count(pg_terminate_backend(pid)) {_OTHERS} AND {same}", pids, now)
                self._wait_for_none(5, same, pids, now)
