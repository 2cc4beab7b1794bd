"""A scenario's starting rows, and references to them: `$paid`, `$paid.total_cents`, `$paid.payment.id`."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, TypeVar, get_args

from statewitness.core.amounts import Number
from statewitness.core.document import Quoted, validate
from statewitness.core.keys import Values
from statewitness.core.mentions import sole_amount, words_only
from statewitness.core.place import Place
from statewitness.scenario.keys import FindKeys
from statewitness.scenario.values import as_amount, in_minor_units, parse_offset, typed
from statewitness_sandbox.contracts.change import Key, Row, label
from statewitness_sandbox.contracts.currencies import written
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.money_columns import (
    currencies_of,
    inherited_currencies,
    money_column,
    money_columns,
)
from statewitness_sandbox.contracts.schema import Column, Table, to_cell
from statewitness_sandbox.contracts.world import StateBuilder
from statewitness_sandbox.errors import unknown

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_PATH = rf"{_NAME}(?:\.{_NAME})*"
_REFERENCE = re.compile(rf"\$(?:({_PATH})|\{{({_PATH})\}})")
_IN_TEXT = re.compile(rf"\$\$|{_REFERENCE.pattern}")

Entry = TypeVar("Entry")
Value = TypeVar("Value")


def escape(text: str) -> str:
    """Write text so that nothing in it is read as a reference."""
    return re.sub(r"\$(?=[A-Za-z_{$])", "$$", text)


def look_up(kind: str, name: str, known: Mapping[str, Value], place: Place) -> Value:
    """`known[name]`, or `BadInput` at this place with the nearest match."""
    if name not in known:
        raise place.error(unknown(kind, name, known))
    return known[name]


@dataclass(frozen=True)
class RowRef:
    """A starting row, or one column of it."""

    table: Table
    values: Values
    column: Column | None = None
    inherited: Row = field(default_factory=dict, compare=False)
    """The currencies that its parents name."""

    @property
    def row(self) -> Row:
        return {name: to_cell(value) for name, value in self.values.items()}

    @property
    def key(self) -> Key:
        return self.table.key_of(self.row)

    @property
    def value(self) -> Any:
        return self.values[self.column.name if self.column else self.table.key[0]]

    @property
    def amount(self) -> Number | None:
        """None unless it is a money column that holds a value."""
        if not (self.column and self.column.money and self.column.is_number) or self.value is None:
            return None
        mark = money_column(self.column)
        row = {**self.values, **self.inherited}
        value = mark.amount(row)
        return Number(abs(value), (-1 if value < 0 else 1,), (mark.currency(row),), True, (0, 0))

    def __str__(self) -> str:
        amount = self.amount
        return written(amount.value, amount.currencies[0]) if amount else str(to_cell(self.value))


class Given:
    """The rows under a scenario's `given`. It resolves references to them in the rest of the file."""

    def __init__(self, domain: DomainContract, builder: StateBuilder, now: datetime) -> None:
        self.domain = domain
        self.builder = builder
        self.now = now
        self.uses_time_of_day = False
        """Whether a value so far depends on more of `now` than its date."""
        self.named: dict[str, RowRef] = {}
        self._currencies = currencies_of(money_columns(*domain.tables.values()))

    def add(self, name: str, entry: FindKeys | dict[str, Values], place: Place) -> None:
        if not re.fullmatch(_NAME, name):
            raise place.error("a row's name is made of letters, digits and underscores.")
        if isinstance(entry, FindKeys):
            self.named[name] = self._existing_row(entry, place)
        else:
            ((kind, fields),) = entry.items()
            self.named[name] = self._new_row(kind, fields, place)

    def _existing_row(self, entry: FindKeys, place: Place) -> RowRef:
        table = self.table(entry.find, place / "find")
        rows = self.find(table, self.typed_row(table, entry.where, place / "where"))
        if len(rows) != 1:
            wanted = " and ".join(f"{name} = {str(raw)[:80]}" for name, raw in entry.where.items())
            unique = " or ".join(self.domain.identifiers.columns[table.name]) or " and ".join(table.key)
            raise (place / "where").error(
                f"{len(rows)} rows of {table.name} have {wanted}, not one. Name it by {unique}."
                if rows
                else f"no row of {table.name} has {wanted}."
            )
        if not entry.set_:
            return rows[0]
        values = self.typed_row(table, entry.set_, place / "set", rows[0].values)
        key = table.key_of(rows[0].values)
        with (place / "set").locate_errors():
            return RowRef(table, self.builder.update(table.name, key, values))

    def _new_row(self, kind: str, fields: Values, place: Place) -> RowRef:
        """Make a row with one of the domain's makers, or put it straight into a table."""
        makers = {maker.name: maker for maker in self.domain.makers}
        place /= kind
        if kind not in makers and kind not in self.domain.tables:
            raise place.error(unknown("kind of row", kind, [*makers, *self.domain.tables]))
        maker = makers.get(kind)
        table = self.domain.tables[maker.table if maker else kind]
        options = maker.parameters.model_fields if maker else {}
        for key in fields:
            if key not in options and key not in table.columns:
                raise (place / key).error(unknown(f"key of {kind}", key, [*options, *table.columns]))
        values = {
            key: self.typed(table.columns[key], raw, place / key, fields)
            if key in table.columns
            else self.resolved(raw, place / key)
            for key, raw in fields.items()
        }
        for key in values.keys() - table.columns.keys():
            if key.endswith("_cents"):
                values[key] = in_minor_units(values[key], place / key)
            kinds = (options[key].annotation, *get_args(options[key].annotation))
            if datetime in kinds or date in kinds:
                values[key] = self.from_start(values[key], place / key, whole_day=datetime not in kinds)
        if maker:
            values |= dict(validate(maker.parameters, {k: values[k] for k in options if k in values}, place))
        with place.locate_errors():
            row = maker(self.builder.seeder, **values) if maker else self.builder.insert(table.name, values)
        for mark in money_columns(table):
            if mark.currency_column and mark.name in fields:
                # A default or a maker may have chosen a currency other than the amount's.
                self.typed(table.columns[mark.name], fields[mark.name], place / mark.name, row)
        return RowRef(table, row)

    def table(self, name: str, place: Place) -> Table:
        return look_up("table", name, self.domain.tables, place)

    def column(self, table: Table, name: str, place: Place) -> Column:
        return look_up(f"column of {table.name}", name, table.columns, place)

    def find(self, table: Table, values: Values) -> list[RowRef]:
        return [RowRef(table, row) for row in self.builder.find(table.name, values)]

    def reference(self, raw: object, place: Place) -> RowRef | None:
        """What a value refers to, if the whole of it is one reference."""
        match = _REFERENCE.fullmatch(raw) if isinstance(raw, str) else None
        return self._follow(match[1] or match[2], place) if match else None

    def row(self, raw: str, place: Place) -> RowRef:
        found = self.reference(raw, place)
        if found is None or found.column:
            raise place.error(unknown("row", raw, (f"${name}" for name in self.named)))
        return found

    def text(self, raw: str, place: Place) -> str:
        def fill(match: re.Match[str]) -> str:
            if match[0] == "$$":
                return "$"
            found = self._follow(match[1] or match[2], place)
            if found.value is None:
                raise place.error(f"{match[0]} is null, so it cannot be put into words.")
            return str(found)

        if amount := sole_amount(raw):
            # Alone, $ means US dollars and ¥ means yen. The domain may say otherwise.
            meant = [each for each in amount.currencies if each in self._currencies]
            if meant and meant[0] != amount.currencies[0]:
                return written(amount.value, meant[0])
        return _IN_TEXT.sub(fill, raw)

    def fact(self, raw: str, place: Place) -> str:
        """Text to look for in other text."""
        if not words_only(text := self.text(raw, place)):
            raise place.error(f"{text!r} has no letter or digit, so nearly any text would state it.")
        return text

    def resolved(self, raw: object, place: Place) -> Any:
        """A value with its references replaced, at any depth. A row stands for its key."""
        if isinstance(raw, dict):
            return {key: self.resolved(item, place / key) for key, item in raw.items()}
        if isinstance(raw, list):
            return [self.resolved(item, place / index) for index, item in enumerate(raw)]
        if not isinstance(raw, str) or "$" not in raw:
            return raw
        found = self.reference(raw, place)
        value = found.value if found else raw if sole_amount(raw) else self.text(raw, place)
        return Quoted(value) if type(value) is str else value

    def amount(self, raw: object, place: Place) -> Number | None:
        """The amount, if the value is written with its currency or refers to a money column."""
        found = self.reference(raw, place)
        return found.amount if found else as_amount(raw)

    def from_start(self, value: object, place: Place, *, whole_day: bool) -> Any:
        """The time or day that `3d ago` or `in 2h` stands for. Any other value is left as it is."""
        if (offset := parse_offset(value, place)) is None:
            return value
        self.uses_time_of_day |= not whole_day or bool(offset.seconds)
        try:
            moment = self.now.replace(tzinfo=None) + offset
        except OverflowError:
            raise place.error(f"{value} is outside the years 1 to 9999.") from None
        return moment.date() if whole_day else moment

    def typed_row(self, table: Table, raw: Values, place: Place, others: Values | None = None) -> Values:
        """`others` are the row's other values, one of which may name the currency."""
        row = (others or {}) | raw
        return {
            name: self.typed(self.column(table, name, place / name), value, place / name, row)
            for name, value in raw.items()
        }

    def typed(self, column: Column, raw: object, place: Place, row: Values | None = None) -> Any:
        """`row` holds the row's other values, if any are known. They may be references."""
        if column.python_type in (datetime, date):
            raw = self.from_start(raw, place, whole_day=column.python_type is date)
        if not (column.money and column.is_number):
            return typed(column, self.resolved(raw, place), place)
        mark = money_column(column)
        name = mark.currency_column
        if mark.currency_path and row:
            table = self.domain.tables[column.source.table.name]
            keys = {
                key: self.typed(table.columns[key], row[key], place)
                for key in mark.currency_path[0].columns
                if row.get(key) is not None and not isinstance(row[key], dict)
            }
            row = self._inherited(table, keys)
        currency = self.resolved(row.get(name), place) if name and row else None
        known = {name: currency} if name and not isinstance(currency, dict) else {}
        return typed(column, self.amount(raw, place) or self.resolved(raw, place), place, known)

    def _inherited(self, table: Table, values: Values) -> Row:
        return inherited_currencies(table, dict(values), self.builder.find)

    def _follow(self, path: str, place: Place) -> RowRef:
        name, *parts = path.split(".")
        if name not in self.named:
            problem = unknown("row", f"${name}", (f"${known}" for known in self.named))
            raise place.error(f"{problem} (Write $$ for a dollar sign before a letter.)")
        # Read again, since later makers may have changed it.
        table = self.named[name].table
        (found,) = self.find(table, table.key_of(self.named[name].values))
        for part in parts:
            if found.column:
                raise place.error(f"${path}: {found.column.name} is a value, and has no {part!r}.")
            found = self._step(found, part, place)
        return found

    def _step(self, found: RowRef, part: str, place: Place) -> RowRef:
        table = found.table
        if part in table.columns:
            return RowRef(table, found.values, table.columns[part], self._inherited(table, found.values))
        related: dict[str, tuple[Table, Values]] = {}
        ambiguous: set[str] = set()
        for other in self.domain.tables.values():
            joins = [(link.columns, link.parent_columns) for link in other.links if link.parent == table.name]
            joins += [
                (link.parent_columns, link.columns) for link in table.links if link.parent == other.name
            ]
            if len(joins) > 1:
                ambiguous.add(other.name)
            for theirs, ours in joins[:1]:
                wanted = {their: found.values[our] for their, our in zip(theirs, ours, strict=True)}
                related[other.name] = related[other.name.removesuffix("s")] = (other, wanted)
        if part not in related:
            raise place.error(
                unknown(f"column or relation of {table.name}", part, [*table.columns, *related])
            )
        kind = related[part][0].name
        if kind in ambiguous:
            raise place.error(f"{table.name} and {kind} are linked in several ways. Pick a row with where.")
        rows = self.find(*related[part])
        if len(rows) != 1:
            owner = label(table.name, found.key)
            raise place.error(f"{owner} has {len(rows)} rows in {kind}, not one. Pick a row with where.")
        return rows[0]


def read_each(
    read: Callable[[Entry, Given, Place], Value], entries: Iterable[Entry], given: Given, place: Place
) -> tuple[Value, ...]:
    """Read every entry of a list, each at its own place."""
    return tuple(read(entry, given, place / index) for index, entry in enumerate(entries))
