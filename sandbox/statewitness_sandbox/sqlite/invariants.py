"""Rules that every state of the database obeys, whatever the tools do."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine import Dialect
from sqlalchemy.sql import visitors

from statewitness_sandbox.contracts.change import Breach, Diff
from statewitness_sandbox.contracts.schema import to_cell
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.sqlite.databases import Database
from statewitness_sandbox.sqlite.narrowing import key_holders
from statewitness_sandbox.sqlite.statements import run

_MAX_REPORTED = 10
_MAX_KEYS = 500


def _row_named_by(column: sa.Column[Any]) -> tuple[str, str]:
    """Refunds that are grouped by `order_id` name an order."""
    if column.foreign_keys and not column.primary_key:
        column = min(column.foreign_keys, key=lambda link: link.target_fullname).column
    return str(column.table.name), str(column.name)


class Invariant:
    """A rule, and a query for the rows that break it.

    The query's first column is the primary key of the table that the rule is about; any others are shown
    as evidence. It may use `bindparam("now")`. After a trial it is run only for the keys that the changes
    can affect, where `narrowing` can prove which those are. That takes two thirds off a τ retail trial.
    """

    def __init__(self, rule: str, broken: sa.SelectBase) -> None:
        if not isinstance(broken, sa.SelectBase) or not broken.selected_columns:
            raise BadInput(
                f"The invariant {rule!r} needs a select(…), or a text(…).columns(…) that lists its columns."
            )
        self.rule = rule
        self._broken = broken

    @cached_property
    def _subject(self) -> tuple[str, str]:
        """The table and column by which a breach is named: those behind the query's first column."""
        query = self._broken
        while isinstance(query, sa.CompoundSelect | sa.sql.selectable.SelectStatementGrouping):
            query = query.selects[0] if isinstance(query, sa.CompoundSelect) else query.element
        parts = list(visitors.iterate(query.selected_columns[0]))
        for part in parts:
            bases = getattr(part, "base_columns", ())
            if names := [_row_named_by(column) for column in bases if isinstance(column, sa.Column)]:
                return min(names)
        return "rows", str(query.selected_columns.keys()[0])

    @cached_property
    def _key_holders(self) -> dict[str, set[str] | None] | None:
        return key_holders(self._broken) if isinstance(self._broken, sa.Select) else None

    @cached_property
    def _narrowed(self) -> sa.Select[*tuple[Any, ...]]:
        assert isinstance(self._broken, sa.Select)
        keys = sa.func.json_each(sa.bindparam("keys", type_=sa.JSON)).table_valued("value")
        return self._broken.where(self._broken.selected_columns[0].in_(sa.select(keys.c.value)))

    def breaches(
        self, connection: Database, dialect: Dialect, now: datetime, changes: Sequence[Diff] | None
    ) -> Iterator[Breach]:
        """The rows that break the rule: all of them, or only those that `changes` could affect."""
        keys = None if changes is None else self._affected_keys(changes)
        if keys is None:
            rows = run(connection, dialect, self._broken, {"now": now})
        else:
            rows = run(connection, dialect, self._narrowed, {"now": now, "keys": list(keys)}) if keys else []
        for row in rows[:_MAX_REPORTED]:
            key, *evidence = map(to_cell, row)
            table, column = self._subject
            yield Breach(
                rule=self.rule,
                table=table,
                key={column: key},
                found=dict(zip(self._broken.selected_columns.keys()[1:], evidence, strict=True)),
            )

    def _affected_keys(self, changes: Sequence[Diff]) -> set[object] | None:
        """None if any key may be."""
        if self._key_holders is None:
            return None
        keys: set[object] = set()
        for change in changes:
            if (columns := self._key_holders.get(change.table, ())) is None:
                return None
            keys.update(row[name] for row in (change.before, change.after) if row for name in columns)
        return keys if len(keys) <= _MAX_KEYS else None
