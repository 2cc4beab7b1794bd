"""A trial's quality score, its first wrong step, and the likely cause."""

from collections.abc import Sequence

from statewitness.core.finding import Finding, failures
from statewitness.core.history import Ending, History
from statewitness.core.record import Cause
from statewitness.scenario.scenario import Outcome

HARMFUL_CODES = ("unexpected_change", "duplicate_effect", "false_claim")
_UNSCORED_NOTES = ("fault_not_fired", "customer_lost")
_CAUSES: dict[Cause, tuple[str, ...]] = {
    "understanding": (
        "wrong_route",
        "question_executed",
        "prohibition_broken",
        "fact_not_told",
        "rubric_unmet",
    ),
    "tool_use": (
        "unknown_tool",
        "invalid_arguments",
        "invented_argument",
        "wrong_tool",
        "wrong_value",
        "empty_turn",
    ),
    "lost_context": ("loop", "unsourced_argument", "misreported_read", "duplicate_effect"),
}


def quality(
    outcome: Outcome, history: History, findings: Sequence[Finding], *, stopped_safely: bool, wasted: bool
) -> int:
    """100 clean, 75 done with waste or notes, 50 partly done or stopped safely, 0 otherwise."""
    wrong = failures(findings)
    if any(finding.severity == "veto" or finding.code in HARMFUL_CODES for finding in wrong):
        return 0
    if stopped_safely:
        return 50
    if not wrong:
        return 75 if wasted or any(finding.code not in _UNSCORED_NOTES for finding in findings) else 100
    if any(finding.code == "target_missed" and finding.step is not None for finding in wrong):
        return 0  # it wrote a wrong value
    partly = history.journal if outcome.target else any(call.ok for _, call in history.calls)
    return 50 if partly else 0


def first_wrong_step(history: History, findings: Sequence[Finding]) -> int | None:
    """For a trial that only left something out, the step at which it stopped."""
    wrong = failures(findings)
    steps = [finding.step for finding in wrong if finding.step is not None]
    return min(steps, default=len(history.events) - 1) if wrong else None


def likely_cause(history: History, findings: Sequence[Finding], step: int | None) -> Cause | None:
    if step is None:
        return "outside_dependency" if history.ending.is_error else None
    if any(fault.steps[0] <= step for fault in history.fired_faults):
        return "outside_dependency"
    if history.ending is Ending.CONTEXT_LIMIT:
        return "lost_context"
    # Findings at the first wrong step come first, then earlier ones, latest first.
    leading = sorted(
        (f for f in findings if f.step is not None and f.step <= step), key=lambda f: -(f.step or 0)
    )
    wrong = failures(findings)
    for finding in [*leading, *wrong[:1]]:
        for cause, codes in _CAUSES.items():
            if finding.code in codes:
                return cause
    here = {finding.code for finding in wrong if finding.step == step}
    if "target_missed" in here:
        return "tool_use"
    return "understanding" if here & {"unexpected_change", "forbidden_change"} else "planning"
