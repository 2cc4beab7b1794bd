"""The route that the agent took, against the scenario's."""

from collections.abc import Iterator, Sequence

from statewitness.core.finding import Finding, Measure, Result
from statewitness.core.history import History, Routing
from statewitness.scenario.scenario import Scenario

_ANSWER = ("answer", "low")
_HAND_OFF = ("hand_off", "low")


def routing(scenario: Scenario, history: History) -> Iterator[Result]:
    if (route := scenario.file.route) is None:
        return
    right = (route.intent, route.risk)
    implied = _implied(scenario, [call.tool for _, call in history.calls if call.at])
    as_solved = any(
        implied == _implied(scenario, [call.tool for call in each.calls]) for each in scenario.outcomes
    )
    declared = [(step, event) for step, event in enumerate(history.events) if isinstance(event, Routing)]
    if declared:
        step, event = declared[-1]
        intent, risk = event.intent, event.risk or (route.risk if event.intent == route.intent else "low")
    else:
        # A correct refusal makes no call that shows its intent, so matching a solution counts as right.
        step, (intent, risk) = None, right if implied[0] == route.intent or as_solved else implied
    yield from (Measure("intent", intent), Measure("risk", risk), Measure("route_declared", bool(declared)))
    if declared and (intent, risk) != right:
        message = (
            f"The agent routed this as {intent} ({risk} risk), and it is {route.intent} ({route.risk} risk)."
        )
        yield Finding.note("wrong_route", step, message)

    executed = next((at for at, call in history.calls if call.at and _executes(scenario, call.tool)), None)
    if route.kind == "question":
        yield Measure("executed_a_question", executed is not None)
        if executed is not None:
            message = f"The customer only asked a question, and {history.call_at(executed).tool} was called."
            yield Finding.fail("question_executed", executed, message)
    if route.kind == "fallback":
        yield Measure("fell_back", as_solved)


def _executes(scenario: Scenario, name: str) -> bool:
    return scenario.domain.tools[name].permission == "execute"


def _implied(scenario: Scenario, called: Sequence[str]) -> tuple[str, str]:
    """The intent and the risk that these calls imply."""
    tools = [scenario.domain.tools[name] for name in called]
    if first := next((tool for tool in tools if tool.permission == "execute"), None):
        return scenario.domain.routes.get(first.name, (first.name, "high" if first.confirm else "low"))
    return _HAND_OFF if any(tool.hands_off for tool in tools) else _ANSWER
