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
    writer.writerows([_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    visible = text if text.isprintable() else plain(text).plain
    return "'" * visible.lstrip().startswith(tuple("=+-@＝＋－＠")) + visible
