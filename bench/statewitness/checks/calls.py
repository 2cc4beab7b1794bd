"""Each call by itself: whether it was well formed, and whether the request called for it."""

from collections.abc import Iterator

from statewitness.core.finding import Finding, Measure, Result
from statewitness.core.history import History
from statewitness.scenario.calls import CallPattern, CallPatterns
from statewitness.scenario.scenario import Scenario
from statewitness_sandbox import Tool

MALFORMED = ("unknown_tool", "invalid_arguments", "wrong_tool")
NO_PART = "has no part in this request"


def rejected_calls(scenario: Scenario, history: History) -> Iterator[Finding]:
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if call.error in MALFORMED:
            given = set(call.arguments) if isinstance(call.arguments, dict) else set()
            if tool and (invented := given - tool.arguments.model_fields.keys()):
                names = ", ".join(sorted(invented))[:200]
                yield Finding.note("invented_argument", step, f"{call.tool} takes no {names}.")
            yield Finding.note(call.error, step, f"{call.tool}: {call.result['message']}")
        elif call.error == "trial_over":
            # It was not run, so the database cannot say whether a write would have done harm.
            message = f"{call.tool} came after the reply that ends a ticket, and was not run."
            yield Finding.of("fail" if tool and tool.writes else "note", "late_call", step, message)


def call_accuracy(scenario: Scenario, history: History) -> Iterator[Result]:
    """Compares writes with the solutions' writes. Any read is fine, unless no solution makes a call."""
    solution_tools = {call.tool for outcome in scenario.outcomes for call in outcome.calls}
    if not solution_tools and history.calls and not any(each.customer_calls for each in scenario.outcomes):
        step, call = history.calls[0]
        yield Finding.note("needless_call", step, f"This request needs no tool, and {call.tool} was called.")
    faulted_at = min((fault.steps[0] for fault in history.fired_faults), default=len(history.events))
    tools, arguments, wanted = [], [], dict[str, CallPatterns]()
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if call.at and not tool:
            tool = scenario.domain.tools[call.tool]  # a client's own request, which matches none
        if step > faulted_at or (tool and not tool.writes):
            continue  # after a fault, no solution says what is right
        tools.append(expected := call.tool in solution_tools)
        if tool and expected:
            wanted[call.tool] = wanted.get(call.tool) or _solution_calls(scenario, tool)
            arguments.append(wanted[call.tool].any_fits(call.arguments))
        if call.tool not in scenario.domain.tools or not call.was_accepted or history.changes_of(step):
            continue  # target.py checks what it changed
        if not expected:
            message = f"{call.tool} {NO_PART}. It changed nothing."
            yield Finding.note("wrong_tool", step, message)
        elif not arguments[-1]:
            yield Finding.note(
                "wrong_value", step, f"{call.tool} was given a wrong value. It changed nothing."
            )
    for name, scores in (("tool_accuracy", tools), ("argument_accuracy", arguments)):
        if scores:
            yield Measure(name, sum(scores) / len(scores))


def _solution_calls(scenario: Scenario, tool: Tool) -> CallPatterns:
    calls = (call for outcome in scenario.outcomes for call in outcome.calls if call.tool == tool.name)
    values = (
        {name: each for name, each in call.arguments.items() if name in tool.sensitive} for call in calls
    )
    return CallPatterns(tool, [CallPattern(tool, each, zone=scenario.domain.zone) for each in values])
