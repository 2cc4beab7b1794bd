"""The CSV file that people label: safe to open in a spreadsheet, and read back as they save it."""

import csv
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from statewitness.core.mentions import folded
from statewitness.core.table_files import read_table
from statewitness_sandbox.errors import BadInput

# Excel holds 32,767 UTF-16 units in a cell, and a character can take two.
_CELL_LENGTH = 16_000
# A spreadsheet may split cells at a semicolon or a tab, so a formula could start after those too.
_FORMULA = re.compile(r"""(^|[,;\t\n])(?=[ "]{0,20}[=+\-@＝＋－＠])""")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_COLUMNS_READ = ("id", "label")
_YES = "yes, y, true, t, 1, 1.0, 1.00, met, pass, 是, 是的, 对, 符合"
_NO = "no, n, false, f, 0, 0.0, 0.00, not met, unmet, fail, 否, 不是, 不对, 不符合"
_MEANINGS = dict.fromkeys(_YES.split(", "), True) | dict.fromkeys(_NO.split(", "), False)


class SheetRow(NamedTuple):
    id: str
    scenario: str
    statement: str
    transcript: str


def write_sheet(path: Path, rows: Sequence[SheetRow]) -> None:
    starts = range(0, max(len(row.transcript) for row in rows), _CELL_LENGTH)
    more = [f"transcript {number}" for number in range(2, len(starts) + 1)]
    try:
        # Without the byte-order mark, Excel does not read the file as UTF-8.
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            writer.writerow(["id", "label", "statement", "scenario", "transcript", *more])
            for row in rows:
                parts = (row.transcript[start : start + _CELL_LENGTH] for start in starts)
                writer.writerow(map(_escape_formulas, [row.id, "", row.statement, row.scenario, *parts]))
    except FileExistsError:
        raise BadInput(f"{path} exists, and may hold someone's labels. Use another --out.") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def _escape_formulas(text: str) -> str:
    return _FORMULA.sub(r"\1'", _CONTROL.sub(" ", text))


def read_sheet(path: Path, ids: Collection[str], encoding: str | None) -> dict[str, bool]:
    """The label of each row that has one."""
    labels: dict[str, bool] = {}
    for line, cells, _ in read_table(path, _COLUMNS_READ, encoding=encoding):
        key, typed = (
            "" if cells.get(name) is None else folded(str(cells[name])).strip() for name in _COLUMNS_READ
        )
        if not typed:
            continue
        if (label := _MEANINGS.get(typed.rstrip(".。!"))) is None:
            raise BadInput(
                f"{path}:{line}: the label {typed[:40]!r} is not yes or no. Leave it blank if unsure."
            )
        if key not in ids:
            raise BadInput(
                f"{path}:{line}: the id {key[:40]!r} is not one of this run's. "
                "The file is from another run, or the trial has been played again."
            )
        if labels.setdefault(key, label) != label:
            raise BadInput(f"{path}:{line}: {key} is labelled both yes and no. Keep one.")
    if not labels:
        raise BadInput(f"{path} has no labels. Write yes or no in its label column.")
    return labels
