"""A real back end's starting rows: the snapshot, and a scenario's changes to it."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from statewitness_sandbox.backend.databases.difference import split
from statewitness_sandbox.backend.databases.layout import Image
from statewitness_sandbox.backend.databases.owners import owners_in
from statewitness_sandbox.backend.databases.snapshot import DatabaseSnapshot
from statewitness_sandbox.contracts.change import Breach, Change, Row, label
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.makers import Values
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.world import InitialState
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.sqlite.column_definitions import NEW_UUID


@dataclass(frozen=True, eq=False, kw_only=True)
class BackendState(InitialState):
    """Its reader, builder and owners work while the snapshot is open."""

    snapshot: DatabaseSnapshot
    given: tuple[Change, ...] = ()

    @contextmanager
    def reader(self) -> Iterator["BackendReader"]:
        yield BackendReader(self.snapshot, self.given)

    @contextmanager
    def builder(self, key: str) -> Iterator["BackendBuilder"]:
        yield BackendBuilder(self, key)


def background_state(
    domain: DomainContract,
    snapshot: DatabaseSnapshot,
    source: str,
    seed: int,
    now: datetime,
) -> BackendState:
    return BackendState(
        domain=domain,
        snapshot=snapshot,
        source=source,
        seed=seed,
        now=now,
        fingerprint=snapshot.fingerprint,
        owners=owners_in(domain, BackendReader(snapshot, ()).find),
    )


class BackendReader:
    """A table of the domain that is not in the database, such as a stub's, starts with no rows."""

    def __init__(self, snapshot: DatabaseSnapshot, given: Sequence[Change]) -> None:
        self._snapshot = snapshot
        self._given = split(given)[0]

    def find(self, table: str, where: Row) -> list[Row]:
        found = self._snapshot.tables.get(table)
        return list(map(found.row, self._snapshot.find(table, where, self._given))) if found else []

    def newest(self, table: str, count: int) -> list[Row]:
        found = self._snapshot.tables.get(table)
        return list(map(found.row, self._snapshot.newest(table, count, self._given))) if found else []

    def breaches_after(self, changes: Sequence[Change], now: datetime) -> list[Breach] | None:
        return []  # a back end declares no invariants


class BackendBuilder:
    """Each write is tried in a transaction that is rolled back, so builders never see each other's rows."""

    def __init__(self, background: BackendState, key: str) -> None:
        self._background = background
        self._snapshot = background.snapshot
        self._key = key
        self._random = random.Random(f"{background.seed}/{key}")
        self._given = list(background.given)

    @property
    def seeder(self) -> Any:
        return self

    def insert(self, table: str, values: Values) -> Values:
        """Add a row, and return it with its defaults and its key."""
        found = self._table(table, values)
        seeded = {
            each.name: str(UUID(int=self._random.getrandbits(128), version=4))
            for each in self._snapshot.schema.relations[table].attributes
            if each.name not in values and NEW_UUID.fullmatch((each.default or "").strip("()") + "()")
        }
        changes = self._write(found, seeded | values, None)
        new = next((each for each in changes if each.table == table and each.before is None), None)
        rows = self._snapshot.find(table, new.key, split(self._given)[0]) if new else []
        if not rows:
            raise BadInput(f"a trigger or rule of {table} kept the row from being added.")
        return _values(found, rows[-1])

    def update(self, table: str, key: Values, values: Values) -> Values:
        """Change the one row that holds the values of `key`, and return it as it now is."""
        found = self._table(table, key | values)
        if len(rows := self._images(found, key)) != 1:
            raise BadInput(f"{label(table, key)} must be one row, and there are {len(rows)}.")
        stored_key = found.key_of(dict(zip(found.columns, rows[0], strict=False)))
        if values:
            self._write(found, values, stored_key)
        if not (after := self.find(table, found.key_of(_values(found, rows[0]) | values))):
            raise BadInput(f"a trigger of {table} removed {label(table, key)} or changed its key.")
        return after[0]

    def find(self, table: str, values: Values) -> list[Values]:
        if table in self._background.domain.tables and table not in self._snapshot.tables:
            return []
        found = self._table(table, values)
        return [_values(found, row) for row in self._images(found, values)]

    def build(self) -> BackendState:
        background, given = self._background, tuple(self._given)
        if len(given) == len(background.given):
            return replace(background)
        return replace(
            background,
            given=given,
            # Not from the values, which may hold the real time.
            fingerprint=digest(background.fingerprint, self._key),
            owners=owners_in(background.domain, BackendReader(self._snapshot, given).find),
        )

    def _table(self, name: str, values: Values) -> Table:
        if not (table := self._snapshot.tables.get(name)):
            raise BadInput(unknown("table in the database", name, self._snapshot.tables))
        for column in values:
            if column not in table.columns:
                raise BadInput(unknown(f"column of {name}", column, table.columns))
        return table

    def _images(self, table: Table, values: Values) -> list[Image]:
        cells = {name: table.columns[name].cell(value) for name, value in _stored(table, values).items()}
        return self._snapshot.find(table.name, cells, split(self._given)[0])

    def _write(self, table: Table, values: Values, key: Values | None) -> Sequence[Change]:
        so_far = split(self._given)[0]
        changes = self._snapshot.try_write(
            table.name, _stored(table, values), key, so_far, self._random.random()
        )
        self._given += changes
        return changes


def _stored(table: Table, values: Values) -> Values:
    return {name: table.columns[name].stored(value) for name, value in values.items()}


def _values(table: Table, image: Image) -> Values:
    return {
        name: column.value(each) for (name, column), each in zip(table.columns.items(), image, strict=False)
    }
