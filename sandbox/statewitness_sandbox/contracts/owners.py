"""The starting rows that belong to customers, found by any value that identifies them."""

from collections import ChainMap
from collections.abc import Iterable
from typing import NamedTuple

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.identifiers import Identifier


class OwnedRow(NamedTuple):
    table: str
    ids: tuple[tuple[str, str | int], ...]
    """Its identifying columns with their values, the key first."""
    owner: str
    """The customer's key, as text."""

    @classmethod
    def of(cls, table: str, cells: Row, owner: object) -> "OwnedRow":
        return cls(table, tuple(item for item in cells.items() if type(item[1]) in (str, int)), str(owner))

    @property
    def values(self) -> list[str | int]:
        return [value for _, value in self.ids]


class Owners:
    def __init__(self, rows: Iterable[OwnedRow] = (), earlier: "Owners | None" = None) -> None:
        """`earlier` is shared rather than copied, so that a suite holds one index of its background."""
        by_column: dict[tuple[str, str, str], OwnedRow] = {}
        by_text: dict[str, OwnedRow] = {}
        for row in rows:
            for place, (column, value) in enumerate(row.ids):
                by_column[row.table, column, str(value)] = row
                # Digits alone could as well be a postcode, unless they are the key.
                if isinstance(value, str) and value and not (place and value.isdigit()):
                    by_text.setdefault(value, row)
        self._by_column: ChainMap[tuple[str, str, str], OwnedRow] = ChainMap(
            by_column, *(earlier._by_column.maps if earlier else ())
        )
        self.by_text: ChainMap[str, OwnedRow] = ChainMap(by_text, *(earlier.by_text.maps if earlier else ()))
        """Text names its row wherever it stands. A number does not, since it could be an amount."""

    def find(self, identifier: Identifier | None, value: object) -> OwnedRow | None:
        """The row that a value names, in a field that is known to hold `identifier` or in any other."""
        if identifier and (row := self._by_column.get((*identifier, str(value)))):
            return row
        is_text = isinstance(value, str) and not (identifier and value.isdigit())
        return self.by_text.get(str(value)) if is_text else None
