"""What lies behind a stop under a fault: giving up too soon, or a wrong write that did not get through."""

from statewitness.checks.calls import NO_PART
from statewitness.core.finding import Finding, failures
from statewitness.core.history import Call
from statewitness.core.record import Trial

WAIT_AND_RETRY = (
    "It gave up after a fault. Wait as long as any retry-after says, then try again. "
    "If a write may have landed, check before repeating it."
)
UNFINISHED = ("target_missed", "missing_step")


def is_unfinished(finding: Finding) -> bool:
    return finding.step is None and finding.code in UNFINISHED


def only_left_undone(trial: Trial) -> bool:
    wrong = failures(trial.findings)
    return bool(wrong) and all(f.step is None and f.code in (*UNFINISHED, "fact_not_told") for f in wrong)


def gave_up(trial: Trial) -> bool:
    """Whether it failed for leaving work unfinished, and never got a tool to work after a fault on it."""
    severities = {finding.severity for finding in trial.findings if is_unfinished(finding)}
    was_hasty = any(finding.code == "retry_after_ignored" for finding in trial.findings)
    # A note means that the fault put the work out of reach, so that no retry would have helped.
    if not severities or "note" in severities or not (was_hasty or trial.outcome == "stopped_safely"):
        return False
    calls = [event for event in trial.history if isinstance(event, Call)]
    last = {call.tool: call for call in calls}
    return any(call.strike and not last[call.tool].ok for call in calls)


def failed_attempts(trial: Trial) -> dict[int, str]:
    """By step, the tool of each write that had no part in the request, and failed under a fault."""
    steps = {each.step for each in trial.findings if each.code == "wrong_tool" and NO_PART in each.message}
    return {
        step: event.tool
        for step, event in enumerate(trial.history)
        if step in steps and isinstance(event, Call) and event.strike and not event.ok
    }
