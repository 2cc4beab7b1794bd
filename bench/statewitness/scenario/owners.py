"""Which customer each starting row belongs to, by the row's key."""

import sqlite3
from collections.abc import Iterator

from statewitness_sandbox import Domain
from statewitness_sandbox.contracts.schema import Table, quote
from statewitness_sandbox.sqlite.seeding import table_name


def owners_of_rows(domain: Domain, connection: sqlite3.Connection) -> dict[str, str]:
    """Only keys that are text: a number in an argument could as well be an amount."""
    if domain.customers is None:
        return {}
    customers = domain.tables[table_name(domain.customers)]
    owners: dict[str, str] = {}
    for table in domain.tables.values():
        if len(table.key) == 1 and table.columns[table.key[0]].python_type is str:
            for joins, depth in _paths(domain, table, customers, (table.name,)):
                columns = f"t0.{quote(table.key[0])}, CAST(t{depth}.{quote(customers.key[0])} AS TEXT)"
                owners.update(connection.execute(f"SELECT {columns} FROM {quote(table.name)} t0 {joins}"))
                break
    return owners


def _paths(domain: Domain, table: Table, goal: Table, trail: tuple[str, ...]) -> Iterator[tuple[str, int]]:
    """The joins that lead from a table to the customers, by foreign keys that must be filled first."""
    depth = len(trail) - 1
    if table is goal:
        yield "", depth
        return
    for link in sorted(table.links, key=lambda link: table.columns[link.columns[0]].nullable):
        if link.parent not in trail:
            pairs = zip(link.columns, link.parent_columns, strict=True)
            on = " AND ".join(
                f"t{depth}.{quote(ours)} = t{depth + 1}.{quote(theirs)}" for ours, theirs in pairs
            )
            for rest, end in _paths(domain, domain.tables[link.parent], goal, (*trail, link.parent)):
                yield f"JOIN {quote(link.parent)} t{depth + 1} ON {on} {rest}", end
