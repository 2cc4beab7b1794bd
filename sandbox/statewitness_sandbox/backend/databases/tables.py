"""The tables that grading sees: the database's own, with what `backend.yaml` says of them."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite

from statewitness_sandbox.backend.config import BackendFile, ColumnKeys, TableKeys
from statewitness_sandbox.backend.databases.columns import ReflectedColumn
from statewitness_sandbox.backend.databases.layout import Attribute, Relation
from statewitness_sandbox.contracts import marks
from statewitness_sandbox.contracts.money_columns import money_columns
from statewitness_sandbox.contracts.schema import Link, Table
from statewitness_sandbox.errors import BadInput, unknown

_MARKS = {
    "free_text": marks.FREE_TEXT,
    "loose": marks.LOOSE,
    "bookkeeping": marks.BOOKKEEPING,
    "ordered": marks.ORDERED,
}


class KeylessTables(BadInput):
    def __init__(self, tables: list[str]) -> None:
        super().__init__(
            f"The rows of {', '.join(tables)} cannot be told apart, as there is no primary key. In "
            f"backend.yaml, name the columns that do so, as `key` under tables.{tables[0]}, "
            "or list the table under `noise` if its changes do not matter."
        )
        self.tables = tables


def mark_of(keys: ColumnKeys) -> dict[str, object]:
    """A column's `info`."""
    if keys.mark != "money":
        return dict(_MARKS[keys.mark])
    money = marks.money(keys.currency, currency_column=keys.currency_column, minor_units=keys.minor_units)
    if keys.pays and keys.charges:
        raise BadInput(
            "In backend.yaml, a column has both `pays` and `charges`. Use `pays` with `charge_if`."
        )
    if keys.charges:
        return money | {"charges": keys.charges}
    return money | (marks.payout(keys.pays, charge_if=keys.charge_if) if keys.pays else {})


def tables_of(relations: Sequence[Relation], file: BackendFile) -> dict[str, Table]:
    """In the order of the relations."""
    if not relations:
        raise BadInput("The database has no tables. Run the application's migrations on it first.")
    by_name = {relation.name: relation for relation in relations}
    for name in file.tables:
        _require("table", name, by_name, "tables")
    metadata = sa.MetaData()
    sources = [_table(each, file.tables.get(each.name, TableKeys()), metadata) for each in relations]
    for relation, source in zip(relations, sources, strict=True):
        stated = _stated_links(relation, file.tables.get(relation.name, TableKeys()), by_name)
        for link in dict.fromkeys([*relation.links, *stated]):
            parents = [metadata.tables[link.parent].columns[name] for name in link.parent_columns]
            source.append_constraint(sa.ForeignKeyConstraint(link.columns, parents))
    if keyless := [source.name for source in sources if not _give_key(source, file)]:
        raise KeylessTables(keyless)
    dialect = sqlite.dialect()
    tables = {str(source.name): Table(source, dialect, ReflectedColumn) for source in sources}
    for name, keys in file.tables.items():
        linked = [column for link in tables[name].links for column in link.columns]
        for column in keys.owned_by or ():
            _require("foreign key", column, linked, f"tables.{name}.owned_by")
    list(money_columns(*tables.values()))  # raises for a mark that names an unknown column
    return tables


def _require(kind: str, name: str, known: Collection[str], place: str) -> None:
    if name not in known:
        raise BadInput(f"In backend.yaml, under {place}: {unknown(kind, name, known)}")


def _table(relation: Relation, keys: TableKeys, metadata: sa.MetaData) -> sa.Table:
    names = [each.name for each in relation.attributes]
    for part, stated in (
        ("key", keys.key),
        ("known_as", keys.known_as),
        ("links", keys.links),
        ("columns", keys.columns),
    ):
        for name in stated:
            _require("column", name, names, f"tables.{relation.name}.{part}")
    return sa.Table(
        relation.name,
        metadata,
        *(_column(each, keys.columns.get(each.name)) for each in relation.attributes),
        sa.PrimaryKeyConstraint(*dict.fromkeys(keys.key or relation.identity)),
        *(sa.UniqueConstraint(*group) for group in (*relation.unique, relation.primary_key) if group),
        info=keys.model_dump(include={"called", "owned_by"}, exclude_none=True),
    )


def _column(attribute: Attribute, keys: ColumnKeys | None) -> sa.Column[Any]:
    return sa.Column(
        attribute.name,
        attribute.type,
        *([sa.Computed("")] if attribute.is_generated else []),
        nullable=attribute.nullable,
        server_default=sa.FetchedValue() if attribute.default and not attribute.is_generated else None,
        info={"attribute": attribute, **(mark_of(keys) if keys else {})},
    )


def _stated_links(relation: Relation, keys: TableKeys, relations: dict[str, Relation]) -> list[Link]:
    links = []
    for column, target in keys.links.items():
        place = f"tables.{relation.name}.links.{column}"
        parent, dot, parent_column = target.rpartition(".")
        if not dot:
            raise BadInput(f"In backend.yaml, under {place}: write {target!r} as table.column.")
        _require("table", parent, relations, place)
        _require("column", parent_column, [each.name for each in relations[parent].attributes], place)
        links.append(Link((column,), parent, (parent_column,)))
    return links


def _give_key(table: sa.Table, file: BackendFile) -> bool:
    """A table of noise needs none, so its whole row serves. False if there is no key to be had."""
    if table.primary_key or all(column.foreign_keys for column in table.columns):
        return True
    plain = [column for column in table.columns if not isinstance(column.type, sa.JSON)]
    if table.name in file.noise:
        table.primary_key._reload(plain or list(table.columns))
    return table.name in file.noise
