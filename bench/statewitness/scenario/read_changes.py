"""Reading `target`, `allow`, `passing` and `forbid` into patterns."""

from collections.abc import Iterator
from copy import copy
from datetime import date, datetime
from typing import Any

from statewitness.core.keys import Values
from statewitness.core.place import Place
from statewitness.scenario.expectations import Between, Contains, Expectation, OneOf
from statewitness.scenario.given import Given, RowRef
from statewitness.scenario.keys import ChangeKeys
from statewitness.scenario.pattern import Pattern, Verb
from statewitness.scenario.values import parse_duration
from statewitness_sandbox.contracts.money_columns import money_columns
from statewitness_sandbox.contracts.schema import Column, Table, to_cell
from statewitness_sandbox.contracts.world import LiveDomain
from statewitness_sandbox.errors import unknown

_VERBS: tuple[Verb, ...] = ("update", "insert", "delete", "change")
OPERATORS = ("one_of", "contains", "between", "within")


def read_target(entries: list[ChangeKeys], given: Given, place: Place) -> tuple[Pattern, ...]:
    target = list(_patterns(entries, given, place))
    seen: set[tuple[object, ...]] = set()
    for entry, pattern, here in target:
        for key in ("change", "fields", "note"):
            if getattr(entry, key):
                raise (here / key).error(
                    f"{key!r} does not belong in a target, which says just what must be."
                )
        if pattern.verb == "insert":
            continue
        if pattern.rows is None or len(pattern.rows) > 1:
            raise here.error("a target is about one row. Name it, narrow the table with where, or use each.")
        if pattern.verb == "update" and not pattern.values:
            raise here.error("say what the row is updated to, with to or by.")
        if (identity := (pattern.table.name, *pattern.rows)) in seen:
            raise here.error("this row is in the target already. Put its columns in one entry.")
        seen.add(identity)
    return tuple(pattern for _, pattern, _ in target)


def read_rules(entries: list[ChangeKeys], given: Given, place: Place) -> tuple[Pattern, ...]:
    for index, entry in enumerate(entries):
        if entry.by:
            raise (place / index / "by").error("'by' belongs only in a target. Use to or fields.")
        if entry.note and place.steps[-1] != "allow":
            raise (place / index / "note").error("'note' belongs only under allow.")
    return tuple(pattern for _, pattern, _ in _patterns(entries, given, place))


def _patterns(
    entries: list[ChangeKeys], given: Given, place: Place
) -> Iterator[tuple[ChangeKeys, Pattern, Place]]:
    """One pattern for an entry, or one for each row under its `each`."""
    for index, entry in enumerate(entries):
        here = place / index
        if entry.each is None:
            yield entry, _pattern(entry, given, here), here
            continue
        if "each" in given.named:
            raise (here / "each").error("a row under given is named each, which hides $each. Rename it.")
        single, scope = entry.model_copy(update={"where": {}}), copy(given)
        for found in _each(given.table(entry.each, here / "each"), entry, given, here):
            scope.named = given.named | {"each": found}
            yield entry, _pattern(single, scope, here), here


def _each(table: Table, entry: ChangeKeys, given: Given, place: Place) -> list[RowRef]:
    rows = _matching(table, entry, given, place)
    for index, raw in enumerate(entry.except_):
        here = place / "except" / index
        if (found := given.row(raw, here)) not in rows:
            raise here.error(f"{raw} is not among the rows of {table.name} that are left to pick from.")
        rows.remove(found)
    if not rows:
        raise (place / "except").error("this leaves no row, so the entry could never apply.")
    return rows


def _pattern(entry: ChangeKeys, given: Given, place: Place) -> Pattern:
    verb = next(verb for verb in _VERBS if getattr(entry, verb) is not None)
    table, rows = _table_and_rows(verb, entry, given, place)
    values: dict[str, Expectation] = {}
    row = (rows[0].values if rows and len(rows) == 1 else {}) | entry.to | entry.with_
    for key, cells in (("to", entry.to), ("with", entry.with_)):
        for name, raw in cells.items():
            here = place / key / name
            values[name] = _expectation(given.column(table, name, here), raw, given, here, row)
    if verb == "insert":
        values |= _implied_currencies(table, row, given, place / "with")
    for name, raw in entry.by.items():
        here = place / "by" / name
        column = given.column(table, name, here)
        step = given.typed(column, raw, here, row) if column.is_number else None
        if step is None or name in values or not rows or rows[0].values[name] is None:
            raise here.error("'by' needs one row, and a column that holds a number and is not under 'to'.")
        values[name] = OneOf(column, (to_cell(rows[0].values[name] + step),))
    fields = [given.column(table, name, place / "fields" / i).name for i, name in enumerate(entry.fields)]
    by_key = None if rows is None else {tuple(found.key.values()): found.row for found in rows}
    return Pattern(verb, table, by_key, values, frozenset(fields), entry.note)


