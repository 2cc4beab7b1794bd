"""The customers' rows that a call's arguments, its result or a message name."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from statewitness.core.mentions import folded
from statewitness_sandbox import Tool
from statewitness_sandbox.contracts.identifiers import Identifier, noun_of
from statewitness_sandbox.contracts.owners import OwnedRow
from statewitness_sandbox.contracts.world import InitialState

_LABELS = ("", "number ", "no ", "id ")
_ENVELOPES = ("data", "result", "results", "records", "rows")
_API_ENVELOPES = ("items", "content", "attributes", "objects", "value", "member", "hydra:member")
# A shorter number is as likely to be a quantity, a day or part of an address.
_DISTINCTIVE_DIGITS = 4


class Reference(NamedTuple):
    """A value in a field, and what it is known to name."""

    field: str
    value: str | int
    identifier: Identifier | None
    row: OwnedRow | None


def in_arguments(state: InitialState, tool: Tool, arguments: Any) -> list[Reference]:
    identifiers = state.domain.identifiers
    found: list[Reference] = []
    for name, value in arguments.items() if isinstance(arguments, dict) else ():
        _walk(state, value, name, identifiers.of_argument(tool, name), identifiers.table_named(name), found)
    return found


def in_result(state: InitialState, tool: Tool, result: Any) -> list[Reference]:
    table, identifiers = result_table(state, tool), state.domain.identifiers
    # A tool that authenticates may return the key by itself.
    key = identifiers.columns[table][:1] if table and tool.authenticates else ()
    return _walk(state, result, "", Identifier(str(table), key[0]) if key else None, table, [])


def result_table(state: InitialState, tool: Tool) -> str | None:
    """The table of which a bare `id` in the result would be."""
    return state.domain.customer_table if tool.authenticates else state.domain.identifiers.of_result(tool)


def nested_table(state: InitialState, field: str, table: str | None) -> str | None:
    """The same, for an object under this field of one that is of `table`."""
    is_envelope = field in _ENVELOPES or (state.domain.is_application and field in _API_ENVELOPES)
    return state.domain.identifiers.table_named(field) or (table if is_envelope else None)


def in_object(state: InitialState, value: dict[str, Any], table: str | None) -> list[Reference]:
    """Only the object's own fields, not those of objects inside it."""
    return [
        reference
        for name, each in value.items()
        if type(each) in (str, int)
        for reference in _walk(state, each, name, state.domain.identifiers.of_field(name, table), None, [])
    ]


def _walk(
    state: InitialState,
    value: Any,
    field: str,
    identifier: Identifier | None,
    table: str | None,
    found: list[Reference],
) -> list[Reference]:
    """Adds to `found`, and returns it. Nested generators would pass each reference up through every level."""
    if type(value) in (str, int):
        found.append(_reference(state, field, value, identifier))
    elif isinstance(value, dict):
        of_field = state.domain.identifiers.of_field
        for name, each in value.items():
            inner = nested_table(state, name, table) if isinstance(each, (dict, list)) else None
            _walk(state, each, name, of_field(name, table), inner, found)
    elif isinstance(value, list):
        for each in value:
            _walk(state, each, field, identifier, table, found)
    elif type(value) is float and value.is_integer():
        found.append(_reference(state, field, int(value), identifier))
    return found


def _reference(state: InitialState, field: str, value: str | int, identifier: Identifier | None) -> Reference:
    """A URL stands for the id in it."""
    if state.domain.is_application:
        identifiers = state.domain.identifiers
        for held, part in identifiers.in_url(value):
            if row := state.owners.find(held, part):
                return Reference(field, part, held, row)
        if re.fullmatch(r"[0-9]{1,18}", str(value)) and identifiers.is_number(identifier):
            value = int(value)
    return Reference(field, value, identifier, state.owners.find(identifier, value))


def row_wordings(state: InitialState, row: OwnedRow, *more: object) -> list[str]:
    return wordings(state.domain.identifiers.called(row.table), [*more, *row.values])


def is_distinctive(value: object) -> bool:
    """Whether an id can be recognised in a message with nothing to say that it is one."""
    return not isinstance(value, int) or len(str(value)) >= _DISTINCTIVE_DIGITS


def labelled(table: str, number: object) -> list[str]:
    """The ways of saying that a number is of this table: "order 7", "order number 7"."""
    return [f"{_noun(table)} {label}{number}" for label in _LABELS]


def wordings(table: str, ids: Iterable[object]) -> list[str]:
    """Texts of which any one names the row with these ids."""
    found = []
    for value in ids:
        if is_distinctive(value):
            found += [str(value), f"#{value}"] if isinstance(value, int) else [str(value)]
        if isinstance(value, int):
            found += labelled(table, value)
    return found


def numbers_of(table: str, text: str) -> set[int]:
    """The numbers that a text gives as those of this table's rows."""
    label = rf"(?<![a-z]){re.escape(_noun(table))}s? ?(?:(?:number|no|id)[.:]? ?)?#?"
    return {int(digits) for digits in re.findall(rf"{label}(\d{{1,18}})(?![a-z0-9]|[-.,:/]\d)", folded(text))}


def _noun(table: str) -> str:
    return noun_of(table).rpartition("_")[2]
