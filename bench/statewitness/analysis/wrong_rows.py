"""The rows that findings are about, each once, with what was expected and what was found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from statewitness.checks.describe import cells, column_change
from statewitness.checks.forbidden import expected_untouched
from statewitness.core.finding import Cell, Finding
from statewitness.core.history import History
from statewitness.scenario.expectations import show
from statewitness_sandbox.contracts.change import label

_NO_ROW = "no such row"


@dataclass(frozen=True)
class WrongValue:
    field: str | None
    """None for the row as a whole."""
    expected: str
    found: str


@dataclass(frozen=True)
class WrongRow:
    name: str
    values: list[WrongValue]


class WrongRows:
    """Works from the history, since older records hold a value on the way as the expected one."""

    def __init__(self, history: History, failing: Sequence[Finding]) -> None:
        self._history = history
        # What a row passed through is held against what it should have ended as.
        in_order = sorted(failing, key=lambda each: (each.step is None, each.step))
        self._due = {
            (_name(each.cell), each.cell.field): each.cell.expected
            for each in in_order
            if each.cell and each.cell.field and each.code in ("target_missed", "unexpected_change")
        }

    def of(self, findings: Sequence[Finding]) -> list[WrongRow]:
        rows: dict[object, tuple[str, dict[object, WrongValue]]] = {}
        for place, finding in enumerate(findings):
            if cell := finding.cell:
                _, values = rows.setdefault(_name(cell) if cell.row else place, (_name(cell), {}))
                for value in self._values(finding, cell):
                    values.setdefault(value.field or value.expected, value)
        return [WrongRow(name, list(values.values())) for name, values in rows.values()]

    def _values(self, finding: Finding, cell: Cell) -> Iterator[WrongValue]:
        if not cell.field:
            yield _whole_row(finding, cell)
        elif finding.code == "forbidden_change" and (values := self._forbidden(finding, cell)):
            yield from values
        else:
            due = self._due.get((_name(cell), cell.field)) if finding.code == "unexpected_change" else None
            yield WrongValue(cell.field, due or cell.expected or _NO_ROW, show(cell.found))

    def _forbidden(self, finding: Finding, cell: Cell) -> list[WrongValue]:
        """A cell holds one column, and the message has them all. Each is found as the call left it."""
        journal = self._history.journal_by_row.get((cell.table, *(cell.row or {}).values()), ())
        changes = [change for step, change in journal if step == finding.step and change.after]
        return [
            WrongValue(name, expected_untouched(self._history, change, name), show(last[name]))
            for change in changes
            if change.before and (last := changes[-1].after)
            for name in change.fields
            if column_change(change, name) in finding.message
        ]


def _name(cell: Cell) -> str:
    return label(cell.table, cell.row) if cell.row else cell.table


def _whole_row(finding: Finding, cell: Cell) -> WrongValue:
    if cell.found is None:
        stated = cell.expected if finding.code != "forbidden_change" else None
        return WrongValue(None, stated or "the row to stay", "it deleted" if cell.row else "none")
    found = cells(cell.found, cell.row or {}) if isinstance(cell.found, dict) else show(cell.found)
    if finding.code == "forbidden_change" or not cell.expected:
        return WrongValue(None, _NO_ROW, f"a row with {found}" if found else "a row")
    return WrongValue(None, cell.expected, found or "it broken")
