"""Reading a SQLite file's schema."""

import re
import sqlite3
from dataclasses import dataclass
from itertools import groupby

from statewitness_sandbox.backend.databases.layout import Relation
from statewitness_sandbox.backend.databases.sqlite.types import attribute
from statewitness_sandbox.contracts.schema import Link, quote
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class Catalog:
    relations: list[Relation]
    virtual: list[str]
    unjournaled: list[Relation]
    """The tables on which SQLite allows no trigger: its sequences, and the storage of virtual tables."""


def read_catalog(connection: sqlite3.Connection) -> Catalog:
    if sqlite3.sqlite_version_info < (3, 37):
        raise BadInput(
            f"This needs a Python with SQLite 3.37 or later, and this one has {sqlite3.sqlite_version}."
        )
    listed = connection.execute(
        "SELECT name, type, wr FROM pragma_table_list WHERE schema = 'main' AND type != 'view' "
        "AND (name NOT GLOB 'sqlite_*' OR name = 'sqlite_sequence') ORDER BY name"
    ).fetchall()
    catalog = Catalog([], [name for name, kind, _ in listed if kind == "virtual"], [])
    for name, kind, without_rowid in listed:
        if name.lower().startswith("_journal"):
            raise BadInput(f"The table {name} has a name that statewitness needs for its journal. Rename it.")
        if kind != "virtual":
            is_ordinary = kind == "table" and name != "sqlite_sequence"
            relation = _relation(connection, name, not without_rowid)
            (catalog.relations if is_ordinary else catalog.unjournaled).append(relation)
    by_name = {relation.name.lower(): relation for relation in catalog.relations}
    for relation in catalog.relations:
        relation.links = _links(connection, relation, by_name)
    return catalog


def _relation(connection: sqlite3.Connection, table: str, has_rowid: bool) -> Relation:
    (created,) = connection.execute(
        "SELECT sql FROM sqlite_master WHERE name = ? AND type = 'table'", (table,)
    ).fetchone()
    # Django declares a JSON column as text with this check.
    json_columns = re.findall(r'(?i)json_valid\(\s*["`\[]?(\w+)["`\]]?\s*\)', created)
    columns = connection.execute("SELECT * FROM pragma_table_xinfo(?)", (table,)).fetchall()
    relation = Relation(table, quote(table), [])
    for _, name, declared, required, default, in_key, hidden in columns:
        some = f"SELECT {quote(name)} AS value FROM {relation.sql} LIMIT 1000"
        (sample,) = connection.execute(f"SELECT (SELECT value FROM ({some}) WHERE value NOT NULL)").fetchone()
        facts = {"nullable": not (required or in_key), "default": default, "is_generated": hidden > 1}
        relation.attributes.append(attribute(name, declared, sample, name in json_columns, **facts))
    relation.primary_key = tuple(
        name for _, name in sorted((each[5], each[1]) for each in columns if each[5])
    )
    indexes = connection.execute(
        'SELECT name, origin, partial FROM pragma_index_list(?) WHERE "unique" ORDER BY name', (table,)
    ).fetchall()
    for index, origin, is_partial in indexes:
        names = tuple(
            name for (name,) in connection.execute("SELECT name FROM pragma_index_info(?)", (index,))
        )
        if origin != "pk" and not is_partial and None not in names:
            relation.unique.append(names)
    key_is_rowid = relation.primary_key and all(origin != "pk" for _, origin, _ in indexes)
    if has_rowid and not key_is_rowid:
        taken = {name.lower() for name in relation.columns}
        relation.row_id = next(name for name in ("_rowid_", "rowid", "oid") if name not in taken)
    return relation


def _links(connection: sqlite3.Connection, relation: Relation, by_name: dict[str, Relation]) -> list[Link]:
    """SQLite ignores the case of names, and allows a foreign key to something that does not exist."""
    rows = connection.execute(
        'SELECT id, lower("table"), "from", lower("to") FROM pragma_foreign_key_list(?) ORDER BY id, seq',
        (relation.name,),
    ).fetchall()
    links = []
    for (_, table), group in groupby(rows, lambda row: row[:2]):
        _, _, ours, theirs = zip(*group, strict=True)
        if parent := by_name.get(table):
            names = {each.name.lower(): each.name for each in parent.attributes}
            found = (
                tuple(names[name] for name in theirs if name in names) if theirs[0] else parent.primary_key
            )
            if len(found) == len(ours):
                links.append(Link(ours, parent.name, found))
    return links


def locator(relation: Relation) -> tuple[str, ...]:
    """The columns by which SQLite itself finds a row."""
    return (relation.row_id,) if relation.row_id else relation.primary_key
