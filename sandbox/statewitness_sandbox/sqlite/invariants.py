"""Rules that every state of the database obeys, whatever the tools do."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.sql import visitors

from statewitness_sandbox.contracts.change import Breach, Diff
from statewitness_sandbox.contracts.schema import Table, to_cell
from statewitness_sandbox.sqlite.statements import run

_MAX_REPORTED = 10
_MAX_KEYS = 500


class Invariant:
    """A rule, and a query for the rows that break it.

    The query's first column is the primary key of the table that the rule is about; any others are shown
    as evidence. It may use `bindparam("now")`. After a trial it is run only for the rows that changed and
    those that changed rows refer to, which takes two thirds off a τ retail trial. A change to any other
    table that it reads, or to one that it reads under an alias, runs it in full.
    """

    def __init__(self, rule: str, broken: sa.Select[*tuple[Any, ...]]) -> None:
        self.rule = rule
        self._broken = broken

    @cached_property
    def _key_column(self) -> sa.Column[Any]:
        (column,) = self._broken.selected_columns[0].base_columns
        assert isinstance(column, sa.Column)
        return column

    @cached_property
    def _sources(self) -> list[object]:
        """Every part of the query, with each column replaced by its table or alias."""
        return [
            part.table if isinstance(part, sa.ColumnClause) else part
            for part in visitors.iterate(self._broken)
        ]

    @cached_property
    def _reads(self) -> set[str]:
        return {each.name for each in self._sources if isinstance(each, sa.Table)} | self._aliased

    @cached_property
    def _aliased(self) -> set[str]:
        """Tables whose rows it may compare with each other, so that a change to one row can break another."""
        aliases = (each for each in self._sources if isinstance(each, sa.Alias))
        return {alias.element.name for alias in aliases if isinstance(alias.element, sa.Table)}

    @cached_property
    def _narrowed(self) -> sa.Select[*tuple[Any, ...]]:
        keys = sa.func.json_each(sa.bindparam("keys", type_=sa.JSON)).table_valued("value")
        return self._broken.where(self._broken.selected_columns[0].in_(sa.select(keys.c.value)))

    def breaches(
        self,
        connection: sqlite3.Connection,
        tables: Mapping[str, Table],
        now: datetime,
        changes: Sequence[Diff] | None,
    ) -> Iterator[Breach]:
        """The rows that break the rule: all of them, or only those that `changes` could affect."""
        keys = None if changes is None else self._affected_keys(tables, changes)
        if keys is None:
            rows = run(connection, self._broken, {"now": now})
        else:
            rows = run(connection, self._narrowed, {"now": now, "keys": list(keys)}) if keys else []
        for row in rows[:_MAX_REPORTED]:
            key, *evidence = map(to_cell, row)
            yield Breach(
                rule=self.rule,
                table=self._key_column.table.name,
                key={self._key_column.name: key},
                found=dict(zip(self._broken.selected_columns.keys()[1:], evidence, strict=True)),
            )

    def _affected_keys(self, tables: Mapping[str, Table], changes: Sequence[Diff]) -> set[object] | None:
        subject, key = self._key_column.table.name, self._key_column.name
        keys: set[object] = set()
        for change in changes:
            if change.table not in self._reads:
                continue
            columns = [key] if change.table == subject else []
            columns += [
                link.columns[0]
                for link in tables[change.table].links
                if (link.parent, link.parent_columns) == (subject, (key,))
            ]
            if (
                not columns
                or change.table in self._aliased
                or (change.table == subject and change.after is None)
            ):
                return None
            keys.update(row[name] for row in (change.before, change.after) if row for name in columns)
        # Cells equal the values that a query binds only for text and integers.
        plain = tables[subject].columns[key].python_type in (str, int)
        return keys if plain and len(keys) <= _MAX_KEYS else None
