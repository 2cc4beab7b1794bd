"""What re-grading changed in a run."""

from collections import defaultdict

from statewitness.analysis.run import Run
from statewitness.core.record import Slot, VerdictChange


def verdict_changes(run: Run) -> list[tuple[Slot, VerdictChange]]:
    """From every time that the run was re-graded, even if the trial has been played again since."""
    records = run.folder.scan() if run.manifest.regrades else ()
    by_attempt = {(trial.slot, trial.attempt): trial.verdict_changes for _, trial in records}
    return [(slot, change) for (slot, _), changes in by_attempt.items() for change in changes]


def left_ungraded(run: Run) -> dict[str, list[str]]:
    """For each reason, the scenarios that the last regrade left ungraded."""
    reasons: dict[str, list[str]] = defaultdict(list)
    for name, reason in run.manifest.regrades[-1].ungraded.items():
        reasons[reason].append(name)
    return dict(reasons)
