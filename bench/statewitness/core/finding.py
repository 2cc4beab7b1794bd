"""One thing that went wrong."""

from typing import Any, Literal, NamedTuple

from statewitness.core.history import Record
from statewitness_sandbox.contracts.change import Key

Severity = Literal["veto", "fail", "note"]
Layer = Literal["input", "routing", "retrieval", "step", "trajectory", "state", "business"]


class Cell(Record):
    """Where in the database a finding is."""

    table: str
    row: Key | None = None
    field: str | None = None
    expected: str | None = None
    found: Any = None


class Finding(Record):
    code: str
    layer: Layer
    severity: Severity
    step: int | None
    """An index into the history. None for something that was never done."""
    message: str
    cell: Cell | None = None


class NotChecked(Record):
    """A check that could not be made. It is never counted as passed."""

    check: str


class Measure(NamedTuple):
    """A figure or a label for reports. It has no bearing on the verdict."""

    name: str
    value: float | bool | str


Result = Finding | NotChecked | Measure
