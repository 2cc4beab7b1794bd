"""Proving that another connection reads a SQLite file, by the marks that SQLite's own locking leaves.

They are left however briefly it is connected, and even if it has every page in its cache.
"""

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path

from statewitness_sandbox.backend.databases.sqlite.journal import RESETTING

_EMPTY_JOURNAL = b"statewitness".ljust(512)
_WAL_INDEX_HEADER = 120
"""Its size in bytes, up to the end of the read marks."""


class ReadProof:
    def __init__(self, connection: sqlite3.Connection, path: Path, closing: ExitStack) -> None:
        """`closing` must outlast the connection: closing any handle of a file drops this process's locks."""
        self._connection = connection
        self._path = path
        self._closing = closing

    def is_read_by(self, send_reads: Callable[[], None]) -> bool:
        self._connection.execute("SELECT 1 FROM _journal").fetchall()  # notices a change of mode
        (mode,) = self._connection.execute("PRAGMA journal_mode").fetchone()
        return self._moves_read_mark(send_reads) if mode == "wal" else self._recovers_journal(send_reads)

    def _moves_read_mark(self, send_reads: Callable[[], None]) -> bool:
        """The first reader after a commit notes that commit in the index of the log."""
        self._connection.executescript(
            f"BEGIN IMMEDIATE; INSERT INTO {RESETTING} VALUES (1); DELETE FROM {RESETTING}; COMMIT"
        )
        index = self._closing.enter_context(FileIO(f"{self._path}-shm"))
        before = index.read(_WAL_INDEX_HEADER)
        send_reads()
        index.seek(0)
        return index.read(_WAL_INDEX_HEADER) != before

    def _recovers_journal(self, send_reads: Callable[[], None]) -> bool:
        """Any reader first clears away a rollback journal that has no writer. This one restores nothing."""
        journal = Path(f"{self._path}-journal")
        self._connection.execute("BEGIN EXCLUSIVE")
        try:
            journal.write_bytes(_EMPTY_JOURNAL)
            journal.chmod(self._path.stat().st_mode & 0o777)
        finally:
            self._connection.execute("ROLLBACK")
        if not journal.exists():
            return self._recovers_journal(send_reads)  # it was read before its time
        try:
            send_reads()
            with suppress(FileNotFoundError):
                return journal.read_bytes() != _EMPTY_JOURNAL
            return True
        finally:
            self._connection.execute("SELECT 1 FROM _journal").fetchall()
