"""Changes that a customer with no script made, and that the agent is not known to have asked for."""

from dataclasses import replace

from statewitness.checks.noise import counted_changes
from statewitness.core.finding import Finding
from statewitness.core.history import CustomerCall, History, Prompter
from statewitness.scenario.scenario import Scenario

Calls = list[tuple[int, CustomerCall]]


def changing_calls(scenario: Scenario, history: History, prompted_by: Prompter | None) -> Calls:
    return [
        (step, call)
        for step, call in history.customer_calls
        if call.prompted_by == prompted_by and counted_changes(scenario, call.tool, call.changes)
    ]


def as_if_asked_for(history: History, calls: Calls) -> History:
    events = list(history.events)
    for step, call in calls:
        events[step] = call.model_copy(update={"prompted_by": "agent"})
    return replace(history, events=events)


def does_the_task(scenario: Scenario, call: CustomerCall) -> bool:
    """Whether it is a step that the agent had to ask for, or changes what a target is about."""
    return any(
        any(step.tool == call.tool for step in outcome.customer_calls)
        or any(
            pattern.covers(change, column)
            for pattern in outcome.target
            for change in call.changes
            for column in (change.fields if change.before and change.after else [None])
        )
        for outcome in scenario.outcomes
    )


def may_follow_from(scenario: Scenario, calls: Calls, finding: Finding) -> bool:
    """Whether the finding is about what these calls changed, whichever step it names."""
    if not (cell := finding.cell):
        # A domain's own check of the end state does not say which rows it read.
        return bool(calls) and finding.step is None and finding.code in scenario.domain.codes
    return any(
        table == cell.table
        and cell.row in (None, key)
        and (cell.field is None or (table == change.table and cell.field in change.fields))
        for _, call in calls
        for change in call.changes
        for table, key in [
            (change.table, change.key),
            *(change.under if finding.code == "invariant_broken" else ()),
        ]
    )
