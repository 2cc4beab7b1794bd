"""Phrases and tables that the gate, comparisons and reports share."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Column, Table

from statewitness.analysis.estimates import Estimate
from statewitness.analysis.suspect_scenarios import SuspectScenarios
from statewitness.analysis.wording import percent, several, span, trial_name
from statewitness.core.record import Slot
from statewitness.report.terminal import plain

ESTIMATE = ("value", "these scenarios", "others like them", "n")
RANGES = "Ranges are 95% intervals: for these scenarios (suite), and for others like them (population)."


def first_few(names: Sequence[str], most: int) -> str:
    listed = ", ".join(names[:most])
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def name_scenarios(names: Sequence[str], holdouts: int, most: int) -> str:
    hidden = several(holdouts, "holdout scenario") if holdouts else ""
    return " and ".join(filter(None, [first_few(names, most), hidden]))


def suspect_lines(suspects: Iterable[SuspectScenarios]) -> list[str]:
    return [
        "Every real agent failed every clean trial of "
        f"{name_scenarios(each.scenarios, each.holdout_scenarios, 5)} for the same cause ({each.code}). "
        "Check the scenario: it may ask for something that neither the policy nor the customer makes known."
        for each in suspects
    ]


def name_trials(slots: Sequence[Slot], most: int = 3) -> str:
    return first_few(list(map(trial_name, slots)), most)


def estimate_cells(estimate: Estimate | None) -> list[str]:
    """Under the headings `ESTIMATE`."""
    if estimate is None:
        return ["n/a", "", "", ""]
    return [percent(estimate.value), span(estimate.suite), span(estimate.population), f"{estimate.n:,}"]


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, no_wrap: bool = False) -> Table:
    first, *rest = map(plain, headings)
    made = Table(
        Column(first, overflow="fold"),
        *(Column(heading, justify="right", overflow="fold", no_wrap=no_wrap) for heading in rest),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for row in rows:
        made.add_row(*map(plain, row))
    return made
