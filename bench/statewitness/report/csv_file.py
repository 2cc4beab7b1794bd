"""A table as CSV that is safe to open in a spreadsheet."""

import csv
from typing import TextIO

from statewitness.analysis.tables import Table
from statewitness.report.terminal import plain


def write_csv(table: Table, file: TextIO) -> None:
    columns, rows = table
    file.write("\ufeff")  # without it, Excel does not read the file as UTF-8
    # Quoted throughout, so that a reader which splits at semicolons finds no new cell inside a text.
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow(columns)
    writer.writerows(map(_escape_formula, row) for row in rows)


def _escape_formula(cell: object) -> object:
    """Text that a spreadsheet will not take for a formula."""
    if not isinstance(cell, str):
        return cell
    visible = cell if cell.isprintable() else plain(cell).plain
    return f"'{visible}" if visible.lstrip().startswith(tuple("=+-@＝＋－＠")) else visible
