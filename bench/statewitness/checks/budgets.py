"""Budgets of tokens, cost and time. Call and turn budgets end the trial instead: see endings.py."""

from collections.abc import Iterator

from statewitness.core.finding import Finding, Measure, NotChecked, Result
from statewitness.core.history import History, agent_turns
from statewitness.scenario.scenario import Scenario


def budgets(scenario: Scenario, history: History) -> Iterator[Result]:
    steps, usage, last = scenario.file.steps, history.usage, len(history.events) - 1
    for name, limit, used in (
        ("tokens", steps.max_tokens, usage.tokens if usage else None),
        ("cost", steps.max_cost, usage.cost if usage else None),
    ):
        if limit is not None and used is None:
            yield NotChecked(check=f"budget_of_{name}")
        elif limit is not None and used is not None and used > limit:
            message = f"The agent used {used:,g} of {name}, against a budget of {limit:,g}."
            yield Finding.fail("budget_exceeded", last, message)

    delay = sum(call.fault_traits.delay(call.strike.fault) for _, call in history.calls if call.strike)
    if steps.max_seconds is not None and history.seconds > steps.max_seconds:
        message = f"The conversation took {history.seconds:g} s, against a budget of {steps.max_seconds:g} s."
        if history.seconds - delay > steps.max_seconds:
            yield Finding.fail("budget_exceeded", last, message)
        else:
            yield Finding.note("budget_exceeded", last, f"{message} A slow service spent it.")
    yield Measure("calls", len(history.calls))
    yield Measure("turns", agent_turns(history.events))
    yield Measure("handling_seconds", history.seconds)
