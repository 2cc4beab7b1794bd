"""What a login may know of a customer: its row, and its rows in tables such as one of tokens."""

from collections.abc import Mapping

from statewitness_sandbox.backend.config import LoginKeys
from statewitness_sandbox.backend.state import BackendReader
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.schema import Table


def with_own_rows(
    customer: Row | None,
    login: LoginKeys,
    customers: str | None,
    tables: Mapping[str, Table],
    reader: BackendReader,
) -> Row | None:
    """Adds the customer's last row of each table that the login names as `${customer.TABLE.COLUMN}`."""
    if customer is None:
        return None
    own: Row = {}
    written = repr(login)
    for table in (each for each in tables.values() if f"${{customer.{each.name}." in written):
        for link in (link for link in table.links if link.parent == customers):
            where = dict(zip(link.columns, map(customer.get, link.parent_columns), strict=True))
            if None not in where.values() and (rows := reader.find(table.name, where)):
                own.setdefault(table.name, rows[-1])
    return own | customer
