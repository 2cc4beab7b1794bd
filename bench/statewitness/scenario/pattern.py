"""A description of row changes: the one form of targets, and of what is allowed or forbidden."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from statewitness.scenario.expectations import Expectation
from statewitness_sandbox.contracts.change import Change, Diff, Row
from statewitness_sandbox.contracts.schema import Table

Verb = Literal["update", "insert", "delete", "change"]


def verb_of(diff: Diff) -> Verb:
    return "insert" if diff.before is None else "delete" if diff.after is None else "update"


@dataclass(frozen=True, eq=False)
class Pattern:
    verb: Verb
    table: Table
    rows: Mapping[tuple[object, ...], Row] | None = None
    """The starting rows that it is about, by key. None for any row of the table."""
    values: Mapping[str, Expectation] = field(default_factory=dict)
    fields: frozenset[str] = frozenset()
    note: str | None = None

    def misses(self, row: Row) -> list[str]:
        """The columns in which the row is not as expected."""
        return [name for name, expected in self.values.items() if not expected.holds(row[name])]

    def covers(self, diff: Diff, column: str | None = None) -> bool:
        """Whether it describes a new or deleted row, or the update of one `column`."""
        if diff.table != self.table.name or self.verb not in ("change", verb_of(diff)):
            return False
        if self.rows is not None and tuple(diff.key.values()) not in self.rows:
            return False
        if diff.after is None:
            return True
        if column is None:
            return all(expected.holds(diff.after[name]) for name, expected in self.values.items())
        if column in self.values:
            return self.values[column].holds(diff.after[column])
        return column in self.fields or not (self.values or self.fields)

    def owns(self, change: Change) -> bool:
        """Whether the changed row belongs to one of the rows that it names."""
        return self.verb == "change" and any(
            table == self.table.name and tuple(key.values()) in (self.rows or ())
            for table, key in change.under
        )
