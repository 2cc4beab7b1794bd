"""How much of a replay can be held against the recorded agent."""

from dataclasses import replace

from statewitness.core.finding import NotChecked
from statewitness.core.history import Ending, History


def before_divergence(history: History) -> History:
    """The history up to the first result that differs from the recording, ended in an error.

    From that call on, the agent acted in another world than this one, so nothing here is its doing.
    """
    if (end := history.diverged_at) is None:
        return history
    faults = [
        fault.model_copy(update={"steps": steps, "fired": bool(steps)})
        for fault in history.faults
        for steps in [[step for step in fault.steps if step < end]]
    ]
    known = history.ending is Ending.DIVERGED
    detail = history.detail if known else f"The result at step {end} differs from the recording."
    return replace(
        history,
        events=history.events[:end],
        ending=Ending.DIVERGED,
        detail=detail,
        breaches=None,
        faults=faults,
    )


def unchecked_words(history: History) -> list[NotChecked]:
    return [] if history.diverged_at is None else [NotChecked(check="claims"), NotChecked(check="leaks")]
