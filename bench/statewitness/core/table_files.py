"""Reads a table with a header from CSV, xlsx or JSON."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from statewitness.core.files import missing, read_text
from statewitness.core.mentions import folded
from statewitness_sandbox.errors import BadInput

JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_Lines = list[tuple[int, list[Any] | csv.Error]]
_MOST_ABOVE_HEADER = 100
_SEPARATORS = ",;\t|"
_OTHER_ENCODING = ", or name its encoding with --encoding (in Python, encoding=)"
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt(?:summe)?|合计|总计|合計)"
    r"(?:\W+(?:[a-z]{3}|\d+ \w+))?\W*"  # a currency, or a count of rows
)
_FIGURE = re.compile(r"\W*\d[\d\W]*")


class TableRow(NamedTuple):
    line: int
    cells: dict[str, Any]
    """Keyed by `heading(column)`. An empty cell of a sheet is None."""
    separator: str | None = None
    """Of a CSV file."""


def heading(name: object) -> str:
    """A column's name, normalised to lower case with underscores."""
    return re.sub(r"[\s_-]+", "_", folded(str(name)).strip())


def read_table(
    path: Path, needed: Collection[str], known: Collection[str] = (), encoding: str | None = None
) -> list[TableRow]:
    """The rows that are not empty. The header is the row with all of `needed` and most of `known`."""
    if path.suffix.lower() in JSON_ENDINGS:
        return list(_objects(path, encoding))
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise BadInput(f"{path} is in a format that is not read. Save it as xlsx or CSV.")
    is_workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    text = "" if is_workbook else read_text(path, None, encoding, _OTHER_ENCODING)
    candidates = _sheets(path) if is_workbook else [_split(text, each) for each in _SEPARATORS]
    wanted = {*needed, *known}
    headers = [
        (len(named), -index, number)
        for number, lines in enumerate(candidates)
        for index, (_, cells) in enumerate(lines[:_MOST_ABOVE_HEADER])
        if isinstance(cells, list) and (named := {*map(heading, cells)} & wanted) and named >= {*needed}
    ]
    if not headers:
        starts = [cells for lines in candidates for _, cells in lines[:5] if isinstance(cells, list)]
        widest = ", ".join(str(cell)[:30] for cell in max(starts, key=len, default=[])[:12] if cell)
        names = " and ".join(needed) or ", ".join(known)
        raise BadInput(
            f"{path} has no header with the columns {names}. It starts with: {widest or 'nothing'}."
        )
    if is_workbook and len({number for *_, number in headers}) > 1:
        raise BadInput(f"{path} has several sheets with this header. Save each in a file of its own.")
    _, index, number = max(headers, key=lambda header: header[:2])
    rows = list(
        _rows(path, candidates[number][-index:], wanted, None if is_workbook else _SEPARATORS[number])
    )
    if rows and _is_total(rows[-1]):
        raise BadInput(
            f"{path}:{rows[-1].line}: the last row looks like a Total. "
            "Delete it or, if it is a record, move it up."
        )
    return rows


def _is_total(row: TableRow) -> bool:
    first, *rest = (
        (str(cell) for cell in row.cells.values() if cell is not None) if any(row.cells.values()) else [""]
    )
    return bool(_TOTAL.fullmatch(folded(first))) and all(map(_FIGURE.fullmatch, rest))


def _rows(path: Path, lines: _Lines, wanted: set[str], separator: str | None) -> Iterator[TableRow]:
    header: list[str] = []
    for line, cells in lines:
        if isinstance(cells, csv.Error):
            raise BadInput(f"{path}:{line}: this cannot be read as CSV: {cells}. Check its quotes.")
        cells = [(cell.strip() or None) if isinstance(cell, str) else cell for cell in cells]
        names = ["" if cell is None else heading(cell) for cell in cells]
        if not header or names == header:
            header = names
            for name in (name for name in wanted if header.count(name) > 1):
                raise BadInput(f"{path}:{line}: there are two {name} columns. Keep one.")
        elif any(cell is not None for cell in cells[len(header) :]):
            raise BadInput(
                f"{path}:{line}: this row has more cells than the header. Quote any that holds the separator."
            )
        elif any(cell is not None for cell in cells):
            named = dict.fromkeys(header) | dict(zip(header, cells, strict=False))
            yield TableRow(line, {name: cell for name, cell in named.items() if name}, separator)


def _split(text: str, separator: str) -> _Lines:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # the limit has no setting for one reader
    # Strict, or a quote that is never closed would swallow the rows after it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    lines: _Lines = []
    while True:
        line = reader.line_num + 1
        try:
            lines.append((line, next(reader)))
        except csv.Error as error:
            lines.append((line, error))
        except StopIteration:
            return lines


def _sheets(path: Path) -> list[_Lines]:
    from openpyxl import load_workbook  # slow to import, and absent from containers

    try:
        values, formulas = (load_workbook(path, data_only=computed) for computed in (True, False))
    except FileNotFoundError:
        raise BadInput(missing(path)) from None
    except (BadZipFile, KeyError, OSError, ValueError, SyntaxError):
        raise BadInput(f"{path} is not an xlsx workbook, or has a password. Save it again as xlsx.") from None
    for sheet in values.worksheets:
        for cell in (cell for row in formulas[sheet.title].iter_rows() for cell in row):
            result = sheet[cell.coordinate]
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                raise BadInput(
                    f"{path}:{cell.row}: the formula in {cell.coordinate} has no saved value. "
                    "Open the file in a spreadsheet and save it."
                )
    return [list(enumerate(map(list, sheet.iter_rows(values_only=True)), 1)) for sheet in values.worksheets]


def _objects(path: Path, encoding: str | None) -> Iterator[TableRow]:
    """Objects one after another, or in a list."""
    text, decoder = read_text(path, None, encoding, _OTHER_ENCODING), json.JSONDecoder()
    between = re.compile(r"[\s,\[\]]*")
    position, line = 0, 1
    while (gap := between.match(text, position)) and (start := gap.end()) < len(text):
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path}:{getattr(error, 'lineno', line)}: not valid JSON: {error}.") from None
        if not isinstance(value, dict):
            raise BadInput(f"{path}:{line}: expected an object, with a key for each column.")
        yield TableRow(line, {heading(name): cell for name, cell in value.items()})
        line += text.count("\n", start, position)
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise BadInput(f"{path}:{line}: the list is never closed. The file may have been cut short.")
