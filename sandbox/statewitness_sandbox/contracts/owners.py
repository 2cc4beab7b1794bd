"""The starting rows that belong to customers, found by any value that identifies them."""

from collections import ChainMap
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.identifiers import Identifier

Name = TypeVar("Name")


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

    @property
    def texts(self) -> list[str]:
        """The values that name it anywhere. Digits alone could be a postcode, unless they are the key."""
        return [
            value
            for place, (_, value) in enumerate(self.ids)
            if isinstance(value, str) and value and not (place and value.isdigit())
        ]


class _LookedUp(ChainMap[Name, OwnedRow]):
    """It answers for any one name, and lists none."""

    def __init__(self, look_up: Callable[[Name], OwnedRow | None]) -> None:
        super().__init__()
        self._look_up: Callable[[Any], OwnedRow | None] = lru_cache(maxsize=20_000)(look_up)

    def __contains__(self, name: object) -> bool:
        return self._look_up(name) is not None

    def __missing__(self, name: Name) -> OwnedRow:
        if (row := self._look_up(name)) is None:
            raise KeyError(name)
        return row


class Owners:
    def __init__(self, rows: Iterable[OwnedRow] = (), earlier: "Owners | None" = None) -> None:
        """`earlier` is shared rather than copied, so that a suite holds one index of its background."""
        by_column: dict[tuple[str, str, str], OwnedRow] = {}
        by_text: dict[str, OwnedRow] = {}
        for row in rows:
            for column, value in row.ids:
                by_column[row.table, column, str(value)] = row
            for text in row.texts:
                by_text.setdefault(text, row)
        self._by_column: ChainMap[tuple[str, str, str], OwnedRow] = ChainMap(
            by_column, *(earlier._by_column.maps if earlier else ())
        )
        self.by_text: ChainMap[str, OwnedRow] = ChainMap(by_text, *(earlier.by_text.maps if earlier else ()))
        """Text names its row wherever it stands. A number does not, since it could be an amount."""

    @classmethod
    def on_demand(
        cls,
        by_column: Callable[[tuple[str, str, str]], OwnedRow | None],
        by_text: Callable[[str], OwnedRow | None],
    ) -> "Owners":
        """For a database too large to index. `by_column` takes a table, a column and a value as text."""
        owners = cls()
        owners._by_column, owners.by_text = _LookedUp(by_column), _LookedUp(by_text)
        return owners

    def find(self, identifier: Identifier | None, value: object) -> OwnedRow | None:
        """The row that a value names, in a field that is known to hold `identifier` or in any other."""
        if identifier and (row := self._by_column.get((*identifier, str(value)))):
            return row
        is_text = isinstance(value, str) and not (identifier and value.isdigit())
        return self.by_text.get(str(value)) if is_text else None
