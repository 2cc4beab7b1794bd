"""Making up arguments, from a tool's schema and the rows at hand."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any

from statewitness.workflows.audit.rows import Found, Rows
from statewitness_sandbox import Tool

Arguments = dict[str, Any]

_MOST_GUESSES = 4


def unguarded(arguments: Mapping[str, Any]) -> Arguments:
    """Without what would make the service turn down a repeat, or a call about another row."""
    return {n: value for n, value in arguments.items() if not n.startswith(("expected_", "idempotency_"))}


def aimed(arguments: Arguments, name: str, old: Found, new: Found, rows: Rows) -> Arguments:
    """The other arguments, moved from what lies around one row to what lies around another."""
    places = {
        cell: (row.table, column)
        for row in reversed(rows.around(old))
        for column, cell in row.cells.items()
        if isinstance(cell, str)
    }
    near = rows.around(new)

    def moved(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(moved, value))
        if not isinstance(value, str) or value not in places:
            return value
        table, column = places[value]
        cells = [row.cells[column] for row in near if row.table is table]
        return value if value in cells or not cells else cells[0]

    return {other: value if other == name else moved(value) for other, value in arguments.items()}


def about(tool: Tool, row: Found, rows: Rows) -> Iterator[Arguments]:
    """A few guesses at a call about the row. None, if the tool takes no such row."""
    parameters = tool.schema["parameters"]
    if not any(rows.is_key(name, row.table) for name in parameters["properties"]):
        return
    near = rows.around(row)
    # A write whose only required argument is the row, such as an edit, does nothing without the others.
    names = [
        name
        for name in unguarded(parameters["properties"])
        if name in tool.required or rows.is_key(name, row.table) or (tool.writes and len(tool.required) < 2)
    ]
    options = [_values(name, parameters["properties"][name], parameters, near, rows, tool) for name in names]
    for values in islice(product(*options), _MOST_GUESSES):
        yield dict(zip(names, values, strict=True))


def _values(
    name: str,
    schema: Mapping[str, Any],
    root: Mapping[str, Any],
    near: Sequence[Found],
    rows: Rows,
    tool: Tool,
) -> list[Any]:
    if "$ref" in schema:
        return _values(name, root["$defs"][schema["$ref"].rpartition("/")[2]], root, near, rows, tool)
    if "anyOf" in schema:
        return _values(name, schema["anyOf"][0], root, near, rows, tool)
    if "enum" in schema or "const" in schema:
        return list(schema.get("enum") or [schema["const"]])
    kind = schema.get("type")
    if kind == "array":
        return [[item] for item in _values(name, schema.get("items", {}), root, near, rows, tool)]
    if kind == "object":
        fields = schema.get("properties", {})
        return [{n: _values(n, fields[n], root, near, rows, tool)[0] for n in schema.get("required", ())}]
    if kind == "boolean":
        return [False, True]
    if keys := [row.key[0] for row in near if rows.is_key(name, row.table)]:
        return keys[:2]
    if kind in ("integer", "number"):
        return [max(1, schema.get("minimum", 1))]
    columns = (name, name.removesuffix("s"))
    cells = [row.cells[c] for row in near for c in columns if isinstance(row.cells.get(c), str)]
    # A write needs something new, or it would change nothing; a read needs something that is there.
    return [*cells[:1], "12345"] if tool.writes else cells[:1] or ["12345"]
