"""How findings and reports put a row change into words."""

from collections.abc import Sequence

from statewitness.scenario.expectations import show
from statewitness_sandbox.contracts.change import Diff, Key, Row


def describe(diff: Diff, fields: Sequence[str] | None = None) -> str:
    """`orders[O-1] status: "paid" → "cancelled"`, or the like for a new or deleted row."""
    before, after = diff.before, diff.after
    if after is None:
        return f"{diff.label} deleted"
    if before is None:
        return f"{diff.label} added ({cells(after, diff.key)})"
    return f"{diff.label} {', '.join(column_change(diff, name) for name in fields or diff.fields)}"


def cells(row: Row, key: Key) -> str:
    """Those that have a value, without the key."""
    filled = (name for name, cell in row.items() if name not in key and cell is not None)
    return ", ".join(f"{name}: {show(row[name])}" for name in filled)


def column_change(update: Diff, name: str) -> str:
    assert update.before is not None and update.after is not None
    return f"{name}: {show(update.before[name])} → {show(update.after[name])}"
