"""Which customer a starting row belongs to. Rows are looked up as they are asked for, and never listed."""

from collections.abc import Callable
from uuid import UUID

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.owners import OwnedRow, Owners
from statewitness_sandbox.contracts.schema import Table

Find = Callable[[str, Row], list[Row]]


def owners_in(domain: DomainContract, find: Find) -> Owners:
    if domain.customer_table is None:
        return Owners()
    search = _OwnerSearch(domain, domain.customer_table, find)
    return Owners.on_demand(search.by_column, search.by_text)


class _OwnerSearch:
    def __init__(self, domain: DomainContract, customers: str, find: Find) -> None:
        self._tables = domain.tables
        self._identifiers = domain.identifiers.columns
        self._find = find
        self._distances = {customers: 0}
        """How many foreign keys lie between a table and the customers, nearest first."""
        for parent in (reached := [customers]):
            for table in self._tables.values():
                if table.name not in self._distances and any(
                    link.parent == parent for link in table.owning_links
                ):
                    self._distances[table.name] = self._distances[parent] + 1
                    reached.append(table.name)

    def by_column(self, name: tuple[str, str, str]) -> OwnedRow | None:
        table, column, text = name
        if table not in self._distances or column not in self._identifiers[table]:
            return None
        for row in self._find(table, {column: text}):
            if str(row[column]) == text and (owner := self._owner(self._tables[table], row, ())) is not None:
                return OwnedRow.of(table, {each: row[each] for each in self._identifiers[table]}, owner)
        return None

    def by_text(self, text: str) -> OwnedRow | None:
        kinds = (str, UUID) if len(text) == 36 else (str,)
        for table in self._distances:
            for column in self._identifiers[table]:
                if self._tables[table].columns[column].python_type in kinds:
                    row = self.by_column((table, column, text))
                    if row and text in row.texts:
                        return row
        return None

    def _owner(self, table: Table, row: Row, visited: tuple[str, ...]) -> object:
        """By the first foreign key that leads to one: required keys first, and then the shortest way."""
        if self._distances[table.name] == 0:
            return row[table.key[0]]
        visited = (*visited, table.name)
        links = [
            link
            for link in table.owning_links
            if link.parent in self._distances and link.parent not in visited
        ]
        links.sort(key=lambda link: (table.columns[link.columns[0]].nullable, self._distances[link.parent]))
        for link in links:
            wanted = dict(zip(link.parent_columns, map(row.get, link.columns), strict=True))
            for parent in [] if None in wanted.values() else self._find(link.parent, wanted):
                if (owner := self._owner(self._tables[link.parent], parent, visited)) is not None:
                    return owner
        return None
