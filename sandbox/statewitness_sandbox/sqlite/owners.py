"""Which customer each starting row belongs to."""

import sqlite3
from collections.abc import Iterator

from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.owners import OwnedRow, Owners
from statewitness_sandbox.contracts.schema import Table, quote


def owners_of_rows(domain: DomainContract, connection: sqlite3.Connection) -> Owners:
    if domain.customer_table is None:
        return Owners()
    customers = domain.tables[domain.customer_table]
    owner_column, rows = customers.columns[customers.key[0]], []
    # Customers first, since another table may share their key.
    for table in sorted(domain.tables.values(), key=lambda table: table is not customers):
        names = domain.identifiers.columns[table.name]
        if names and (path := next(_join_paths(domain, table, customers, (table.name,)), None)):
            joins, depth = path
            columns = ", ".join([f"t{depth}.{quote(owner_column.name)}", *(f"t0.{quote(n)}" for n in names)])
            for owner, *stored in connection.execute(f"SELECT {columns} FROM {quote(table.name)} t0 {joins}"):
                cells = {n: table.columns[n].cell(value) for n, value in zip(names, stored, strict=True)}
                rows.append(OwnedRow.of(table.name, cells, owner_column.cell(owner)))
    return Owners(rows)


def owners_with_new_rows(domain: DomainContract, earlier: Owners, added: list[Change]) -> Owners:
    rows = {
        change.identity: OwnedRow.of(
            change.table,
            {name: change.after[name] for name in domain.identifiers.columns[change.table]},
            next(iter(owner.values())),
        )
        for change in added
        for table, owner in [*change.under, (change.table, change.key)]
        if table == domain.customer_table and change.after
    }
    return Owners(rows.values(), earlier)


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