def _implied_currencies(table: Table, row: Values, given: Given, place: Place) -> dict[str, Expectation]:
    """A new row that is to hold `€45.00` must be in euros, whether or not the entry names its currency."""
    implied: dict[str, Expectation] = {}
    for mark in money_columns(table):
        name, amount = mark.currency_column, given.amount(row.get(mark.name), place / mark.name)
        if name and name not in row and amount and not mark.currency_path:
            cells = [spelling for code in amount.currencies for spelling in (code, code.lower())]
            if table.columns[name].nullable and mark.default_currency in amount.currencies:
                implied[name] = OneOf(table.columns[name], (*cells, None))
            else:
                implied[name] = OneOf(table.columns[name], tuple(cells))
    return implied


def _table_and_rows(
    verb: Verb, entry: ChangeKeys, given: Given, place: Place
) -> tuple[Table, list[RowRef] | None]:
    subject: str = getattr(entry, verb)
    if subject.startswith("$") and verb != "insert":
        if entry.where:
            raise (place / "where").error(f"'where' narrows a table, and {subject} is one row already.")
        found = given.row(subject, place / verb)
        return found.table, [found]
    if subject in given.named and subject not in given.domain.tables:
        raise (place / verb).error(f"unknown table {subject!r}. For the row, write ${subject}.")
    table = given.table(subject, place / verb)
    return table, _matching(table, entry, given, place) if entry.where else None


def _matching(table: Table, entry: ChangeKeys, given: Given, place: Place) -> list[RowRef]:
    if not (rows := given.find(table, given.typed_row(table, entry.where, place / "where"))):
        raise (place / "where").error(f"no starting row of {table.name} matches, so this could never apply.")
    return rows


def _expectation(column: Column, raw: Any, given: Given, place: Place, row: Values) -> Expectation:
    def cell(item: object, here: Place) -> Any:
        return to_cell(given.typed(column, item, here, row))

    if not isinstance(raw, dict) or (column.is_json and not (len(raw) == 1 and min(raw) in OPERATORS)):
        return OneOf(column, (cell(raw, place),))
    if len(raw) != 1:
        raise place.error(f"give a value, or exactly one of {', '.join(OPERATORS)}.")
    ((operator, operand),) = raw.items()
    place /= operator
    items = operand if isinstance(operand, list) else [operand]
    if operator not in OPERATORS:
        raise place.error(unknown("operator", operator, OPERATORS))
    if not items:
        raise place.error("the list is empty.")
    if operator == "one_of":
        return OneOf(column, tuple(cell(item, place / index) for index, item in enumerate(items)))
    if operator == "contains":
        if column.python_type is not str or not all(isinstance(item, str) and item.strip() for item in items):
            raise place.error("'contains' takes pieces of text, for a column of text.")
        return Contains(tuple(given.fact(item, place / index) for index, item in enumerate(items)))
    if operator == "within":
        if column.python_type is not datetime:
            raise place.error("'within' is for a column that holds a time.")
        if isinstance(given.domain, LiveDomain):
            raise place.error("a real application runs on the real clock. Leave this column out.")
        start = given.now.replace(tzinfo=None)
        return Between(to_cell(start), to_cell(start + parse_duration(operand, place)))
    if len(items) != 2 or None in items or not (column.is_number or issubclass(column.python_type, date)):
        raise place.error("'between' takes [LOW, HIGH], for a column that holds a number or a time.")
    low, high = cell(items[0], place / 0), cell(items[1], place / 1)
    if low is None or high is None or low > high:
        raise place.error(f"nothing is between {low} and {high}. Give the lower end first.")
    return Between(low, high)
