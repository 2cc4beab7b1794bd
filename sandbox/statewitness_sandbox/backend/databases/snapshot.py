"""A snapshot of either kind of database: cloning it, reading it, and trying writes on it."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

from statewitness_sandbox.backend.databases.clone import JournaledClone, changes_in
from statewitness_sandbox.backend.databases.connection import Connection
from statewitness_sandbox.backend.databases.difference import Difference, GivenChange, counted, steps
from statewitness_sandbox.backend.databases.layout import Image
from statewitness_sandbox.backend.databases.schema import Schema
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class Copy:
    """The copy of a template, with its journal installed."""

    url: str
    """For making clones elsewhere, as in a container. A connection to it holds up `clone` in PostgreSQL."""
    schema: Schema
    fingerprint: str
    unwatched: Sequence[str]
    """The tables whose changes no trigger can record, such as search indexes and materialised views."""
    clone: Callable[[], AbstractContextManager[Connection]]
    connect: Callable[[str], AbstractContextManager[Connection]]
    """To a clone that was made elsewhere, by its URL."""
    is_file: bool = False


class DatabaseSnapshot:
    def __init__(self, copy: Copy, own: Connection) -> None:
        """`own` is a clone for reading and trying writes, in which nothing is ever committed."""
        self.copy = copy
        self.schema = copy.schema
        self._own = own
        self._lock = threading.Lock()

    @property
    def tables(self) -> Mapping[str, Table]:
        return self.schema.tables

    @property
    def fingerprint(self) -> str:
        return self.copy.fingerprint

    @contextmanager
    def clone(self, made_at: str | None = None) -> Iterator[JournaledClone]:
        """A new clone; or the one at that URL, which the caller made from `copy.url` and will remove."""
        with self.copy.connect(made_at) if made_at else self.copy.clone() as connection:
            yield JournaledClone(connection, self.schema)

    def find(self, table: str, cells: Row, given: Difference) -> list[Image]:
        with self._lock, self._own.reporting("reading the starting rows"):
            return self.schema.find(self._own, table, cells, given)

    def newest(self, table: str, count: int, given: Difference) -> list[Image]:
        with self._lock, self._own.reporting("reading the starting rows"):
            rows = self._own.newest(self.schema.relations[table], count + len(given.rows))
        return given.overlay(self.schema.numbers[table], reversed(rows))[::-1][:count]

    def has_duplicates(self, table: str, columns: Sequence[str]) -> bool:
        with self._lock, self._own.reporting(f"checking the key of {table}"):
            return self._own.has_duplicates(self.schema.relations[table], columns)

    def try_write(
        self,
        table: str,
        stored: Mapping[str, Any],
        key: Mapping[str, Any] | None,
        given: Difference,
        seed: float,
    ) -> list[GivenChange]:
        """What an insert, or an update by key, would change after the given difference."""
        own, relations = self._own, self.schema.relations
        with self._lock, own.reporting("making the starting rows"), own.transaction(keep=False):
            own.replace(*steps({}, given.rows))
            own.restore_unjournaled(given.unjournaled)
            own.new_entries()
            try:
                own.write(relations[table], stored, key, seed)
            except (own.error, OverflowError, UnicodeError) as error:
                reason = " ".join(str(error).partition("\nCONTEXT")[0].split()).rstrip(".")
                raise BadInput(f"the row does not fit in {table}: {reason}.") from None
            entries = own.new_entries()
            so_far = Difference(counted(given.rows, entries), own.unjournaled())
            changes = changes_in(
                entries, self.schema, lambda t, values: own.select(relations[t.name], values)
            )
            return [GivenChange(**dict(change), so_far=so_far) for change in changes]
