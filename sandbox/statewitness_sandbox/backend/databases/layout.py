"""A real database's tables, as its catalogue describes them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa

from statewitness_sandbox.contracts.schema import Link

Image = tuple[Any, ...]
"""A row's stored values. PostgreSQL's are all text."""


def unchanged(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Attribute:
    """One column, and how its values are stored."""

    name: str
    type: sa.types.TypeEngine[Any]
    declared: str
    """Its type in the database's own words."""
    nullable: bool = True
    default: str | None = None
    is_generated: bool = False
    is_searchable: bool = True
    """False if SQL cannot tell whether it equals a value, as with JSON."""
    read: Callable[[Any], Any] = unchanged
    """From a stored value to a Python one. It may raise `ValueError` for a value that has no Python form."""
    write: Callable[[Any], Any] = unchanged


@dataclass
class Relation:
    """One table. Its place in the list of relations is its number in the journal."""

    name: str
    """As scenarios name it."""
    sql: str
    """As statements name it."""
    attributes: list[Attribute]
    primary_key: tuple[str, ...] = ()
    unique: list[tuple[str, ...]] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    row_id: str | None = None
    """The name of SQLite's hidden row number, which then ends each image."""
    is_partitioned: bool = False

    @property
    def columns(self) -> list[str]:
        """The names of an image's values."""
        return [each.name for each in self.attributes] + ([self.row_id] if self.row_id else [])

    @property
    def writable(self) -> dict[int, str]:
        """The columns that are not generated, by their places in an image."""
        generated = {each.name for each in self.attributes if each.is_generated}
        return {place: name for place, name in enumerate(self.columns) if name not in generated}

    @property
    def identity(self) -> tuple[str, ...]:
        """The columns that the database itself keeps unique and not null, if any."""
        required = {each.name for each in self.attributes if not each.nullable}
        others = (names for names in self.unique if required.issuperset(names))
        return self.primary_key or next(others, ())
