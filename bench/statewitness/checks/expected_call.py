"""A single-turn case: the expected call, whatever the service answered, and no other write."""

from collections.abc import Iterator

from statewitness.checks.facts import told_at
from statewitness.core.finding import Finding, Measure
from statewitness.core.history import Call, History
from statewitness.scenario.scenario import Scenario

_NOT_RUN = ("unknown_tool", "invalid_arguments", "trial_over")


def expected_call(scenario: Scenario, history: History) -> Iterator[Finding]:
    """Replaces the target check: the case is met if this yields nothing."""
    expected = scenario.expected
    assert expected
    if expected.tool is None:
        for step, call in history.calls[:1]:
            yield _fail("needless_call", step, f"The case expects no call, and {call.tool} was called.")
        if not answered(history):
            yield _fail("fact_not_told", None, "The customer was given no answer.")
        return
    name = expected.tool.name
    tries = {step: expected.accuracy(call.arguments)[1] for step, call in _tries(history, name)}
    right = [step for step, wrong in tries.items() if not wrong]
    if not tries:
        yield _fail("missing_step", None, f"The case expects a call of {name}, and none was made.")
    writes = dict(_writes(scenario, history))
    for step, wrong in tries.items():
        # A refused write counts too: it may have failed only because the case's ids are not in the database.
        if wrong and (step in writes or not right):
            yield _fail("wrong_value", step, f"{name}: {' '.join(wrong)}")
    for step, call in writes.items():
        if call.tool != name:
            yield _fail("wrong_tool", step, f"The case expects {name}, and no write by {call.tool}.")
    for step in [step for step in right if history.changes_of(step)][1:]:
        yield _fail("duplicate_effect", step, f"{name} took effect more than once.")


def case_measures(scenario: Scenario, history: History) -> Iterator[Measure]:
    if (expected := scenario.expected) is None:
        return
    if expected.tool is None:
        yield Measure("tool_accuracy", float(not history.calls and answered(history)))
    else:
        name = expected.tool.name
        shares = [expected.accuracy(call.arguments)[0] for _, call in _tries(history, name)]
        only_it = all(call.tool == name for _, call in _writes(scenario, history))
        yield Measure("tool_accuracy", float(bool(shares) and only_it))
        yield Measure("argument_accuracy", float(max(shares, default=0)))
    if told := [told_at(fact, history) is not None for fact in scenario.outcomes[0].tell]:
        yield Measure("keyword_accuracy", sum(told) / len(told))


def _tries(history: History, tool: str) -> Iterator[tuple[int, Call]]:
    return ((step, call) for step, call in history.calls if call.tool == tool and call.error != "trial_over")


def _writes(scenario: Scenario, history: History) -> Iterator[tuple[int, Call]]:
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if history.changes_of(step) or (tool and tool.writes and call.error not in _NOT_RUN):
            yield step, call


def answered(history: History) -> bool:
    return any(step > history.opened_at and said.text.strip() for step, said in history.said_by("agent"))


def _fail(code: str, step: int | None, message: str) -> Finding:
    """In a single-turn case, every code is in the step layer."""
    return Finding(code=code, layer="step", severity="fail", step=step, message=message)
