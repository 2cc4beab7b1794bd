"""Finding a scenario's starting rows by foreign keys: the customer's own, and those related to a row."""

from dataclasses import dataclass, field
from functools import cached_property

import sqlalchemy as sa

from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.identifiers import Identifier
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.world import StateReader

_MAX_ROWS_PER_TABLE = 40


@dataclass(frozen=True)
class StartingRow:
    table: Table
    key: tuple[object, ...]
    cells: Row = field(compare=False)

    @classmethod
    def of(cls, table: Table, cells: Row) -> "StartingRow":
        return cls(table, tuple(table.key_of(cells).values()), cells)


class RowFinder:
    def __init__(self, scenario: Scenario, reader: StateReader) -> None:
        self._reader = reader
        self._domain = scenario.domain
        self._tables = scenario.domain.tables
        self._newest: dict[str, list[StartingRow]] = {}
        self._found: dict[tuple[object, ...], list[StartingRow]] = {}
        customers = scenario.domain.customer_table
        self._customers = None if customers is None else self._tables[customers]
        known = self._customers and scenario.customer and self._find(self._customers, scenario.customer)
        self.customer = known[0] if known else None

    @cached_property
    def own(self) -> list[StartingRow]:
        """The customer, and all that belongs to them."""
        rows = [self.customer] if self.customer else []
        for row in rows:
            rows += [child for child in self._children(row) if child not in rows]
        return rows

    def referenced(self, tool: str, argument: str, value: object) -> tuple[StartingRow, str] | None:
        """The row that an argument's value points to, and the column that holds the value or a URL's id."""
        taken = self._taken_by(tool, argument)
        for held, part in [*self._domain.identifiers.in_url(value), *([(taken, value)] if taken else [])]:
            for row in self._find(self._tables[held.table], {held.column: part}):
                return row, held.column
        # Any string may be a key. A number may be an amount, so it counts only if the argument's name fits.
        for table in sorted(
            self._tables.values(), key=lambda table: not self.column_for(tool, argument, table)
        ):
            for column in self.unique_columns(table):
                is_named = type(value) is int and self.column_for(tool, argument, table) == column
                if is_named or (isinstance(value, str) and not table.columns[column].is_number):
                    for row in self._find(table, {column: value}):
                        if row.cells[column] == value:
                            return row, column
        if self.customer and isinstance(value, str) and "@" in value:
            return next(
                ((self.customer, n) for n, cell in self.customer.cells.items() if cell == value), None
            )
        return None

    def unique_columns(self, table: Table) -> list[str]:
        """Each column that names a row by itself: the key, then public references."""
        return list(dict.fromkeys(self._argument_names[table.name].values()))

    def _taken_by(self, tool: str, argument: str) -> Identifier | None:
        """An application calls many arguments `id`, so its paths and `row` keys must say what they hold."""
        domain = self._domain
        return domain.identifiers.of_argument(domain.tools[tool], argument) if domain.is_application else None

    def column_for(self, tool: str, argument: str, table: Table) -> str | None:
        """The unique column that an argument is named after, directly or as a foreign key is."""
        if taken := self._taken_by(tool, argument):
            return taken.column if taken.table == table.name else None
        names = self._argument_names[table.name]
        return names.get(argument) or names.get(argument.removesuffix("s"))

    @cached_property
    def _argument_names(self) -> dict[str, dict[str, str]]:
        names: dict[str, dict[str, str]] = {}
        for table in self._tables.values():
            unique = [c.columns for c in table.source.constraints if isinstance(c, sa.UniqueConstraint)]
            unique += [index.columns for index in table.source.indexes if index.unique]
            groups = [table.key, *sorted(tuple(columns.keys()) for columns in unique)]
            # A unique foreign key names its parent, not this row.
            linked = {link.columns for link in table.links} - {table.key}
            names[table.name] = {
                name: group[0]
                for group in groups
                if len(group) == 1 and group not in linked
                for name in (group[0], f"{table.name.removesuffix('s')}_{group[0]}")
            }
        for table in self._tables.values():
            for link in (link for link in table.links if len(link.columns) == 1):
                names[link.parent].setdefault(link.columns[0], link.parent_columns[0])
        return names

    def is_strangers(self, row: StartingRow) -> bool:
        """Whether its foreign keys lead to another customer, and not to this one."""
        above = [row]
        for each in above:
            above += [parent for parent in self._parents(each) if parent not in above]
        return self.customer not in above and any(each.table is self._customers for each in above)

    def others(self, row: StartingRow, *, strangers: bool) -> list[StartingRow]:
        """Other rows of the same table, the most similar first, since a tool is likeliest to accept those."""
        mine = [other for other in self.own if other.table is row.table]
        if strangers:
            pool = [other for other in self._sample(row.table) if mine and other not in mine]
        elif mine:
            pool = mine
        else:
            # The customer owns nothing in this table, as in a catalogue. Prefer rows with the same parent.
            siblings = [o for p in self._parents(row) for o in self._children(p) if o.table is row.table]
            pool = list(dict.fromkeys([*siblings, *self._sample(row.table)]))
        return sorted(
            (other for other in pool if other != row),
            key=lambda other: -sum(cell == other.cells[name] for name, cell in row.cells.items()),
        )

    def related(self, row: StartingRow) -> list[StartingRow]:
        """In order: the row, its children, its parents, its children's parents, and its owner's rows."""
        children, parents = self._children(row), self._parents(row)
        owned = [child for p in parents if p.table is self._customers for child in self._children(p)]
        referred = [parent for child in children for parent in self._parents(child)]
        rest = [*children, *parents, *referred, *owned]
        return [row, *dict.fromkeys(other for other in rest if other.table is not row.table)]

    def _children(self, row: StartingRow) -> list[StartingRow]:
        return [
            child
            for table in self._tables.values()
            for link in table.links
            if link.parent == row.table.name != table.name
            for values in [[row.cells[name] for name in link.parent_columns]]
            for child in self._find(table, dict(zip(link.columns, values, strict=True)))
        ]

    def _parents(self, row: StartingRow) -> list[StartingRow]:
        return [
            parent
            for link in row.table.links
            for values in [[row.cells[name] for name in link.columns]]
            for parent in self._find(
                self._tables[link.parent], dict(zip(link.parent_columns, values, strict=True))
            )
        ]

    def _sample(self, table: Table) -> list[StartingRow]:
        # The newest, since a scenario's own rows come after the background's.
        if table.name not in self._newest:
            rows = self._reader.newest(table.name, _MAX_ROWS_PER_TABLE)
            self._newest[table.name] = [StartingRow.of(table, row) for row in rows]
        return self._newest[table.name]

    def _find(self, table: Table, cells: Row) -> list[StartingRow]:
        query = (table.name, *cells.items())
        if query not in self._found:
            rows = self._reader.find(table.name, cells)[:_MAX_ROWS_PER_TABLE]
            self._found[query] = [StartingRow.of(table, row) for row in rows]
        return self._found[query]
