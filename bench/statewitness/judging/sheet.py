"""The CSV file that people label: safe to open in a spreadsheet, and read back as they save it."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from statewitness.files import read_text
from statewitness.mentions import folded
from statewitness_sandbox.errors import BadInput

# Excel holds 32,767 UTF-16 units in a cell, and a character can take two.
_CELL = 16_000
# A spreadsheet that expects another separator starts a cell after that one too.
_FORMULA = re.compile(r"""(^|[,;\t\n])(?=[ "]{0,20}[=+\-@＝＋－＠])""")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_MEANINGS = {
    **dict.fromkeys(
        ("yes", "y", "true", "t", "1", "1.0", "1.00", "met", "pass", "是", "是的", "对", "符合"), True
    ),
    **dict.fromkeys(
        (
            "no",
            "n",
            "false",
            "f",
            "0",
            "0.0",
            "0.00",
            "not met",
            "unmet",
            "fail",
            "否",
            "不是",
            "不对",
            "不符合",
        ),
        False,
    ),
}


class Row(NamedTuple):
    id: str
    scenario: str
    statement: str
    transcript: str


def write_sheet(path: Path, rows: Sequence[Row]) -> None:
    starts = range(0, max(len(row.transcript) for row in rows), _CELL)
    more = [f"transcript {number}" for number in range(2, len(starts) + 1)]
    try:
        # Without the byte-order mark, Excel does not read the file as UTF-8.
        with path.open("x", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            writer.writerow(["id", "label", "statement", "scenario", "transcript", *more])
            for row in rows:
                parts = (row.transcript[start : start + _CELL] for start in starts)
                writer.writerow(map(_inert, [row.id, "", row.statement, row.scenario, *parts]))
    except FileExistsError:
        raise BadInput(f"{path} exists, and may hold someone's labels. Use another --out.") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None


def _inert(text: str) -> str:
    return _FORMULA.sub(r"\1'", _CONTROL.sub(" ", text))


def read_sheet(path: Path, ids: Collection[str]) -> dict[str, bool]:
    """The label of each row that has one."""
    labels: dict[str, bool] = {}
    for line, key, typed in _rows(path):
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


def _rows(path: Path) -> Iterator[tuple[int, str, str]]:
    """The line, id and label of each row under the header, whose separator is the file's."""
    text = read_text(path)
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        header: list[str] = []
        line = 1
        try:
            for row in reader:
                cells = [folded(cell).strip() for cell in row]
                if "id" in cells and "label" in cells:
                    if cells.count("label") > 1:
                        raise BadInput(f"{path}:{line}: there are two label columns. Keep one.")
                    header = cells
                elif header:
                    named = dict(zip(header, cells, strict=False))
                    yield line, named.get("id", ""), named.get("label", "")
                line = reader.line_num + 1
        except csv.Error as error:
            if header:
                raise BadInput(f"{path}:{line}: this cannot be read as CSV: {error}.") from None
        if header:
            return
    raise BadInput(f"{path} has no header with the columns id and label. Save the exported file as CSV.")
