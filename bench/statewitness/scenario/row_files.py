"""Starting rows from a file. A domain imports this in containers too, which have no YAML library."""

import json
import re
from datetime import date, datetime, time
from enum import Enum
from pathlib import Path
from typing import Any

from statewitness.core.table_files import JSON_ENDINGS, heading, read_table
from statewitness_sandbox import BadInput, Seeder
from statewitness_sandbox.contracts.makers import Model, Values
from statewitness_sandbox.contracts.schema import Column
from statewitness_sandbox.errors import unknown

_ONE_GROUP = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL_COMMA = re.compile(r"[+-]?(?:\d+|\d{1,3}(?:[.\s]\d{3})+),\d+")


def load_rows(seeder: Seeder, model: Model, file: str | Path, *, encoding: str | None = None) -> list[Values]:
    """Insert the rows of a CSV, xlsx or JSON file, converted by column type, and return them.

    An empty cell takes its column's default, or else is null.
    """
    from statewitness.core.place import Place
    from statewitness.scenario.values import typed

    path, table = Path(file), seeder.table(model)
    columns = {heading(name): column for name, column in table.columns.items()}
    is_json = path.suffix.lower() in JSON_ENDINGS
    rows = []
    for line, cells, separator in read_table(path, (), columns, encoding):
        place, values = Place(path, {(): line}), {}
        for name, cell in cells.items():
            if name not in columns:
                raise place.error(unknown(f"column of {table.name}", name, table.columns))
            column = columns[name]
            if cell == "\\N" and not is_json:  # how PostgreSQL and MySQL export a null
                values[column.name] = typed(column, None, place)
                continue
            try:
                if column.is_number and isinstance(cell, str) and separator:
                    cell = _with_decimal_point(cell, separator, column.python_type is int)
                if column.is_json and cell is not None:
                    values[column.name] = cell if is_json else _parse_json(cell)
                elif cell is not None or is_json:
                    values[column.name] = typed(column, _as_scenario_value(column, cell), place)
            except BadInput as error:
                problem = str(error).removeprefix(f"{path}:{line}: ")
                raise place.error(f"{column.name}: {problem}") from None
        with place.locate_errors():
            rows.append(seeder.insert(model, **values))
    return rows


def _with_decimal_point(number: str, separator: str, is_whole: bool) -> str:
    """Where commas do not separate cells, they may be decimal commas."""
    # Semicolons are how spreadsheets save CSV where a point groups thousands.
    if (grouped := _ONE_GROUP.fullmatch(number)) and (is_whole or separator == ";" or grouped[1] == ","):
        whole, fraction = number.split(grouped[1])
        raise BadInput(
            f"{number} could be {whole}{fraction} or a number with decimals. "
            f"Write {whole}{fraction}, or {number}0."
        )
    if separator != "," and _DECIMAL_COMMA.fullmatch(number):
        return re.sub(r"[.\s]", "", number).replace(",", ".")
    return number


def _parse_json(cell: object) -> Any:
    try:
        return json.loads(cell) if isinstance(cell, str) else cell
    except (ValueError, RecursionError) as error:
        raise BadInput(f"not valid JSON: {error}.") from None


def _as_scenario_value(column: Column, cell: object) -> object:
    kind = column.python_type
    if issubclass(kind, Enum) and cell is not None:
        # A database's export holds names, and people write values.
        members = kind.__members__
        return ({**members} | {str(member.value): member for member in members.values()}).get(str(cell), cell)
    if isinstance(cell, datetime) and kind is date and cell.time() == time():
        return cell.date()
    if isinstance(cell, bool | float | int | date | time):
        return str(cell)
    if cell in ("NULL", "\\N") and kind is not str:
        return None
    return cell
