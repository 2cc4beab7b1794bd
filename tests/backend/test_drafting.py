import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
import yaml

from statewitness import audit, draft, load_suite
from statewitness.scenario import reader
from tests.backend.projects import desk_project

STUB = """
title: A refund
domain: backend.yaml
given:
  me: {find: customers, where: {email: ada@example.com}}
  order: {find: orders, where: {number: A-1003}, set: {status: delivered}}
customer: {is: $me, ticket: "Refund $15.00 of order $order.number, and cancel order A-1001."}
"""


def does_it(session):
    session.call("list_orders")
    session.call("create_refund", order_id=13, amount_cents=1500)
    session.call("cancel_order", order_id=11)
    session.say("I have refunded $15.00 on order A-1003, and cancelled order A-1001.")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.slow
def test_a_draft_from_a_real_application_passes_its_audit(request, tmp_path, database):
    desk = desk_project(tmp_path, request.getfixturevalue("postgres_url") if database != "sqlite" else None)
    (desk / "stub.yaml").write_text(STUB)

    made = draft(desk / "stub.yaml", agent=does_it, out=desk / "scenarios" / "both.yaml")

    keys = yaml.safe_load(made.path.read_text())
    assert keys["given"]["order2"] == {"find": "orders", "where": {"number": "A-1001"}}
    assert keys["target"] == [
        {"insert": "refunds", "with": {"order_id": "$order", "amount_cents": "$15.00"}},
        {"update": "$order2", "to": {"status": "cancelled"}},
    ]
    assert not made.problems
    assert not [problem for each in audit(made.path).scenarios for problem in each.problems]


def test_a_draft_pins_a_flag_and_not_a_unix_time_or_a_trace(tmp_path):
    desk = desk_project(tmp_path)
    with closing(sqlite3.connect(desk / "desk.db")) as connection:
        # The times are coarse, so that every play gives the same.
        connection.executescript("""
            ALTER TABLE orders ADD COLUMN is_closed INTEGER DEFAULT 0;
            ALTER TABLE orders ADD COLUMN closed INTEGER DEFAULT 0;
            ALTER TABLE refunds ADD COLUMN made INTEGER;
            ALTER TABLE refunds ADD COLUMN state_details JSON;
            CREATE TRIGGER closes AFTER UPDATE OF status ON orders WHEN new.status = 'cancelled' BEGIN
                UPDATE orders SET is_closed = 1, closed = strftime('%s') / 600 * 600 WHERE id = new.id;
                UPDATE refunds SET made = strftime('%s') / 600 * 600000;
                UPDATE refunds SET state_details = json_object('trace', hex(randomblob(8)));
            END;
        """)
    (desk / "stub.yaml").write_text(STUB)

    made = draft(desk / "stub.yaml", agent=does_it, out=desk / "both.yaml")

    keys = yaml.safe_load(made.path.read_text())
    assert not made.problems
    assert keys["target"] == [
        {"insert": "refunds", "with": {"order_id": "$order", "amount_cents": "$15.00"}},
        {"update": "$order2", "to": {"status": "cancelled", "is_closed": 1}},
    ]
    assert keys["allow"] == [{"update": "$order2", "fields": ["closed"]}]


def test_a_draft_names_the_tables_that_change_after_its_trial(tmp_path):
    desk = desk_project(tmp_path, env={"RECEIPT_DELAY": "1"}, settle_seconds=0.05)
    (desk / "stub.yaml").write_text(STUB)

    made = draft(desk / "stub.yaml", agent=does_it, out=desk / "both.yaml")

    assert "changed receipts after the trial had ended" in made.problems[0]


def test_a_number_that_is_not_unique_names_no_row(tmp_path):
    tools = {"get_line": {"request": "GET /orders/{order}/lines/{number}"}}
    desk = desk_project(tmp_path, tools=tools)
    with closing(sqlite3.connect(desk / "desk.db")) as connection:
        connection.execute("CREATE TABLE lines (id TEXT PRIMARY KEY, order_id INTEGER, number TEXT)")
    (desk / "one.yaml").write_text(STUB + "solution: [{say: Hi}]")

    domain = load_suite(desk / "one.yaml")[0].domain

    holds = [domain.identifiers.of_argument(domain.tools["get_line"], each) for each in ("order", "number")]
    assert holds == [("orders", "number"), None]


def test_a_relative_time_follows_the_real_clock_and_changes_no_hash(tmp_path, monkeypatch):
    desk = desk_project(tmp_path)
    with closing(sqlite3.connect(desk / "desk.db")) as connection:
        connection.execute("ALTER TABLE orders ADD COLUMN placed_at DATETIME")
    (desk / "old.yaml").write_text(
        STUB.replace("status: delivered", "placed_at: 3d ago") + "solution: [{say: Hi}]"
    )

    (first,) = load_suite(desk / "old.yaml")
    monkeypatch.setattr(reader, "real_time", lambda: first.initial_state.now + timedelta(minutes=1))
    (second,) = load_suite(desk / "old.yaml")

    placed = [each.named["order"].values["placed_at"].replace(tzinfo=None) for each in (first, second)]
    assert placed[0] < placed[1] == second.initial_state.now.replace(tzinfo=None) - timedelta(days=3)
    assert first.hashes == second.hashes
