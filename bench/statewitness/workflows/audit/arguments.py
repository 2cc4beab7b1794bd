"""Guessing a tool's arguments from its schema and the starting rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

from statewitness.workflows.audit.rows import RowFinder, StartingRow
from statewitness_sandbox import Tool

Arguments = dict[str, Any]

_MAX_GUESSES = 4


def without_guards(arguments: Mapping[str, Any]) -> Arguments:
    """Without idempotency keys and `expected_` values, which would stop a repeated or redirected call."""
    return {n: value for n, value in arguments.items() if not n.startswith(("expected_", "idempotency_"))}


def retargeted(
    tool: str, arguments: Arguments, name: str, old: StartingRow, new: StartingRow, rows: RowFinder
) -> Arguments:
    """Argument `name` now refers to `new`. Replace other values related to `old` with their counterparts."""
    places = {
        cell: (row.table, column)
        for row in reversed(rows.related(old))
        for column, cell in row.cells.items()
        if isinstance(cell, str)
    }
    related = rows.related(new)

    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(moved, value))
        if not isinstance(value, str) or value not in places:
            return value
        table, column = places[value]
        cells = [row.cells[column] for row in related if row.table is table]
        return value if value in cells or not cells else cells[0]

    def moved_argument(argument: str, value: Any) -> Any:
        # A number may be an amount, so it is moved only if the argument's name makes it a key.
        keys = [
            row.cells[column] for row in related if (column := rows.column_for(tool, argument, row.table))
        ]
        return keys[0] if type(value) is int and keys and value not in keys else moved(value)

    return {n: value if n == name else moved_argument(n, value) for n, value in arguments.items()}


def guess_arguments(tool: Tool, row: StartingRow, rows: RowFinder) -> Iterator[Arguments]:
    """Arguments for a few calls about the row. Empty if no parameter of the tool refers to its table."""
    parameters = tool.schema["parameters"]
    if not any(rows.column_for(tool.name, name, row.table) for name in parameters["properties"]):
        return
    related = rows.related(row)
    # A write whose only required argument is the row, such as an edit, does nothing without the others.
    names = [
        name
        for name in without_guards(parameters["properties"])
        if name in tool.required
        or rows.column_for(tool.name, name, row.table)
        or (tool.writes and len(tool.required) < 2)
    ]
    options = [
        _values(name, parameters["properties"][name], parameters, related, rows, tool) for name in names
    ]
    for values in islice(product(*options), _MAX_GUESSES):
        yield dict(zip(names, values, strict=True))


def guess_values(tool: Tool, names: Iterable[str], rows: RowFinder) -> Arguments:
    """A value for each of these arguments, from the customer's rows where one fits."""
    parameters = tool.schema["parameters"]
    return {n: _values(n, parameters["properties"][n], parameters, rows.own, rows, tool)[0] for n in names}


def _values(
    name: str,
    schema: Mapping[str, Any],
    root: Mapping[str, Any],
    related: Sequence[StartingRow],
    rows: RowFinder,
    tool: Tool,
) -> list[Any]:
    if "$ref" in schema:
        return _values(name, root["$defs"][schema["$ref"].rpartition("/")[2]], root, related, rows, tool)
    if "anyOf" in schema:
        return _values(name, schema["anyOf"][0], root, related, rows, tool)
    if "enum" in schema or "const" in schema:
        return list(schema.get("enum") or [schema["const"]])
    kind = schema.get("type")
    if kind == "array":
        return [[item] for item in _values(name, schema.get("items", {}), root, related, rows, tool)]
    if kind == "object":
        fields = schema.get("properties", {})
        return [{n: _values(n, fields[n], root, related, rows, tool)[0] for n in schema.get("required", ())}]
    if kind == "boolean":
        return [False, True]
    if keys := [
        row.cells[column] for row in related if (column := rows.column_for(tool.name, name, row.table))
    ]:
        return keys[:2]
    if kind in ("integer", "number"):
        return [max(1, schema.get("minimum", 1))]
    columns = (name, name.removesuffix("s"))
    cells = [row.cells[c] for row in related for c in columns if isinstance(row.cells.get(c), str)]
    # A write may need a new value in order to change anything. A read needs a value that exists.
    return [*cells[:1], "12345"] if tool.writes else cells[:1] or ["12345"]
