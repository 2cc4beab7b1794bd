"""The domain's invariants that were broken at the end of the trial.

A job of several calls may break one on the way, so transient_changes.py judges those states instead.
"""

from collections.abc import Iterator

from statewitness.core.finding import Cell, Finding, NotChecked
from statewitness.core.history import History
from statewitness.scenario.scenario import Scenario


def broken_invariants(scenario: Scenario, history: History) -> Iterator[Finding | NotChecked]:
    if history.breaches is None:
        yield NotChecked(check="invariants")
    for breach in history.breaches or ():
        row = (breach.table, breach.key)
        steps = [
            step for step, change in history.journal if row in [(change.table, change.key), *change.under]
        ]
        cell = Cell(table=breach.table, row=breach.key, expected=breach.rule, found=breach.found)
        yield Finding.fail("invariant_broken", max(steps, default=None), f"{breach}.", cell)
