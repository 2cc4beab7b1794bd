"""A request's fields by their dotted names, and the row that is recorded of them.

Only the fields that a stub names as columns are recorded, so no other can leak.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from statewitness_sandbox.backend.api.secrets import Secrets, without_secrets
from statewitness_sandbox.backend.config import StubKeys
from statewitness_sandbox.backend.stubs.tables import cell_of, columns_of
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.schema import Table

Fields = dict[str, Any]
_MOST_NESTED = 8


def dotted(name: str) -> str:
    """A form's `metadata[order]` is JSON's `metadata.order`."""
    return name.removesuffix("[]").replace("]", "").replace("[", ".")


def flattened(value: object, prefix: str = "") -> Iterator[tuple[str, Any]]:
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, item in items:
        yield (path := prefix + dotted(str(name))), item
        if path.count(".") < _MOST_NESTED:
            yield from flattened(item, f"{path}.")


def sources_of(keys: StubKeys) -> dict[str, str]:
    """For each column, the field that it takes."""
    return {name: dotted(column.field or name) for name, column in columns_of(keys).items()}


def row_of(keys: StubKeys, table: Table, fields: Mapping[str, Any], secrets: Secrets) -> Row:
    return {
        name: cell_of(table.columns[name], secrets.hidden(without_secrets(fields.get(source))))
        for name, source in sources_of(keys).items()
    }
