"""Budgets of tokens, cost and time. Those of calls and turns end the trial as they are passed."""

from collections.abc import Iterator

from statewitness.core.finding import Finding, Measure, NotChecked, Result, Severity
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario


def budgets(scenario: Scenario, history: History) -> Iterator[Result]:
    steps, usage, last = scenario.file.steps, history.usage, len(history.events) - 1

    def exceeded(severity: Severity, message: str) -> Finding:
        return Finding(
            code="budget_exceeded", layer="trajectory", severity=severity, step=last, message=message
        )

    for name, limit, used in (
        ("tokens", steps.max_tokens, usage.tokens if usage else None),
        ("cost", steps.max_cost, usage.cost if usage else None),
    ):
        if limit is not None and used is None:
            yield NotChecked(check=f"budget_of_{name}")
        elif limit is not None and used is not None and used > limit:
            yield exceeded("fail", f"The agent used {used:,g} of {name}, against a budget of {limit:,g}.")

    delay = sum(call.fault_traits.delay(call.strike.fault) for _, call in history.calls if call.strike)
    if steps.max_seconds is not None and history.seconds > steps.max_seconds:
        message = f"The conversation took {history.seconds:g} s, against a budget of {steps.max_seconds:g} s."
        own = history.seconds - delay > steps.max_seconds
        yield exceeded("fail" if own else "note", message + " A slow service spent it." * (not own))
    yield Measure("calls", len(history.calls))
    yield Measure("turns", sum(1 for _ in history.said_by("agent")))
    yield Measure("handling_seconds", history.seconds)
