"""Early endings that are the agent's doing: a limit, `agent_crash`, `empty_turn` or `content_filter`."""

from collections.abc import Iterator

from statewitness.core.finding import Finding
from statewitness.core.history import Ending, History
from statewitness.scenario.scenario import Scenario


def early_ending(scenario: Scenario, history: History) -> Iterator[Finding]:
    ending = history.ending
    if not ending.is_natural and not ending.is_error:
        lines = (history.detail or ending).strip().splitlines()
        crashed = ending is Ending.AGENT_CRASH
        message = f"The agent crashed: {_exception(lines)[:500]}" if crashed else lines[0]
        yield Finding.fail("budget_exceeded" if ending.is_limit else ending, len(history.events) - 1, message)


def _exception(traceback: list[str]) -> str:
    """The line of a traceback that names the last exception."""
    frames = [index for index, line in enumerate(traceback) if line.lstrip(" |").startswith('File "')]
    after = (
        line.lstrip(" ").removeprefix("| ") if "| " in line[:8] else line
        for line in traceback[max(frames, default=-1) + 1 :]
    )
    return next((line for line in after if line[:1].strip()), traceback[-1])
