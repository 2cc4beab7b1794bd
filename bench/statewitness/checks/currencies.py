"""Completing a changed row with the currencies that its parents name."""

from functools import partial

from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.money_columns import inherited_currencies


def with_currencies(scenario: Scenario, history: History, table: str, row: Row | None) -> Row:
    """What a `MoneyColumn` needs to read the row. No row is an empty one, whose amounts are zero."""
    if not row:
        return {}
    return row | inherited_currencies(scenario.domain.tables[table], row, partial(_find, scenario, history))


def _find(scenario: Scenario, history: History, table: str, where: Row) -> list[Row]:
    """Starting rows come first, so that changing a parent does not hide what was paid."""
    with scenario.initial_state.reader() as reader:
        starting = reader.find(table, where)
    new = (diff.after for diff in history.diff if diff.table == table and diff.after)
    return starting or [row for row in new if where.items() <= row.items()]
