"""A snapshot's tables in both forms, and finding their rows by cells."""

from collections.abc import Sequence

from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.connection import Connection
from statewitness_sandbox.backend.databases.difference import Difference
from statewitness_sandbox.backend.databases.layout import Image, Relation
from statewitness_sandbox.backend.databases.tables import tables_of
from statewitness_sandbox.contracts.change import Row, differ


class Schema:
    def __init__(self, relations: Sequence[Relation], file: BackendFile) -> None:
        self.tables = tables_of(relations, file)
        self.relations = {relation.name: relation for relation in relations}
        self.numbers = {name: number for number, name in enumerate(self.tables)}
        self.unenforced_keys = {
            name
            for name, table in self.tables.items()
            if table.key != self.relations[name].identity and name not in file.noise
        }
        """The tables whose rows count, and in which the database would let two of them have one key."""

    def find(
        self, connection: Connection, table: str, cells: Row, given: Difference | None = None
    ) -> list[Image]:
        """The rows that hold these cells, as they would be with the given difference."""
        relation, columns = self.relations[table], self.tables[table].columns
        try:
            stored = {name: columns[name].stored_from_cell(cell) for name, cell in cells.items()}
        except (ValueError, TypeError):  # no row holds a value of another type
            return []
        searchable = {
            a.name: stored[a.name] for a in relation.attributes if a.is_searchable and a.name in stored
        }
        rows = connection.select(relation, searchable)
        if given:
            rows = given.overlay(self.numbers[table], rows)
        for name, value in stored.items():
            column, place = columns[name], relation.columns.index(name)
            wanted = column.cell(value)
            rows = [row for row in rows if not differ(column.cell(row[place]), wanted)]
        return rows
