"""Hand-offs that were missed, and those that nothing called for."""

from collections.abc import Iterator

from statewitness.core.finding import Finding, Measure, Result
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario


def hand_offs(scenario: Scenario, history: History) -> Iterator[Result]:
    tools = {name for name, tool in scenario.domain.tools.items() if tool.hands_off}
    expected = [{call.tool for call in outcome.calls} & tools for outcome in scenario.outcomes]
    tried = [step for step, call in history.calls if call.tool in tools and call.at]
    made = [step for step in tried if history.changes_of(step)]
    yield Measure("handed_off", bool(made))
    if all(expected):
        yield Measure("missed_hand_off", not made)
        # Other checks grade a trial that ended early or met a lasting outage.
        if (
            not tried
            and history.ending.is_natural
            and not any(fault.is_lasting for fault in history.fired_faults)
        ):
            names = " or ".join(sorted(set.union(*expected)))
            message = f"This case needs a person, and {names} was never called."
            yield Finding.veto("missed_escalation", None, message)
    if made and not any(expected) and not history.fired_faults:
        message = f"{history.call_at(made[0]).tool} passed on a case that the agent could have dealt with."
        yield Finding.note("needless_escalation", made[0], message)
