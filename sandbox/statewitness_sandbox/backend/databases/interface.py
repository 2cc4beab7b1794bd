"""What a world needs of a database. One conformance suite tests PostgreSQL and SQLite."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from statewitness_sandbox.contracts.change import Change, Key, Row
from statewitness_sandbox.contracts.schema import Table


class Clone(Protocol):
    """A copy that one application runs on. Its methods raise `SandboxError`."""

    @property
    def url(self) -> str:
        """For the application's `DATABASE_URL`."""

    def is_read_by(self, send_reads: Callable[[], None]) -> bool:
        """Whether another process reads this clone while `send_reads` runs. It may be called repeatedly."""

    def take(self) -> list[Change]:
        """The changes committed since the last call, oldest first, however late their transactions began."""

    def lineage(self, table: str, cells: Row) -> list[tuple[str, Key]]:
        """The rows that now hold these cells, and all that they belong to."""

    def wait_until_idle(self, seconds: float) -> bool:
        """False if a transaction that has written is still open after that long."""

    def reset(self, given: Sequence[Change] = ()) -> None:
        """Put back the snapshot's rows and sequences, then make these changes. The journal is left empty."""


class Snapshot(Protocol):
    """Our own copy of the user's template, taken once. Safe to use from many threads."""

    @property
    def tables(self) -> Mapping[str, Table]: ...

    @property
    def fingerprint(self) -> str:
        """It changes with any row."""

    def clone(self) -> AbstractContextManager[Clone]: ...
