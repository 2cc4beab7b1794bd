"""Taking a domain's noise out of a history, but for what the scenario names or forbids."""

from dataclasses import replace
from typing import TypeVar

from statewitness.checks.forbidden import why_forbidden
from statewitness.core.history import Event, History, LateCommitEvent, ToolCall
from statewitness.scenario.pattern import Pattern
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox.contracts.change import Change

AnyCall = TypeVar("AnyCall", bound=ToolCall)


def without_noise(scenario: Scenario, history: History) -> History:
    """The history as checks see it, in which a call that wrote only noise changed nothing."""
    if not scenario.domain.noise:
        return history

    def quiet(event: Event) -> Event:
        if isinstance(event, LateCommitEvent):
            kept = counted_changes(scenario, history.call_at(event.call).tool, event.changes)
            return event.model_copy(update={"changes": kept})
        return call_without_noise(scenario, event) if isinstance(event, ToolCall) else event

    return replace(history, events=[quiet(event) for event in history.events])


def call_without_noise(scenario: Scenario, call: AnyCall) -> AnyCall:
    strike = call.strike and call.strike.model_copy(
        update={"missed": counted_changes(scenario, call.tool, call.strike.missed)}
    )
    kept = counted_changes(scenario, call.tool, call.changes)
    return call.model_copy(update={"changes": kept, "strike": strike})


def counted_changes(scenario: Scenario, tool: str, changes: list[Change]) -> list[Change]:
    return [each for each in changes if not scenario.domain.is_noise(each) or _counts(scenario, tool, each)]


def _counts(scenario: Scenario, tool: str, change: Change) -> bool:
    # A ban on a whole row, or on a stranger's rows, is no ban on reading them, though reads may be logged.
    if scenario.domain.tool_named(tool).writes and why_forbidden(scenario, change):
        return True
    targets = [pattern for outcome in scenario.outcomes for pattern in outcome.target]
    noted = [pattern for pattern in scenario.allow if pattern.note]
    is_whole_table = scenario.domain.noise_index.has_table(change.table)
    return any(_undoes(pattern, change) for pattern in targets) or any(
        _names(pattern, change, is_whole_table) for pattern in (*targets, *scenario.forbid, *noted)
    )


def _names(pattern: Pattern, change: Change, is_whole_table: bool) -> bool:
    if change.before is None or change.after is None:
        return pattern.covers(change)
    named = {*pattern.values, *pattern.fields}
    return any(pattern.covers(change, name) for name in change.fields if is_whole_table or name in named)


def _undoes(target: Pattern, change: Change) -> bool:
    """Whether the change could spoil what the target asks for, by another value or by a deletion."""
    if target.table.name != change.table:
        return False
    if target.rows is None:
        return change.before is not None
    is_its_row = tuple(change.key.values()) in target.rows
    return is_its_row and (target.verb == "delete" or any(name in target.values for name in change.fields))
