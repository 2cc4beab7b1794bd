"""Which customer each starting row belongs to, by the row's key."""

import sqlite3
from collections.abc import Iterator

from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.schema import Table, quote


def owners_of_rows(domain: DomainContract, connection: sqlite3.Connection) -> dict[str, str]:
    """Only keys that are text: a number in an argument could as well be an amount."""
    if domain.customer_table is None:
        return {}
    customers = domain.tables[domain.customer_table]
    owners: dict[str, str] = {}
    for table in domain.tables.values():
        if len(table.key) == 1 and table.columns[table.key[0]].python_type is str:
            for joins, depth in _join_paths(domain, table, customers, (table.name,)):
                columns = f"t0.{quote(table.key[0])}, CAST(t{depth}.{quote(customers.key[0])} AS TEXT)"
                owners.update(connection.execute(f"SELECT {columns} FROM {quote(table.name)} t0 {joins}"))
                break
    return owners


def owners_of_new_rows(domain: DomainContract, added: list[Change]) -> dict[str, str]:
    return {
        key: str(*owner.values())
        for change in added
        for table, owner in [(change.table, change.key), *change.under]
        if table == domain.customer_table and len(change.key) == len(owner) == 1
        for key in change.key.values()
        if isinstance(key, str)
    }


def _join_paths(
    domain: DomainContract, table: Table, goal: Table, visited: tuple[str, ...]
) -> Iterator[tuple[str, int]]:
    """The joins that lead from a table to the customers, trying NOT NULL foreign keys first."""
    depth = len(visited) - 1
    if table is goal:
        yield "", depth
        return
    for link in sorted(table.links, key=lambda link: table.columns[link.columns[0]].nullable):
        if link.parent not in visited:
            pairs = zip(link.columns, link.parent_columns, strict=True)
            on = " AND ".join(
                f"t{depth}.{quote(ours)} = t{depth + 1}.{quote(theirs)}" for ours, theirs in pairs
            )
            for rest, end in _join_paths(domain, domain.tables[link.parent], goal, (*visited, link.parent)):
                yield f"JOIN {quote(link.parent)} t{depth + 1} ON {on} {rest}", end
