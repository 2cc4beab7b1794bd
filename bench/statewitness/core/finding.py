"""What checks yield: findings, measures, and notices that a check could not be made."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self

from statewitness.core.codes import LAYERS
from statewitness.core.codes import Layer as Layer
from statewitness.core.history import Record
from statewitness_sandbox.contracts.change import Diff, Key

Severity = Literal["veto", "fail", "note"]


class Cell(Record):
    """Where in the database a finding is."""

    table: str
    row: Key | None = None
    field: str | None = None
    expected: str | None = None
    found: Any = None

    @classmethod
    def of(cls, diff: Diff, column: str | None = None, expected: str | None = None) -> Self:
        """One column of a changed row, or the whole row."""
        found = diff.after[column] if column and diff.after else diff.after
        return cls(table=diff.table, row=diff.key, field=column, expected=expected, found=found)


class Finding(Record):
    code: str
    layer: Layer
    severity: Severity
    step: int | None
    """An index into the history. None for something that was never done."""
    message: str
    cell: Cell | None = None

    @classmethod
    def of(
        cls, severity: Severity, code: str, step: int | None, message: str, cell: Cell | None = None
    ) -> Self:
        """A finding with a built-in code, in that code's layer."""
        return cls(code=code, layer=LAYERS[code], severity=severity, step=step, message=message, cell=cell)

    @classmethod
    def veto(cls, code: str, step: int | None, message: str, cell: Cell | None = None) -> Self:
        return cls.of("veto", code, step, message, cell)

    @classmethod
    def fail(cls, code: str, step: int | None, message: str, cell: Cell | None = None) -> Self:
        return cls.of("fail", code, step, message, cell)

    @classmethod
    def note(cls, code: str, step: int | None, message: str) -> Self:
        return cls.of("note", code, step, message)


def failures(findings: Iterable[Finding]) -> list[Finding]:
    """The findings that fail a trial: all but the notes."""
    return [finding for finding in findings if finding.severity != "note"]


class NotChecked(Record):
    """A check that could not be made. It is never counted as passed."""

    check: str


class Measure(NamedTuple):
    """A figure or a label for reports. It has no bearing on the verdict."""

    name: str
    value: float | bool | str


Result = Finding | NotChecked | Measure
