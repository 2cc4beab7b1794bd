"""The customers' starting rows that a text names."""

import re

from statewitness.scenario.references import labelled, numbers_of
from statewitness_sandbox.contracts.identifiers import Identifier
from statewitness_sandbox.contracts.owners import OwnedRow
from statewitness_sandbox.contracts.world import InitialState

_TOKEN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


def rows_named(state: InitialState, text: str) -> dict[str, OwnedRow]:
    """By a key, another unique text, or as in "order 7". Each name, by itself, finds its row again."""
    owners, domain = state.owners, state.domain
    keys = (key for token in _TOKEN.findall(text) for key in (token, f"#{token}"))
    numbered = {
        next(iter(labelled(called, number))): row
        for table in domain.tables.values()
        for called in [domain.identifiers.called(table.name)]
        for column in domain.identifiers.columns[table.name]
        # An application may keep a number as text.
        if table.columns[column].python_type is int or domain.is_application
        for number in numbers_of(called, text)
        if (row := owners.find(Identifier(table.name, column), number))
    }
    return {key: _row_of(state, key) for key in keys if key in owners.by_text} | numbered


def _row_of(state: InitialState, key: str) -> OwnedRow:
    """An order's id names the order, though it may be the key of its shipment too."""
    row = state.owners.by_text[key]
    for link in state.domain.tables[row.table].links:
        if (link.columns[0], key) in row.ids:
            return state.owners.find(Identifier(link.parent, link.parent_columns[0]), key) or row
    return row
