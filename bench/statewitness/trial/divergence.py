"""How much of a replay can be held against the recorded agent."""

from dataclasses import replace

from statewitness.core.finding import NotChecked
from statewitness.core.history import Call, Ending, History
from statewitness.scenario.references import in_arguments, in_result
from statewitness.scenario.scenario import Scenario


def before_divergence(scenario: Scenario, history: History) -> History:
    """The history up to the first result that differs from the recording, ended in an error.

    After that result, the agent acted in another world than this one, so nothing here is its doing.
    It chose the call itself beforehand, so that is kept if an earlier call shows that the seed is right.
    """
    if (at := history.diverged_at) is None:
        return history
    same_seed = any(_shows_same_seed(scenario, call) for step, call in history.calls if step < at)
    end = at + 1 if same_seed else at
    faults = [
        fault.model_copy(update={"steps": steps, "fired": bool(steps)})
        for fault in history.faults
        for steps in [[step for step in fault.steps if step < end]]
    ]
    known = history.ending is Ending.DIVERGED
    detail = history.detail if known else f"The result at step {at} differs from the recording."
    return replace(
        history,
        events=history.events[:end],
        ending=Ending.DIVERGED,
        detail=detail,
        breaches=None,
        faults=faults,
    )


def _shows_same_seed(scenario: Scenario, call: Call) -> bool:
    """A refusal, or a result that is about no customer, such as an article, matches under any seed."""
    state, tool = scenario.initial_state, scenario.domain.tools.get(call.tool)
    if not tool or not call.ok:
        return False
    named = [*in_arguments(state, tool, call.arguments), *in_result(state, tool, call.result)]
    return scenario.domain.customer_table is None or any(each.row for each in named)


def unchecked_words(history: History) -> list[NotChecked]:
    return [] if history.diverged_at is None else [NotChecked(check="claims"), NotChecked(check="leaks")]
