import json
import random
import sqlite3
from contextlib import closing, suppress
from datetime import datetime

import pytest
import sqlalchemy as sa

from statewitness import Domain
from statewitness_sandbox.contracts.change import fold
from statewitness_sandbox.sqlite.databases import find_rows
from tests.worlds import OpenWorld, background_of

NOW = datetime(2026, 3, 10)
metadata = sa.MetaData()
sa.Table(
    "boxes",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("code", sa.Text, unique=True),
    sa.Column("weight", sa.Float),
    sa.Column("photo", sa.LargeBinary),
    sa.Column("extra", sa.JSON),
)
sa.Table(
    "items",
    metadata,
    sa.Column("box", sa.ForeignKey("boxes.id", ondelete="CASCADE", onupdate="CASCADE"), primary_key=True),
    sa.Column("slot", sa.Integer, primary_key=True),
    sa.Column("order", sa.Text),
)
depot = Domain(name="depot", metadata=metadata, services=[])
EMPTY = background_of(depot, 0, NOW)

VALUES = {
    "id": range(5),
    "other": range(5),
    "slot": range(2),
    "text": [None, "", "a", "a\0b", "a\0c", "007", "7", "订单"],
    "weight": [None, 0.3, 0.1 + 0.2, 5e-324, 1e308, float("inf")],
    "photo": [None, b"", b"\0", b"\xff\0"],
    "extra": [None, *map(json.dumps, [[1], [True], {"a": 0}, {"a": False}, [1, 2], [2, 1], "\0"])],
}
STATEMENTS = [
    "INSERT INTO boxes VALUES (:id, :text, :weight, :photo, :extra)",
    "REPLACE INTO boxes VALUES (:id, :text, :weight, :photo, :extra)",
    "REPLACE INTO items VALUES (:id, :slot, :text)",
    "INSERT INTO items VALUES (:id, :slot, :text) ON CONFLICT DO UPDATE SET 'order' = :text",
    "UPDATE boxes SET weight = :weight, photo = :photo WHERE id >= :id",
    "UPDATE boxes SET extra = :extra",
    "UPDATE OR REPLACE boxes SET code = :text WHERE id = :id",
    "UPDATE OR REPLACE boxes SET id = :other WHERE id = :id",
    "UPDATE items SET box = :other WHERE box = :id",
    "DELETE FROM boxes WHERE id = :id",
    "DELETE FROM items",
]


def rows(world):
    """As text, which tells true from 1."""
    return {
        (table.name, *table.key_of(row).values()): repr(row)
        for table in depot.tables.values()
        for row in map(table.row, find_rows(world.sqlite, table, {}))
    }


@pytest.mark.parametrize("seed", range(10))
def test_the_folded_journal_equals_a_full_comparison(seed):
    rng = random.Random(seed)
    with closing(OpenWorld(EMPTY)) as world:
        for _ in range(100):
            before, journal = rows(world), []
            for _ in range(rng.randint(1, 12)):
                with suppress(sqlite3.IntegrityError):
                    values = {name: rng.choice(choices) for name, choices in VALUES.items()}
                    world.sqlite.execute(rng.choice(STATEMENTS), values)
                if rng.random() < 0.5:
                    rng.choice([world.sqlite.commit, world.sqlite.commit, world.sqlite.rollback])()
                    journal += world.journal.take()
            world.sqlite.commit()
            after, diffs = rows(world), fold(journal + world.journal.take())

            pairs = {key: (before.get(key), after.get(key)) for key in before | after}
            assert {
                diff.identity: tuple(row and repr(row) for row in (diff.before, diff.after)) for diff in diffs
            } == {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def test_a_moved_row_belongs_to_both_its_owners():
    with closing(OpenWorld(EMPTY)) as world:
        world.sqlite.executescript(
            "INSERT INTO boxes (id) VALUES (1), (2); INSERT INTO items VALUES (1, 0, '')"
        )
        world.journal.take()
        world.sqlite.execute("UPDATE items SET box = 2")

        assert world.journal.take()[0].under == [("boxes", {"id": 1}), ("boxes", {"id": 2})]


@pytest.mark.parametrize(
    "statement",
    ["DELETE FROM boxes", "DELETE FROM items; DELETE FROM boxes", "UPDATE boxes SET id = 2"],
)
def test_a_child_that_goes_with_its_parent_still_belongs_to_it(statement):
    with closing(OpenWorld(EMPTY)) as world:
        world.sqlite.executescript("INSERT INTO boxes (id) VALUES (1); INSERT INTO items VALUES (1, 0, '')")
        world.journal.take()
        world.sqlite.executescript(statement)

        (gone,) = (change for change in world.journal.take() if change.table == "items" and not change.after)
        assert ("boxes", {"id": 1}) in gone.under
