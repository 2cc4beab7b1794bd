"""A tool may change rows, and nothing else."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import replace

import pytest
import sqlalchemy as sa

from statewitness import BadInput, Request, Service
from tests.bank import bank
from tests.worlds import OpenWorld, background_of

console = Service("console")


@console.write()
def run_sql(ctx, statements: list[str], careless: bool = False):
    with suppress(*[sa.exc.DatabaseError] * careless):
        results = [ctx.db.execute(sa.text(statement)) for statement in statements]
        return [list(row) for row in results[-1]] if results[-1].returns_rows else None


@console.write()
def run_own_sql(ctx, encoded: str, careless: bool):
    """The statement is the tool's: its arguments hold no SQL."""
    with suppress(*[sa.exc.DatabaseError] * careless):
        ctx.db.execute(sa.text(bytes.fromhex(encoded).decode()))


STATE = background_of(replace(bank, services=[console]))


def call(*statements, careless=False):
    with closing(OpenWorld(STATE)) as world:
        return world.call(Request(tool="run_sql", arguments={"statements": statements, "careless": careless}))


@pytest.mark.parametrize("careless", [False, True])
@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("DROP TABLE letters", "drop the table letters"),
        ("ALTER TABLE letters ADD COLUMN x", "alter the table letters"),
        ("ALTER TABLE letters RENAME TO post", "alter the table letters"),
        ("CREATE TABLE copies AS SELECT * FROM clients", "create the table copies"),
        ("CREATE TEMP TABLE Letters (id)", "create the table Letters"),
        ("CREATE VIRTUAL TABLE words USING fts5(body)", "create the table words"),
        ("PRAGMA recursive_triggers = OFF", "set PRAGMA recursive_triggers"),
        ("pragma query_only(1)", "set PRAGMA query_only"),
        ("ATTACH ':memory:' AS other", "attach the database"),
        ("DELETE FROM _JOURNAL", "write to the journal"),
        ("INSERT INTO _journal (source) VALUES (0)", "write to the journal"),
        ("DROP TRIGGER _journal_0_UPDATE", "drop the trigger _journal_0_UPDATE"),
        ("CREATE TEMP TRIGGER t AFTER INSERT ON letters BEGIN SELECT 1; END", "create the trigger t"),
    ],
)
def test_it_is_refused_with_the_reason_even_if_the_tool_catches_the_error(statement, reason, careless):
    agents = call(statement, careless=careless)
    with closing(OpenWorld(STATE)) as world:
        arguments = {"encoded": statement.encode().hex(), "careless": careless}
        tools = world.call(Request(tool="run_own_sql", arguments=arguments))

    assert (agents.result["error"], agents.crash) == ("forbidden_sql", None)
    assert reason in str(agents.result)
    assert f"run_own_sql tried to {reason}" in tools.crash
    assert call("PRAGMA recursive_triggers").result == [[1]]
    assert len(call("UPDATE clients SET zip = '1'").changes) == 2


def test_a_tool_may_describe_tables_and_keep_a_scratch_table():
    assert call("PRAGMA table_info(letters)").result[0][1] == "id"
    for _ in range(2):
        assert call("CREATE TEMP TABLE ids AS SELECT id FROM clients", "SELECT count(*) FROM ids").result == [
            [2]
        ]


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))

    with pytest.raises(BadInput, match=r"SQLite 3\.36 or later"):
        background_of(replace(bank))
