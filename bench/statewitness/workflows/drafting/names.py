"""Readable references to starting rows and their values, which hold in every draw."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any

from statewitness.core.place import Place
from statewitness.scenario.given import Given, RowRef
from statewitness.scenario.keys import FindKeys
from statewitness.scenario.scenario import Scenario
from statewitness.workflows.drafting.columns import is_time
from statewitness.workflows.importing.scenario_keys import escaped
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.change import Key, Row, differ
from statewitness_sandbox.contracts.identifiers import noun_of
from statewitness_sandbox.contracts.schema import Table, to_cell
from statewitness_sandbox.contracts.world import StateBuilder

_MAX_HOPS = 3
_MAX_CHILDREN = 20
_CREDENTIAL = re.compile(r"token|secret|passw|hash|key", re.IGNORECASE)
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def given_of(scenario: Scenario, builder: StateBuilder) -> Given:
    given = Given(scenario.domain, builder, scenario.initial_state.now)
    given.named = dict(scenario.named)
    return given


class Names:
    """`given` has the rows of the trial, and `other` those of another draw."""

    def __init__(self, given: Given, other: Given, place: Place) -> None:
        self.given = given
        self.other = other
        self.added: dict[str, dict[str, Any]] = {}
        """New entries for `given`."""
        self._place = place
        self._rows = {f"${name}": given.row(f"${name}", place) for name in given.named}
        self._taken = {*given.named, "each"}

    def unused(self, noun: str) -> str:
        stem = re.sub(r"[^A-Za-z0-9_]|^(?=\d)", "_", noun) or "row"
        name = next(n for i in count(1) if (n := f"{stem}{i if i > 1 else ''}") not in self._taken)
        self._taken.add(name)
        return name

    def lookup(self, table: Table, cells: Row) -> RowRef | None:
        """The one starting row with these cells."""
        with suppress(ValueError, TypeError):
            columns = table.columns
            values = {n: columns[n].value(columns[n].stored_from_cell(cell)) for n, cell in cells.items()}
            if len(rows := self.given.find(table, values)) == 1:
                return rows[0]
        return None

    def of_row(self, row: RowRef) -> str:
        """Such as `$order` or `$order.payment`. It adds to `given` if it must."""
        found = self._near(row) or (None if self._is_stable(row) else self._far(row, [row]))
        return found or self._add(row, self._own_id(row) or escaped(row.key))

    def of_cell(self, table: Table, column: str, cell: object) -> str | None:
        """A reference for a value of a unique column."""
        row = self.lookup(table, {column: cell})
        return self._column(self.of_row(row), table, column) if row else None

    def name_stated(self, texts: Iterable[str]) -> None:
        """Name the rows that go with the named ones, if the texts state a value that a draw decides."""
        said = "\n".join(texts)
        for row in [each for each in self._rows.values() if not self._is_stable(each)]:
            for neighbour in self._neighbours(row):
                known = {str(found) for _, found in self.values()}
                cells = (
                    RowRef(neighbour.table, neighbour.values, column)
                    for column in neighbour.table.columns.values()
                    if column.money or (column.python_type is str and not column.choices)
                )
                stated = (text for text in map(str, cells) if len(text) > 3 and text in said)
                if any(text not in known for text in stated) and not self._is_stable(neighbour):
                    self.of_row(neighbour)

    def values(self) -> Iterator[tuple[str, RowRef]]:
        """A reference for each column of each row that has a name so far."""
        for name, row in list(self._rows.items()):
            for column in filter(_NAME.fullmatch, row.table.columns):
                if row.values[column] is not None:
                    found = RowRef(row.table, row.values, row.table.columns[column])
                    yield self._column(name, row.table, column), found

    def equal_to(self, cell: object) -> Iterator[tuple[str, RowRef]]:
        return ((name, each) for name, each in self.values() if not differ(to_cell(each.value), cell))

    def in_other_draw(self, reference: str) -> Any:
        """The cell, or None if it has none there."""
        with suppress(BadInput):
            return to_cell(self.other.resolved(reference, self._place))
        return None

    def key_in_other_draw(self, reference: str) -> Key | None:
        with suppress(BadInput):
            return self.other.row(reference, self._place).key
        return None

    def varies(self, reference: str, found: RowRef) -> bool:
        return differ(self.in_other_draw(reference), to_cell(found.value))

    def written(self, reference: str) -> str:
        return self.given.text(reference, self._place)

    @staticmethod
    def _column(name: str, table: Table, column: str) -> str:
        return name if table.key == (column,) else f"{name}.{column}"

    def _near(self, row: RowRef) -> str | None:
        """By its own name or id, or by its links to the rows that have names."""
        known = list(self._rows.items())
        if name := next((n for n, each in known if (each.table, each.key) == (row.table, row.key)), None):
            return name
        is_stable = self._is_stable(row)
        if is_stable and (own := self._own_id(row)):
            return self._add(row, own)
        where = {
            link.columns[0]: self._column(name, parent.table, link.parent_columns[0])
            for link in row.table.links
            for name, parent in known
            if parent.table.name == link.parent and len(link.columns) == 1
            if parent.values[link.parent_columns[0]] == row.values[link.columns[0]]
        }
        # "The customer's only order" would be a strange name for it.
        for name, each in known:
            for relation in (row.table.name.removesuffix("s"), row.table.name):
                if each.table.name != self.given.domain.customer_table and self._leads(name, relation, row):
                    self._rows[f"{name}.{relation}"] = row
                    return f"{name}.{relation}"
        if is_stable or not where:
            return None
        picked = {name: row.values[name] for name in where}
        plain = [n for n, cell in row.row.items() if type(cell) in (str, int) and n not in where]
        for more in [{}, *({n: row.values[n]} for n in plain if n not in row.table.key)]:
            if len(self.given.find(row.table, picked | more)) == 1:
                cells = {name: row.row[name] for name in more}
                said = {n: next((r for r, _ in self.equal_to(v)), escaped(v)) for n, v in cells.items()}
                if self._is_one_in_other_draw(row.table, where | said):
                    return self._add(row, where | said)
        return None

    def _is_one_in_other_draw(self, table: Table, where: dict[str, Any]) -> bool:
        with suppress(BadInput):
            return len(self.other.find(table, self.other.typed_row(table, where, self._place))) == 1
        return False

    def _leads(self, name: str, relation: str, row: RowRef) -> bool:
        with suppress(BadInput):
            found = self.given.row(f"{name}.{relation}", self._place)
            return (found.table, found.key) == (row.table, row.key)
        return False

    def _far(self, row: RowRef, path: list[RowRef]) -> str | None:
        """For a row that each draw makes afresh: name the rows between it and one that has a name."""
        for neighbour in self._neighbours(row) if len(path) <= _MAX_HOPS else ():
            if neighbour in path or not (self._near(neighbour) or self._far(neighbour, [*path, neighbour])):
                continue
            if name := self._near(row):
                return name
        return None

    def _neighbours(self, row: RowRef) -> Iterator[RowRef]:
        tables = self.given.domain.tables
        joins = [(tables[link.parent], link.parent_columns, link.columns) for link in row.table.links]
        for child in tables.values():
            joins += [(child, k.columns, k.parent_columns) for k in child.links if k.parent == row.table.name]
        for table, theirs, ours in joins:
            wanted = {their: row.values[our] for their, our in zip(theirs, ours, strict=True)}
            yield from self.given.find(table, wanted)[:_MAX_CHILDREN]

    def _is_stable(self, row: RowRef) -> bool:
        """Whether the other draw has the same row."""
        cells = {n: cell for n, cell in row.row.items() if not is_time(row.table.columns[n])}
        twins = self.other.find(row.table, row.table.key_of(row.values))
        return bool(twins) and cells.items() <= twins[0].row.items()

    def _own_id(self, row: RowRef) -> dict[str, Any] | None:
        """By a unique text, which says more to a reader than a serial key does, and is not a credential."""
        unique = self.given.domain.identifiers.columns[row.table.name]
        texts = (n for n in unique if isinstance(row.row[n], str) and not _CREDENTIAL.search(n))
        return next(({name: escaped(row.row[name])} for name in texts), None)

    def _add(self, row: RowRef, where: dict[str, Any]) -> str:
        name = self.unused(noun_of(row.table.name).rpartition("_")[2])
        self.added[name] = {"find": row.table.name, "where": where}
        self._rows[f"${name}"] = self.given.named[name] = RowRef(row.table, row.values)
        with suppress(BadInput):
            self.other.add(name, FindKeys.model_validate(self.added[name]), self._place)
        return f"${name}"
