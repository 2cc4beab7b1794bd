"""Installing the journal in a file that other processes will open, with settings of their own.

A row that OR REPLACE removes fires no trigger unless the connection has `recursive_triggers` on. So before
each write, the rows that it collides with are noted, and afterwards those that are gone are recorded.
"""

import sqlite3
from collections.abc import Iterator, Sequence

from statewitness_sandbox.backend.databases.layout import Relation
from statewitness_sandbox.backend.databases.sqlite.catalog import locator
from statewitness_sandbox.backend.databases.statements import listed
from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.sqlite.journal import slots, trigger
from statewitness_sandbox.sqlite.journal_entries import DELETED
from statewitness_sandbox.sqlite.triggers import only_when, tokens_of

COLLISIONS = "_journal_collisions"
RESETTING = "_journal_resetting"
"""While it has a row, the application's own triggers do not fire."""


def install(connection: sqlite3.Connection, relations: Sequence[Relation]) -> None:
    width = max(len(relation.columns) for relation in relations)
    for table in ("_journal", COLLISIONS):
        connection.execute(f"CREATE TABLE {table} (source, side, {slots(width)})")
    connection.execute(f"CREATE TABLE {RESETTING} (flag)")
    # This makes the table of statistics, so that the application's own ANALYZE is no change of schema.
    connection.execute(f"ANALYZE {RESETTING}")
    theirs = connection.execute(
        "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid"
    ).fetchall()
    # The newest trigger fires first, and ours must be the nearest to the write on both sides.
    for number, relation in enumerate(relations):
        _note_collisions(connection, number, relation)
    for name, sql in theirs:
        connection.execute(f"DROP TRIGGER {quote(name)}")
        connection.execute(only_when(sql, f"NOT EXISTS (SELECT 1 FROM {RESETTING})"))
    for number, relation in enumerate(relations):
        noted = f"FROM {COLLISIONS} WHERE source = {number}"
        forget = f"DELETE {noted} AND {_same_row(relation, 'OLD')}; "
        still_there = f"SELECT 1 FROM {relation.sql} AS _live WHERE {_same_row(relation, '_live')}"
        gone = f"{noted} AND ({_same_row(relation, 'NEW')} OR NOT EXISTS ({still_there}))"
        record = f"INSERT INTO _journal SELECT * {gone}; DELETE {gone}; "
        for event, first in (("INSERT", record), ("UPDATE", forget + record), ("DELETE", forget)):
            connection.execute(trigger(number, relation.name, relation.columns, event, first))


def _same_row(relation: Relation, row: str) -> str:
    return " AND ".join(
        f"{row}.{quote(name)} = {COLLISIONS}.v{relation.columns.index(name)}" for name in locator(relation)
    )


def _note_collisions(connection: sqlite3.Connection, number: int, relation: Relation) -> None:
    noted = f"SELECT 1 FROM {COLLISIONS} WHERE source = {number} AND {_same_row(relation, relation.sql)}"
    itself = " AND ".join(f"{quote(name)} = OLD.{quote(name)}" for name in locator(relation))
    tests = list(_collision_tests(connection, relation))
    for event, other in (("INSERT", ""), ("UPDATE", f"AND NOT ({itself})")):
        body = "".join(
            f"INSERT INTO {COLLISIONS} (source, side, {slots(len(relation.columns))}) "
            f"SELECT {number}, {DELETED}, {listed(relation.columns)} FROM {relation.sql} "
            f"WHERE {test} {other} AND NOT EXISTS ({noted}); "
            for test in tests
        )
        connection.execute(
            f"CREATE TRIGGER _journal_{number}_before_{event} BEFORE {event} ON {relation.sql} "
            f"BEGIN {body} END"
        )


def _collision_tests(connection: sqlite3.Connection, relation: Relation) -> Iterator[str]:
    """For each unique index, a condition that finds the row in the way of NEW."""
    yield " AND ".join(f"{quote(name)} = NEW.{quote(name)}" for name in locator(relation))
    new = ", ".join(f"NEW.{quote(each.name)} AS {quote(each.name)}" for each in relation.attributes)
    indexes = connection.execute(
        "SELECT list.name, sql FROM pragma_index_list(?) list "
        "LEFT JOIN sqlite_master made ON made.name = list.name AND type = 'index' WHERE \"unique\"",
        (relation.name,),
    ).fetchall()
    for index, sql in indexes:
        terms, condition = _index_parts(sql) if sql else ([], "1")
        parts = connection.execute("SELECT seqno, name, coll FROM pragma_index_xinfo(?) WHERE key", (index,))
        tests = [
            f"{quote(name)} = NEW.{quote(name)} COLLATE {quote(collation)}"
            if name
            else f"({terms[place]}) = (SELECT {terms[place]} FROM (SELECT {new}))"
            for place, name, collation in parts
        ]
        yield " AND ".join([*tests, f"({condition})"])


def _index_parts(sql: str) -> tuple[list[str], str]:
    """The indexed expressions of a CREATE INDEX statement, and its condition."""
    tokens, terms, depth, start = tokens_of(sql), [], 0, 0
    for place, token in enumerate(tokens):
        if depth == 1 and token[0] in (",", ")"):
            last = tokens[place - 2 if tokens[place - 1][0].lower() in ("asc", "desc") else place - 1]
            terms.append(sql[start : last.end()])
            if token[0] == ")":
                return terms, sql[tokens[place + 1].end() : tokens[-1].end()] if tokens[place + 2 :] else "1"
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 1 and token[0] in ("(", ","):
            start = token.end()
    return terms, "1"
