"""What every kind of database must do as a snapshot and as a clone."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from statewitness_sandbox.backend.databases.opening import open_snapshot
from statewitness_sandbox.backend.databases.sqlite.types import attribute
from statewitness_sandbox.contracts.change import fold
from statewitness_sandbox.contracts.identifiers import Identifier
from statewitness_sandbox.contracts.money_columns import payout_columns
from statewitness_sandbox.errors import BadInput, SandboxError
from tests.backend.postgres import new_database
from tests.backend.templates import POSTGRES, SQLITE, Application, backend_file, background, sqlite_template


@pytest.fixture(scope="module", params=["sqlite", "sqlite-wal", "postgres-superuser", "postgres-ordinary"])
def snapshot(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    if request.param.startswith("sqlite"):
        mode = "wal" if request.param == "sqlite-wal" else "delete"
        url = sqlite_template(folder / "shop.db", f"PRAGMA journal_mode = {mode}; {SQLITE}")
    else:
        url = new_database(request.getfixturevalue("postgres_url"), POSTGRES, "ordinary" in request.param)
    with open_snapshot(url, folder, backend_file()) as opened:
        yield opened


@pytest.fixture(scope="module")
def clone(snapshot):
    with snapshot.clone() as made:
        yield made


@pytest.fixture
def app(clone):
    clone.reset()
    with closing(Application(clone.url)) as application:
        yield application


def told(changes):
    return [("+" if c.before is None else "-" if c.after is None else "~") + c.label for c in changes]


def test_tables_have_their_marks_and_links(snapshot):
    orders, notes = snapshot.tables["orders"], snapshot.tables["notes"]

    assert [(c.name, c.default_currency, c.pays_to) for c in payout_columns(orders)] == [
        ("total", "EUR", "customer_id")
    ]
    assert orders.source.info["called"] == "purchase"
    assert notes.columns["body"].free_text
    assert [link.parent for link in notes.links] == ["orders"]
    assert not {"totals", "search", "search_data", "odd"} & snapshot.tables.keys()


def test_the_journal_and_the_reader_give_the_same_cells(snapshot, clone, app):
    app("DELETE FROM kinds")
    (row,) = (change.before for change in clone.take())

    expected = {"at": "2026-01-02T02:04:05", "flag": True, "amount": 0.1, "raw": "00ff", "data": {"a": [1]}}
    if not app.is_sqlite:
        expected |= {
            "moods": ["calm", None],
            "host": "10.0.0.1",
            "span": "P1DT2H",
            "cash": 1234.5,
            "cents": 7,
        }
    assert row.items() >= expected.items()
    with background(snapshot).reader() as reader:
        for name, cell in row.items():
            assert reader.find("kinds", {name: cell}) == [row], name
        assert reader.find("orders", {"id": "seven"}) == reader.find("orders", {"id": 10**30}) == []


def test_a_row_is_found_with_its_parents(clone):
    assert clone.lineage("orders", {"id": "1"}) == [("orders", {"id": 1}), ("customers", {"id": 1})]
    assert clone.lineage("orders", {"id": "one"}) == []


def test_a_cascade_is_under_its_deleted_parents(clone, app):
    app("DELETE FROM customers WHERE id = 1")
    changes = {change.label: change for change in clone.take()}

    assert changes.keys() == {"customers[1]", "orders[1]", "lines[1, 1]"}
    assert changes["lines[1, 1]"].under == [("orders", {"id": 1}), ("customers", {"id": 1})]
    app("UPDATE notes SET body = 'late'")
    assert clone.take()[0].under == [("orders", {"id": 1}), ("customers", {"id": 1})]


def test_undone_changes_and_new_keys_are_seen_and_rolled_back_ones_are_not(clone, app):
    app("UPDATE orders SET total = 1 WHERE id = 1", "UPDATE orders SET total = 49.99 WHERE id = 1")
    app(
        "BEGIN", "SAVEPOINT s", "DELETE FROM lines", "ROLLBACK TO s", "UPDATE notes SET code = 'n2'", "COMMIT"
    )

    assert told(clone.take()) == ["~orders[1]", "~orders[1]", "-notes[n1]", "+notes[n2]"]
    assert clone.take() == []


def test_writes_that_fire_no_row_trigger_are_seen(clone, app):
    if app.is_sqlite:
        app(
            "INSERT OR IGNORE INTO notes VALUES ('n1', 1, 'x')",
            "REPLACE INTO notes VALUES ('n2', 1, 'FRAGILE')",
        )
        app("PRAGMA recursive_triggers = ON", "REPLACE INTO notes VALUES ('n2', 1, 'y')")
        assert told(clone.take()) == ["-notes[n1]", "+notes[n2]", "-notes[n2]", "+notes[n2]"]
    else:
        app("TRUNCATE notes, billing.notes")
        with app.connection.cursor().copy("COPY notes FROM STDIN") as copy:
            copy.write_row(("n2", 1, "x"))
        assert told(clone.take()) == [
            "-notes[n1]",
            "-billing_notes[5, 1]",
            "-billing_notes[6, 2]",
            "+notes[n2]",
        ]


def test_a_late_commit_is_waited_for_and_seen(clone, app):
    app("BEGIN", "DELETE FROM notes")
    if not app.is_sqlite:
        with closing(Application(clone.url)) as other:
            other("DELETE FROM lines WHERE order_id = 2")
        assert told(clone.take()) == ["-lines[2, 1]"]

    assert not clone.wait_until_idle(0.01)
    assert clone.take() == []
    app("COMMIT")
    assert clone.wait_until_idle(5)
    assert told(clone.take()) == ["-notes[n1]"]


def test_an_open_transaction_does_not_outlast_a_reset(clone, app, monkeypatch):
    app("BEGIN", "DELETE FROM notes")
    if app.is_sqlite:
        monkeypatch.setattr("statewitness_sandbox.backend.databases.sqlite.connection.BUSY_SECONDS", 0.01)
        with pytest.raises(SandboxError, match="left a transaction open"):
            clone.reset()
    else:
        monkeypatch.setattr(
            "statewitness_sandbox.backend.databases.postgresql.connection.GRACE_SECONDS", 0.01
        )
        clone.reset()
        with pytest.raises(Exception, match="connection"):
            app("COMMIT")
        assert clone.take() == []


@pytest.mark.parametrize("change", ["column", "trigger"])
def test_a_change_of_schema_is_an_error(snapshot, change):
    with snapshot.clone() as clone, closing(Application(clone.url)) as app:
        app("CREATE TEMP TABLE scratch (id int PRIMARY KEY, body text)", "ANALYZE")
        assert clone.take() == []
        if change == "column":
            app("ALTER TABLE notes RENAME COLUMN body TO words")
        elif app.is_sqlite:
            app("DROP TRIGGER _journal_0_DELETE")
        else:
            app("ALTER TABLE notes DISABLE TRIGGER USER", "ALTER TABLE notes ENABLE TRIGGER USER")
        for method in (clone.take, clone.take, clone.reset):
            with pytest.raises(SandboxError, match="changed the schema"):
                method()


def test_only_a_read_of_the_clone_proves_that_it_is_used(snapshot, clone, app):
    def connect_and_read(url):
        with closing(Application(url)) as brief:
            brief("SELECT * FROM orders")

    app("SELECT * FROM orders")
    with snapshot.clone() as other:
        for _ in range(2):
            assert not clone.is_read_by(lambda: connect_and_read(other.url))
            assert clone.is_read_by(lambda: app("SELECT * FROM orders"))
            assert other.is_read_by(lambda: connect_and_read(other.url))
    assert clone.take() == []


def random_statement(draw, is_sqlite):
    a, b, word = draw.randint(1, 4), draw.randint(1, 4), draw.choice(["same", "Fragile", "FRAGILE", "x"])
    shared = [
        f"INSERT INTO customers (email) VALUES ('{word}')",
        # It must not fail after its trigger has written to FTS5, since SQLite 3.40 then keeps a lock.
        f"INSERT INTO orders (customer_id, number) SELECT id, '{word}{b}' FROM customers WHERE id = {a}",
        f"INSERT INTO lines VALUES ({a}, {b}, '{word}')",
        f"INSERT INTO notes VALUES ('n{a}', {b}, '{word}') ON CONFLICT (code) DO UPDATE SET about = {a}",
        f"INSERT INTO log VALUES ('{word}', NULL), ('{word}', '[{a}]')",
        f"UPDATE customers SET email = '{draw.choice(['ann', 'bob', 'cy'])}@example.com' WHERE id = {a}",
        f"UPDATE orders SET id = {a}, customer_id = {b} WHERE id = {b}",
        f"UPDATE log SET line = '{word}'",
        "UPDATE kinds SET flag = NOT flag, amount = amount / 3",
        "INSERT INTO kinds (flag) VALUES (true)",
        f"DELETE FROM {draw.choice(['customers', 'orders'])} WHERE id = {a}",
        f"DELETE FROM {draw.choice(['log', 'kinds', 'notes', 'lines'])}",
    ]
    sqlite = [
        f"REPLACE INTO notes VALUES ('n{a}', {b}, '{word}')",
        f"REPLACE INTO customers (id, email) VALUES ({a}, 'bob@example.com')",
        f"REPLACE INTO lines VALUES ({a}, 1, '{word}')",
        f"UPDATE OR REPLACE notes SET code = 'n{a}', body = '{word}' WHERE about = {b}",
        f"INSERT OR IGNORE INTO notes VALUES ('n{a}', {b}, '{word}')",
        f"PRAGMA recursive_triggers = {a % 2}",
    ]
    postgres = [
        "TRUNCATE orders RESTART IDENTITY CASCADE",
        f"UPDATE billing.notes SET part = {a}",
        "TRUNCATE billing.odd",
        "UPDATE kinds SET at = 'infinity', span = '1 mon -2 days', ratio = 'NaN', data = 'null'",
    ]
    return draw.choice(shared + (sqlite if is_sqlite else postgres))


def test_a_reset_undoes_any_statements(clone, app):
    start, draw, changed = app.everything(), random.Random(0), 0
    for _ in range(20):
        for _ in range(draw.randint(1, 25)):
            try:
                app(random_statement(draw, app.is_sqlite))
            except app.error:
                continue
            if draw.random() < 0.2:
                changed += len(clone.take())
        clone.reset()
        assert app.everything() == start
        assert clone.take() == []
    assert changed > 100


def test_changes_that_were_taken_can_be_given(clone, app):
    app("INSERT INTO customers (email) VALUES ('cy')", "UPDATE kinds SET flag = false", "DELETE FROM orders")
    expected, changes = app.everything(), clone.take()

    clone.reset(changes)

    assert app.everything() == expected


def add_order(state, key="scenario"):
    with state.builder(key) as builder:
        customer = builder.insert("customers", {"email": "cy@example.com"})
        order = builder.insert(
            "orders", {"customer_id": customer["id"], "number": "C1", "total": Decimal("0.10")}
        )
        builder.update("orders", {"number": "A-1"}, {"customer_id": customer["id"]})
        kind = builder.insert("kinds", {"at": datetime(2026, 5, 1, tzinfo=UTC), "data": {"b": None}})
        return builder.build(), customer, order, kind


def test_starting_rows_get_defaults_and_triggers_and_reach_the_clone(snapshot, clone, app):
    start = app.everything()
    state, customer, order, _ = add_order(background(snapshot))
    assert customer == {"id": 3, "email": "cy@example.com", "name": "new"}
    assert (order["id"], order["doubled"]) == (3, Decimal("0.2"))

    for _ in range(2):
        clone.reset(state.given)
        assert clone.take() == []
        assert app("SELECT count(*) FROM log WHERE line = 'ordered'") == [(1,)]
        assert not app.is_sqlite or app("SELECT * FROM search('C1')") == [("C1",)]
        app("INSERT INTO kinds (flag) VALUES (true)", "DELETE FROM customers WHERE id = 3")
        app("INSERT INTO customers (email) VALUES ('di')")
        assert {"+customers[4]", "-orders[1]", "-orders[3]"} <= set(told(fold(clone.take())))
    clone.reset()
    assert app.everything() == start


def test_builders_are_independent_and_repeatable(snapshot):
    base = background(snapshot)
    with ThreadPoolExecutor(3) as pool:
        first, again, other = pool.map(lambda key: add_order(base, key), "aab")

    assert first[1:] == again[1:]
    assert first[0].fingerprint == again[0].fingerprint
    assert len({base.fingerprint, first[0].fingerprint, other[0].fingerprint}) == 3
    with first[0].reader() as reader, base.reader() as untouched, base.builder("a") as idle:
        assert [row["number"] for row in reader.find("orders", {"customer_id": 3})] == ["C1", "A-1"]
        assert reader.find("orders", {"customer_id": 1}) == []
        assert [row["id"] for row in reader.newest("customers", 2)] == [3, 2]
        assert untouched.find("customers", {"id": 3}) == []
        assert idle.build().fingerprint == base.fingerprint


def test_owners_follow_foreign_keys_and_starting_rows(snapshot):
    base = background(snapshot)
    state = add_order(base)[0]

    assert (base.owners.by_text["n1"].owner, state.owners.by_text["n1"].owner) == ("1", "3")
    assert base.owners.find(Identifier("orders", "id"), 2).values == [2, "B-1"]
    assert "C1" in state.owners.by_text
    assert base.owners.by_text.get("C1") is base.owners.find(None, 2) is None


@pytest.mark.parametrize(
    ("table", "values", "message"),
    [
        ("orders", {"customer_id": 99}, "does not fit in orders.*customers"),
        ("customers", {"email": "ann@example.com"}, "(?i)does not fit in customers.*unique"),
        ("customers", {"emial": "x"}, "Did you mean 'email'"),
    ],
)
def test_a_starting_row_that_does_not_fit_is_refused(snapshot, table, values, message):
    with background(snapshot).builder("bad") as builder, pytest.raises(BadInput, match=message):
        builder.insert(table, values)


@pytest.mark.parametrize("stored", [1767225600, 1767225600000, 1767225600.25])
def test_sqlite_may_hold_a_time_as_a_number(stored):
    column = attribute("at", "TIMESTAMP", stored, is_json=False)

    assert column.read(stored).isoformat().startswith("2026-01-01T00:00:00")
    assert column.write(column.read(stored)) == stored
