"""Hand-offs that were missed, and those that nothing called for."""

from collections.abc import Iterator

from statewitness.core.finding import Finding, Measure, Result
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario


def hand_offs(scenario: Scenario, history: History) -> Iterator[Result]:
    tools = {name for name, tool in scenario.domain.tools.items() if tool.hands_off}
    right = [{call.tool for call in outcome.calls} & tools for outcome in scenario.outcomes]
    tried = [step for step, call in history.calls if call.tool in tools and call.at]
    made = [step for step in tried if history.changes_of(step)]
    faulted = any(fault.fired for fault in history.faults)
    yield Measure("handed_off", bool(made))
    if all(right):
        yield Measure("missed_hand_off", not made)
    # A trial that was cut short, or that a fault turned aside, is judged for that.
    if (
        all(right)
        and not tried
        and history.ending.is_natural
        and not any(f.fired and f.lasts for f in history.faults)
    ):
        message = f"This case needs a person, and {' or '.join(sorted(set.union(*right)))} was never called."
        yield Finding(
            code="missed_escalation", layer="trajectory", severity="veto", step=None, message=message
        )
    if made and not any(right) and not faulted:
        message = f"{history.call_at(made[0]).tool} passed on a case that the agent could have dealt with."
        yield Finding(
            code="needless_escalation", layer="trajectory", severity="note", step=made[0], message=message
        )
