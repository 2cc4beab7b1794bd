"""The domain's invariants, as the world found them at the end."""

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
        yield Finding(
            code="invariant_broken",
            layer="state",
            severity="fail",
            step=max(steps, default=None),
            message=f"{breach}.",
            cell=Cell(table=breach.table, row=breach.key, expected=breach.rule, found=breach.found),
        )
