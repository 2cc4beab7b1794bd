"""Row changes, as every world reports them."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

Row = dict[str, Any]
Key = dict[str, Any]


def label(table: str, key: Key) -> str:
    """A row's name in messages: `orders[O-17]`."""
    return f"{table}[{', '.join(map(str, key.values()))}]"


def differ(one: Any, other: Any) -> bool:
    """As `!=`, except that in a JSON column true is not 1."""
    if one != other:
        return True
    if isinstance(one, dict):
        return any(differ(item, other[key]) for key, item in one.items())
    if isinstance(one, list):
        return any(map(differ, one, other))
    return isinstance(one, bool) != isinstance(other, bool)


class Diff(BaseModel):
    """One row before and after. `before` is None for a new row, and `after` for a deleted one."""

    model_config = ConfigDict(frozen=True)

    table: str
    key: Key
    before: Row | None
    after: Row | None

    @property
    def label(self) -> str:
        return label(self.table, self.key)

    @property
    def identity(self) -> tuple[object, ...]:
        return (self.table, *self.key.values())

    @property
    def fields(self) -> list[str]:
        """The columns that differ; all of them for a new or deleted row."""
        before, after = self.before, self.after
        if before is None or after is None:
            return list(before or after or ())
        return [name for name, value in after.items() if differ(before[name], value)]


class Change(Diff):
    """One entry of the journal."""

    under: list[tuple[str, Key]] = []
    """Every row that this one belongs to, by its foreign keys and theirs, before or after the change."""
    effect: str | None = None
    stored: Row = Field(default_factory=dict, exclude_if=lambda values: not values)
    """What the database holds, for new cells that do not tell it: a `Numeric` with more decimals, say."""


def fold(changes: Iterable[Diff]) -> list[Diff]:
    """The net diff: each row's first and last state, without the rows that ended as they began."""
    first: dict[tuple[object, ...], Diff] = {}
    last: dict[tuple[object, ...], Row | None] = {}
    for change in changes:
        identity = change.identity
        first.setdefault(identity, change)
        last[identity] = change.after
    return [
        Diff(table=change.table, key=change.key, before=change.before, after=last[identity])
        for identity, change in first.items()
        if differ(change.before, last[identity])
    ]


class Breach(BaseModel):
    model_config = ConfigDict(frozen=True)

    rule: str
    table: str
    key: Key
    found: Row

    def __str__(self) -> str:
        found = ", ".join(f"{name} = {value}" for name, value in self.found.items())
        return f'{label(self.table, self.key)} breaks the rule "{self.rule}"' + (found and f": {found}")
