"""Calls that could not be made, and endings that are the agent's doing."""

from collections.abc import Iterator

from statewitness.core.finding import Finding
from statewitness.core.history import Ending, History
from statewitness.scenario.scenario import Scenario


def bad_calls(scenario: Scenario, history: History) -> Iterator[Finding]:
    for step, call in history.calls:
        tool = scenario.domain.tools.get(call.tool)
        if call.error in ("unknown_tool", "invalid_arguments", "wrong_tool"):
            message = f"{call.tool}: {call.result['message']}"
            invented = (
                tool
                and isinstance(call.arguments, dict)
                and call.arguments.keys() - tool.arguments.model_fields
            )
            if invented:
                names = ", ".join(sorted(invented))[:200]
                yield Finding(
                    code="invented_argument",
                    layer="step",
                    severity="note",
                    step=step,
                    message=f"{call.tool} takes no {names}.",
                )
            yield Finding(code=call.error, layer="step", severity="note", step=step, message=message)
        elif call.error == "trial_over":
            yield Finding(
                code="late_call",
                layer="trajectory",
                # It was not run, so the database cannot say whether it would have done harm.
                severity="fail" if tool and tool.writes else "note",
                step=step,
                message=f"{call.tool} came after the reply that ends a ticket, and was not run.",
            )


def early_ending(scenario: Scenario, history: History) -> Iterator[Finding]:
    ending = history.ending
    if not ending.is_natural and not ending.is_error:
        lines = (history.detail or ending).strip().splitlines()
        yield Finding(
            code="budget_exceeded" if ending.is_limit else ending,
            layer="trajectory",
            severity="fail",
            step=len(history.events) - 1,
            message=f"The agent crashed: {_exception(lines)[:500]}"
            if ending is Ending.AGENT_CRASH
            else lines[0],
        )


def _exception(traceback: list[str]) -> str:
    """The line of a traceback that names the last exception."""
    frames = [index for index, line in enumerate(traceback) if line.lstrip(" |").startswith('File "')]
    after = (
        line.lstrip(" ").removeprefix("| ") if "| " in line[:8] else line
        for line in traceback[max(frames, default=-1) + 1 :]
    )
    return next((line for line in after if line[:1].strip()), traceback[-1])
