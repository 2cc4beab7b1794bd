"""How findings and reports put a row change into words."""

from collections.abc import Sequence

from statewitness.scenario.expectations import show
from statewitness_sandbox.contracts.change import Diff


def describe(diff: Diff, fields: Sequence[str] | None = None) -> str:
    """`orders[O-1] status: "paid" → "cancelled"`, or the like for a new or deleted row."""
    before, after = diff.before, diff.after
    if after is None:
        return f"{diff.label} deleted"
    if before is None:
        cells = (
            f"{name}: {show(cell)}"
            for name, cell in after.items()
            if name not in diff.key and cell is not None
        )
        return f"{diff.label} added ({', '.join(cells)})"
    steps = (f"{name}: {show(before[name])} → {show(after[name])}" for name in fields or diff.fields)
    return f"{diff.label} {', '.join(steps)}"
