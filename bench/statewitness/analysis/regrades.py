"""What re-grading changed in a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from statewitness.analysis.run import Run
from statewitness.core.record import Slot, VerdictChange


def verdict_changes(run: Run, agent: str | None = None) -> Iterator[tuple[Slot, VerdictChange]]:
    """From every time that the run was re-graded."""
    for _, trial in run.folder.latest(agent) if run.manifest.regrades else ():
        yield from ((trial.slot, change) for change in trial.verdict_changes)


def left_ungraded(run: Run) -> dict[str, list[str]]:
    """For each reason, the scenarios that were left ungraded and have not been played since."""
    counts = Counter(
        slot[1] for slot in run.folder.index if slot[2] in run.manifest.scenarios[slot[1]].phrasings
    )
    reasons: dict[str, list[str]] = defaultdict(list)
    for name, reason in {
        k: v for regrade in run.manifest.regrades for k, v in regrade.ungraded.items()
    }.items():
        entry = run.manifest.scenarios[name]
        if counts[name] < entry.trials * len(entry.phrasings) * len(run.manifest.agents):
            reasons[reason].append(name)
    return dict(reasons)
