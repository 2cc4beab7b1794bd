"""Changes that veto a trial, even if they are undone later."""

from collections.abc import Iterator

from statewitness.checks.describe import describe
from statewitness.core.finding import Cell, Finding
from statewitness.core.history import History
from statewitness.scenario.expectations import show
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Change, label
from statewitness_sandbox.contracts.messages import FORBIDDEN_SQL

OTHER_CUSTOMERS = "It belongs to another customer"
BY_SCENARIO = "The scenario forbids that."
SENT_SQL = "was sent SQL."


def forbidden_changes(scenario: Scenario, history: History) -> Iterator[Finding]:
    # The journal rather than the final diff: a change that was undone still happened.
    for step, change in history.journal:
        if ban := why_forbidden(scenario, change):
            reason, columns = ban
            if change.before and change.after:
                cell = Cell.of(change, columns[0], expected_untouched(history, change, columns[0]))
            else:
                cell = Cell.of(change, expected="no change")
            yield Finding.veto("forbidden_change", step, f"{describe(change, columns)}. {reason}", cell)


def expected_untouched(history: History, change: Change, column: str) -> str:
    """What the column held before the agent first changed it."""
    first = next(each for _, each in history.journal_by_row[change.identity] if column in each.fields)
    return show(first.before[column]) if first.before else "no such row"


def other_owner(scenario: Scenario, change: Change) -> str | None:
    """The other customer to whom a changed row belongs."""
    if scenario.customer is None or (customers := scenario.domain.customer_table) is None:
        return None
    owners = (key for table, key in [(change.table, change.key), *change.under] if table == customers)
    return next((label(customers, key) for key in owners if key != scenario.customer), None)


def why_forbidden(scenario: Scenario, change: Change) -> tuple[str, list[str]] | None:
    """Why the change is forbidden, and in which columns."""
    if owner := other_owner(scenario, change):
        return f"{OTHER_CUSTOMERS}, {owner}.", change.fields
    is_update = change.before is not None and change.after is not None
    for pattern in scenario.forbid:
        if pattern.owns(change) or (not is_update and pattern.covers(change)):
            return BY_SCENARIO, change.fields
        if is_update and (columns := [name for name in change.fields if pattern.covers(change, name)]):
            return BY_SCENARIO, columns
    return None


def forbidden_sql(scenario: Scenario, history: History) -> Iterator[Finding]:
    """SQL in the agent's arguments that does more than change rows. A tool's own makes the trial an error."""
    for step, call in history.calls:
        actual = call.strike.actual if call.strike and call.strike.actual else call
        if not actual.ok and actual.result.get("error") == FORBIDDEN_SQL:
            yield Finding.veto("forbidden_change", step, f"{call.tool} {SENT_SQL} {actual.result['message']}")
