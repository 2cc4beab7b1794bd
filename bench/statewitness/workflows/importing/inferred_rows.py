"""The starting rows that a conversation's calls give away."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, get_args, get_origin

from sqlalchemy.schema import sort_tables

from statewitness.workflows.importing.gold import escaped as escaped
from statewitness_sandbox import Maker
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.schema import Column, Table

Given = dict[str, dict[str, dict[str, Any]]]
_MOST_ROWS = 40


@dataclass(frozen=True)
class Logged:
    tool: str
    arguments: dict[str, Any]
    result: Any
    ok: bool


@dataclass
class _Sighting:
    table: Table
    key: object
    fields: dict[str, Any] = field(default_factory=dict)
    parts: list["_Sighting"] = field(default_factory=list)
    """The rows listed inside it, each as many times as its quantity."""


class Sightings:
    def __init__(self, domain: DomainContract, calls: Sequence[Logged]) -> None:
        self._domain = domain
        self._customers = domain.customer_table
        # A table whose key is another's holds a part of that row.
        self._tables = [
            table
            for table in domain.tables.values()
            if len(table.key) == 1 and all(link.columns != table.key for link in table.links)
        ]
        self._rows: dict[tuple[str, str], _Sighting] = {}
        self._caller: _Sighting | None = None
        written = False
        for call in (call for call in calls if call.ok):
            tool = domain.tools[call.tool]
            if tool.writes or written:
                # What is shown from now on may be the agent's doing.
                written = True
                list(self._named(call.arguments, ""))
            elif tool.authenticates and self._customers:
                table = domain.tables[self._customers]
                shown = call.result if isinstance(call.result, dict) else {table.key[0]: call.result}
                self._caller = self._see(call.arguments | shown, table.name) or self._row(table, None)
                self._caller.fields |= call.arguments
            else:
                self._see(
                    call.arguments | call.result if isinstance(call.result, dict) else call.arguments,
                    call.tool,
                )
                for item in call.result if isinstance(call.result, list) else ():
                    self._see(item, call.tool)

    def given(self, loads: Callable[[Given], bool]) -> tuple[Given, str | None, list[str]]:
        """As much as `loads` accepts; the caller's row; and the rows that could not be made."""
        order = [
            str(table.name) for table in sort_tables([each.source for each in self._domain.tables.values()])
        ]
        rows = list(self._rows.values())
        rows.sort(key=lambda row: (bool(row.table.links), order.index(row.table.name)))
        if self._customers and not any(row.table.name == self._customers for row in rows) and rows:
            rows.insert(0, self._row(self._domain.tables[self._customers], None))
        caller = self._caller or next((row for row in rows if row.table.name == self._customers), None)
        given: Given = {}
        names: dict[int, str] = {}
        lost = []
        for row in rows[:_MOST_ROWS]:
            name = "me" if row is caller else f"{row.table.name.removesuffix('s')}_{len(given)}"
            maker = next((maker for maker in self._domain.makers if maker.table == row.table.name), None)
            kind = maker.name if maker else row.table.name
            least, more = self._fields(row, maker, names, caller)
            if not loads(given | {name: {kind: least | more}}):
                if not loads(given | {name: {kind: least}}):
                    # Without a maker of its own, it is most likely made with its parent.
                    lost += [f"{row.table.name} {row.key}"] * bool(maker or not self._domain.makers)
                    continue
                kept: dict[str, Any] = {}
                for key, value in more.items():
                    kept |= {key: value} if loads(given | {name: {kind: least | kept | {key: value}}}) else {}
                more = kept
            given[name], names[id(row)] = {kind: least | more}, f"${name}"
        return (
            given,
            names.get(id(caller)),
            lost + [f"{row.table.name} {row.key}" for row in rows[_MOST_ROWS:]],
        )

    def _fields(
        self, row: _Sighting, maker: Maker | None, names: dict[int, str], caller: _Sighting | None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """What the row cannot be made without, and what else was seen of it."""
        table, options = row.table, maker.parameters.model_fields if maker else {}
        least: dict[str, Any] = {} if row.key is None else {table.key[0]: escaped(row.key)}
        more: dict[str, Any] = {}
        lists = [
            n for n, o in options.items() if list in map(get_origin, (o.annotation, *get_args(o.annotation)))
        ]
        if lists and (parts := [names[id(part)] for part in row.parts if id(part) in names]):
            more[lists[0]] = parts
        parents = {link.columns[0]: link.parent for link in table.links}
        for name, column in table.columns.items():
            seen = row.fields.get(name, row.fields.get(f"unit_{name}"))
            if name in least:
                continue
            if name in parents:
                parent = self._rows.get((parents[name], str(seen)))
                parent = parent or (caller if parents[name] == self._customers else None)
                if id(parent) in names:
                    option = name.removesuffix("_id")
                    least[option if option in options else name] = names[id(parent)]
                continue
            if seen not in (None, "") and (column.is_json or not isinstance(seen, list | dict)):
                more[name] = escaped(seen)
            if not maker and _must_be_given(column):
                least[name] = _placeholder(column, len(names), self._domain.now)
        return least, more

    def _see(self, value: object, context: str, inside: _Sighting | None = None) -> _Sighting | None:
        if not isinstance(value, dict):
            return None
        named = list(self._named(value, context))
        own = next((row for row in named if row.table.name.removesuffix("s") in context), None)
        # A nested record with an id of no known table is not the row that it refers to.
        own = own or (named[0] if named and "id" not in value else None)
        if own:
            link = {f"{inside.table.name.removesuffix('s')}_id": inside.key} if inside else {}
            own.fields = link | value | own.fields
        listed = bool(own and own.parts)
        for name, inner in value.items():
            parts = []
            for item in inner if isinstance(inner, list) else [inner]:
                part = self._see(item, name, own)
                if part and not part.table.links and isinstance(inner, list):
                    quantity = item.get("quantity")
                    parts += [part] * (quantity if quantity in range(1, 100) and type(quantity) is int else 1)
            if own and parts and not listed:
                own.parts, listed = parts, True
        return own

    def _named(self, value: dict[str, Any], context: str) -> Iterator[_Sighting]:
        for name, key in value.items():
            for table in self._tables if type(key) in (str, int) else ():
                kind, column = table.name.removesuffix("s"), table.key[0]
                if name == f"{kind}_{column}" or (name == column and (column != "id" or kind in context)):
                    yield self._row(table, key)

    def _row(self, table: Table, key: object) -> _Sighting:
        return self._rows.setdefault((table.name, str(key)), _Sighting(table, key))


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
