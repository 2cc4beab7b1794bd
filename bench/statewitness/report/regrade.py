"""What a regrade changed, in the terminal."""

from collections.abc import Iterator

from rich.text import Text

from statewitness.analysis.regrades import left_ungraded, verdict_changes
from statewitness.analysis.run import Run
from statewitness.analysis.wording import several, trial_name
from statewitness.report.terminal import plain

_MOST_REASONS = 3


def regrade_lines(run: Run) -> Iterator[Text]:
    last = len(run.manifest.regrades) - 1
    changes = [(slot, change) for slot, change in verdict_changes(run) if change.regrade == last]
    changed = several(len(changes), "verdict") if changes else "No verdict"
    yield plain(f"\nRe-graded from {run.manifest.sources[last]}. {changed} changed.", "bold")
    for slot, change in changes:
        yield plain(f"  {trial_name(slot)} by {slot[0]}: was {change.before}, is now {change.after}")
        yield from (plain(f"    {reason}", "dim") for reason in change.reasons[:_MOST_REASONS])
        if more := change.reasons[_MOST_REASONS:]:
            yield plain(f"    and {len(more)} more", "dim")
    for reason, names in left_ungraded(run).items():
        yield plain(f"Left ungraded: {', '.join(names)}. Why: {reason}.", "yellow")
    if changes:
        yield plain(
            f"No solution was played. To check corrected scenarios: statewitness audit {run.manifest.suite}"
        )
