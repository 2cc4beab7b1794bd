"""What a gate says of a run whose verdicts are not those that its trials got when they were played."""

from collections.abc import Iterator

from statewitness.analysis.regrades import verdict_changes
from statewitness.analysis.run import Run
from statewitness.analysis.sample import Sample
from statewitness.analysis.wording import several, trial_name
from statewitness.gating.result import RuleResult

_MOST_NAMED = 20


def regrade_rules(run: Run, sample: Sample, holdout: bool) -> Iterator[RuleResult]:
    """A rule rather than a note, so that every form of the result shows it."""
    if not run.manifest.regrades:
        return
    # Those that became a pass come first, since a reader should doubt them most.
    own = [(slot, change) for slot, change in verdict_changes(run) if slot[0] == sample.agent]
    changes = sorted(own, key=lambda each: not each[1].after.startswith("pass"))
    nameable = set(sample.shown((slot for slot, _ in changes), holdout))
    named = [f"{trial_name(slot)}, {c.before} to {c.after}" for slot, c in changes if slot in nameable][
        :_MOST_NAMED
    ]
    reason = f"This run was re-graded from {', and that from '.join(reversed(run.manifest.sources))}. "
    reason += f"{several(len(changes), 'verdict') if changes else 'No verdict'} changed"
    if named:
        rest = [f"and {len(changes) - len(named):,} more"] if len(named) < len(changes) else []
        reason += f": {'; '.join([*named, *rest])}"
    ungraded = {name for regrade in run.manifest.regrades for name in regrade.ungraded}
    unplayed = bool(ungraded and sample.score.not_run)
    if ungraded:
        reason += f". {several(len(ungraded), 'scenario')} could not be re-graded, and "
        reason += "must be played again" if unplayed else "had to be played again"
    slots = list(dict.fromkeys(slot for slot, _ in changes))
    yield RuleResult(
        "evidence", "re-graded", "inconclusive" if unplayed else "pass", f"{reason}.", trials=slots
    )
