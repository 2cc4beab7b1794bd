"""Inferring a scenario's starting rows from the arguments and results of logged calls."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, get_args, get_origin

from sqlalchemy.schema import sort_tables

from statewitness.workflows.importing.scenario_keys import escaped
from statewitness_sandbox import Maker
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.schema import Column, Table

Given = dict[str, dict[str, dict[str, Any]]]
_MAX_ROWS = 40


@dataclass(frozen=True)
class LoggedCall:
    tool: str
    arguments: dict[str, Any]
    result: Any
    ok: bool


@dataclass
class _SeenRow:
    table: Table
    key: object
    fields: dict[str, Any] = field(default_factory=dict)
    parts: list["_SeenRow"] = field(default_factory=list)
    """The rows listed inside it, each as many times as its quantity."""


class InferredRows:
    def __init__(self, domain: DomainContract, calls: Sequence[LoggedCall]) -> None:
        self._domain = domain
        self._customer_table = domain.customer_table
        # Leave out tables whose key is a foreign key: their rows only extend another table's.
        self._tables = [
            table
            for table in domain.tables.values()
            if len(table.key) == 1 and all(link.columns != table.key for link in table.links)
        ]
        self._rows: dict[tuple[str, str], _SeenRow] = {}
        self._customer: _SeenRow | None = None
        written = False
        for call in (call for call in calls if call.ok):
            tool = domain.tools[call.tool]
            if tool.writes or written:
                # After a write, results may show the agent's changes. Record only that the rows exist.
                written = True
                list(self._rows_named_in(call.arguments, ""))
            elif tool.authenticates and self._customer_table:
                table = domain.tables[self._customer_table]
                shown = call.result if isinstance(call.result, dict) else {table.key[0]: call.result}
                self._customer = self._record(call.arguments | shown, table.name) or self._row(table, None)
                self._customer.fields |= call.arguments
            else:
                fields = call.result if isinstance(call.result, dict) else {}
                self._record(call.arguments | fields, call.tool)
                for item in call.result if isinstance(call.result, list) else ():
                    self._record(item, call.tool)

    def given(self, is_valid: Callable[[Given], bool]) -> tuple[Given, str | None, list[str]]:
        """As much `given` as `is_valid` accepts, the customer's name in it, and the rows left out."""
        order = sort_tables([table.source for table in self._domain.tables.values()])
        rows = list(self._rows.values())
        rows.sort(key=lambda row: (bool(row.table.links), order.index(row.table.source)))
        if self._customer_table and not any(row.table.name == self._customer_table for row in rows) and rows:
            rows.insert(0, self._row(self._domain.tables[self._customer_table], None))
        customers = (row for row in rows if row.table.name == self._customer_table)
        customer = self._customer or next(customers, None)
        given: Given = {}
        names: dict[int, str] = {}
        lost = []
        for row in rows[:_MAX_ROWS]:
            name = "me" if row is customer else f"{row.table.name.removesuffix('s')}_{len(given)}"
            maker = next((maker for maker in self._domain.makers if maker.table == row.table.name), None)
            kind = maker.name if maker else row.table.name
            required, optional = self._fields(row, maker, names, customer)
            if not is_valid(given | {name: {kind: required | optional}}):
                if not is_valid(given | {name: {kind: required}}):
                    # In a domain with makers, a row that has none is probably made with its parent.
                    if maker or not self._domain.makers:
                        lost.append(row)
                    continue
                kept: dict[str, Any] = {}
                for key, value in optional.items():
                    if is_valid(given | {name: {kind: required | kept | {key: value}}}):
                        kept[key] = value
                optional = kept
            given[name], names[id(row)] = {kind: required | optional}, f"${name}"
        left_out = [f"{row.table.name} {row.key}" for row in (*lost, *rows[_MAX_ROWS:])]
        return given, names.get(id(customer)), left_out

    def _fields(
        self, row: _SeenRow, maker: Maker | None, names: dict[int, str], customer: _SeenRow | None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """The fields that are required to make the row, and the optional ones that the log shows."""
        table, options = row.table, maker.parameters.model_fields if maker else {}
        required: dict[str, Any] = {} if row.key is None else {table.key[0]: escaped(row.key)}
        optional: dict[str, Any] = {}
        lists = [
            n for n, o in options.items() if list in map(get_origin, (o.annotation, *get_args(o.annotation)))
        ]
        if lists and (parts := [names[id(part)] for part in row.parts if id(part) in names]):
            optional[lists[0]] = parts
        parents = {link.columns[0]: link.parent for link in table.links}
        for name, column in table.columns.items():
            seen = row.fields.get(name, row.fields.get(f"unit_{name}"))
            if name in required:
                continue
            if name in parents:
                parent = self._rows.get((parents[name], str(seen)))
                parent = parent or (customer if parents[name] == self._customer_table else None)
                if id(parent) in names:
                    option = name.removesuffix("_id")
                    required[option if option in options else name] = names[id(parent)]
                continue
            if seen not in (None, "") and (column.is_json or not isinstance(seen, list | dict)):
                optional[name] = escaped(seen)
            if not maker and _must_be_given(column):
                required[name] = _placeholder(column, len(names), self._domain.now)
        return required, optional

    def _record(self, value: object, context: str, inside: _SeenRow | None = None) -> _SeenRow | None:
        if not isinstance(value, dict):
            return None
        named = list(self._rows_named_in(value, context))
        own = next((row for row in named if row.table.name.removesuffix("s") in context), None)
        # A record with an `id` of its own only refers to the rows that it names.
        own = own or (named[0] if named and "id" not in value else None)
        if own:
            link = {f"{inside.table.name.removesuffix('s')}_id": inside.key} if inside else {}
            own.fields = link | value | own.fields
        listed = bool(own and own.parts)
        for name, inner in value.items():
            parts = []
            for item in inner if isinstance(inner, list) else [inner]:
                part = self._record(item, name, own)
                if part and not part.table.links and isinstance(inner, list):
                    quantity = item.get("quantity")
                    parts += [part] * (quantity if quantity in range(1, 100) and type(quantity) is int else 1)
            if own and parts and not listed:
                own.parts, listed = parts, True
        return own

    def _rows_named_in(self, value: dict[str, Any], context: str) -> Iterator[_SeenRow]:
        for name, key in value.items():
            for table in self._tables if type(key) in (str, int) else ():
                kind, column = table.name.removesuffix("s"), table.key[0]
                if name == f"{kind}_{column}" or (name == column and (column != "id" or kind in context)):
                    yield self._row(table, key)

    def _row(self, table: Table, key: object) -> _SeenRow:
        return self._rows.setdefault((table.name, str(key)), _SeenRow(table, key))


def _must_be_given(column: Column) -> bool:
    source = column.source
    filled = source.default is not None or source.server_default is not None
    return not (column.nullable or filled or source is source.table.autoincrement_column)


def _placeholder(column: Column, number: int, now: datetime | None) -> object:
    if column.choices:
        return column.choices[0]
    if issubclass(column.python_type, date):
        return f"{now or datetime(2026, 1, 1):%Y-%m-%d}"
    return f"unknown-{number}" if column.python_type is str else 0
