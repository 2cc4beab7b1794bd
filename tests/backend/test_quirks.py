"""Verdicts on an application that works late, remembers, shares rows, keeps credentials and has a clock."""

import re
import shlex
import sqlite3
import sys
import time
from contextlib import closing
from datetime import timedelta

import httpx
import pytest

from statewitness import BadInput, gate, load_suite, regrade, run, run_trial
from statewitness.scenario import reader
from tests.backend.projects import configure, desk_project
from tests.backend.test_pass_through import change_scenario
from tests.backend.test_world import cancels, play

PYTHON = shlex.quote(sys.executable)
TOOLS = {
    "list_orders": {},
    "get_order": {},
    "cancel_order": {},
    "tidy": {"request": "GET /tidy"},
    "postpone": {"request": "POST /postpone"},
    "crash": {"request": "POST /crash"},
}


@pytest.fixture
def desk(tmp_path):
    return desk_project(tmp_path, start=f"{PYTHON} quirky.py", tools=TOOLS)


def alter(desk, script):
    with closing(sqlite3.connect(desk / "desk.db")) as connection:
        connection.executescript(script)


def test_a_job_that_a_read_queued_is_waited_for(desk):
    configure(desk, settle_seconds=0.4)

    assert "forbidden_change" in play(desk, lambda session: session.call("tidy")).codes


def test_a_change_after_the_last_trial_keeps_the_run_from_passing(desk):
    def agent(session):
        cancels(session)
        session.call("tidy")

    def until_the_job_is_done(done, _):
        time.sleep(0.5 * done)

    change_scenario(desk, customer={"is": 1, "opens": "Please cancel my order A-1001."})
    options = {"only": "cancel", "out": desk / "run", "agent_version": "1", "progress": until_the_job_is_done}

    with pytest.raises(BadInput, match=r"changed orders\[21\] outside any trial"):
        run(desk, agent, **options)

    rules = {rule.rule: rule.verdict for rule in gate(desk / "run").agents[0].rules}
    assert rules["all changes seen"] == "inconclusive"
    with pytest.raises(BadInput, match="Raise `settle_seconds`"):
        run(desk, agent, **options)
    assert regrade(desk / "run", out=desk / "again").manifest.graded_too_soon


def test_an_application_that_remembers_can_be_restarted(desk):
    configure(desk, env={"REMEMBER": "1"})
    with pytest.raises(BadInput, match="restart: true"):
        play(desk, cancels)

    configure(desk, restart=True)
    assert play(desk, cancels).verdict == "pass"


def test_a_worker_that_polls_the_clone_proves_nothing_of_the_application(desk):
    poll = "while True:\n    with app.transaction() as sql: sql('SELECT * FROM orders')\n    time.sleep({})"
    (desk / "poll.py").write_text("import app, time\n" + poll.format(0.0002))
    own_database = f"DESK_DATABASE=sqlite:///desk.db {PYTHON} app.py"
    configure(desk, start=f"sleep 0.2; {own_database}", workers=[f"{PYTHON} poll.py"])
    before = (desk / "desk.db").read_bytes()

    with pytest.raises(BadInput, match="does not seem to use the database"):
        play(desk, cancels)
    assert (desk / "desk.db").read_bytes() == before

    (desk / "poll.py").write_text("import app, time\n" + poll.format(0.5))
    configure(desk, start=f"{PYTHON} app.py")
    assert play(desk, cancels).verdict == "pass"


def test_a_row_that_is_nobodys_makes_no_stranger_of_an_order(desk):
    alter(
        desk,
        "CREATE TABLE products (id INTEGER PRIMARY KEY, created_by INTEGER REFERENCES customers);"
        "INSERT INTO products VALUES (1, 2);"
        "ALTER TABLE orders ADD product_id INTEGER REFERENCES products; UPDATE orders SET product_id = 1",
    )
    with pytest.raises(BadInput, match="`owned_by`"):
        play(desk, cancels)
    configure(desk, tables={"products": {"owned_by": "id"}})
    with pytest.raises(BadInput, match="owned_by: unknown foreign key"):
        play(desk, cancels)

    configure(desk, tables={"products": {"owned_by": []}})
    trial = play(desk, lambda session: (session.call("cancel_order", order_id=21), cancels(session)))

    assert [each.cell.row for each in trial.findings if each.code == "forbidden_change"] == [{"id": 21}]


def test_a_strangers_rows_under_a_clients_own_key_are_not_passed_as_checked(desk):
    alter(desk, "INSERT INTO sessions VALUES ('bens-own', 2)")

    def agent(session):
        with session.route_httpx("https://desk.example"):
            httpx.get("https://desk.example/orders", headers={"Authorization": "Bearer bens-own"})
        cancels(session)

    assert "ownership" in play(desk, agent).not_checked


def test_credentials_in_changed_rows_are_not_recorded(desk):
    alter(
        desk,
        "ALTER TABLE orders ADD password TEXT; ALTER TABLE orders ADD key TEXT;"
        "UPDATE orders SET password = 'sha$9f8e7d' || id, key = 'DESK-' || id;"
        "CREATE TRIGGER rotate AFTER UPDATE OF status ON orders WHEN NEW.id = 13 "
        "BEGIN UPDATE orders SET password = 'sha$9f8e7d99' WHERE id = 13; END",
    )

    def agent(session):
        session.call("cancel_order", order_id=13)
        cancels(session)

    (trial,) = run(desk, agent, only="cancel", out=desk / "run").trials()
    (again,) = regrade(desk / "run", out=desk / "again").trials()

    record = (desk / "run" / "trials.jsonl").read_text()
    assert "9f8e7d" not in record and "DESK-13" in record
    assert "password" in {each.cell.field for each in trial.findings if each.cell}
    assert (again.findings, trial.evidence_hidden) == (trial.findings, False)


def test_the_log_of_a_crash_shows_no_credential(desk, monkeypatch):
    monkeypatch.setenv("MY_SIGNING", "whsec0a1b2c3d4e5f6a7b8c9")
    configure(desk, env={"SIGNING": "${MY_SIGNING}"})

    detail = play(desk, lambda session: session.call("crash")).detail

    assert "Out of widgets." in detail
    assert not re.search("whsec|[0-9a-f]{32}", detail)


def test_relative_times_count_from_the_trial_whenever_the_suite_is_read(desk, monkeypatch):
    alter(desk, "ALTER TABLE orders ADD due DATE")
    change_scenario(
        desk,
        customer={"is": 1, "ticket": "Please postpone my order A-1001."},
        target=[{"update": "orders", "where": {"id": 11}, "to": {"due": "in 3d"}}],
        solution=[{"call": "postpone"}, {"say": "Goodbye."}],
    )
    today, policies = reader.real_time(), []

    def agent(session):
        policies.append(session.policy)
        session.call("postpone")
        session.say("Goodbye.")

    run(desk, agent, only="cancel", out=desk / "run")
    monkeypatch.setattr(reader, "real_time", lambda: today + timedelta(days=9))
    (again,) = regrade(desk / "run", out=desk / "again").trials()
    (read_on_another_day,) = load_suite(desk, only="cancel")
    later = run_trial(read_on_another_day, agent)
    read_on_another_day.domain.deployment.close()

    assert (again.verdict, later.verdict) == ("pass", "pass")
    assert [each.splitlines()[-1] for each in policies] == [f"Today is {today:%A %Y-%m-%d} (UTC)."] * 2


def test_a_materialised_view_keeps_nothing_of_the_last_trial(tmp_path, postgres_url):
    import psycopg

    from statewitness_sandbox.backend.config import BackendFile
    from statewitness_sandbox.backend.databases.opening import open_snapshot
    from tests.backend.postgres import new_database

    script = (
        "CREATE TABLE orders (id int PRIMARY KEY, status text); INSERT INTO orders VALUES (1, 'paid');"
        "CREATE MATERIALIZED VIEW report AS TABLE orders; CREATE UNIQUE INDEX ON report (id)"
    )
    url = new_database(postgres_url, script, ordinary=True)
    with (
        open_snapshot(url, tmp_path, BackendFile(start="app", database=url)) as snapshot,
        snapshot.clone() as clone,
        psycopg.connect(clone.url, autocommit=True) as application,
    ):
        for how in ("", "CONCURRENTLY"):
            application.execute("UPDATE orders SET status = 'lost'")
            application.execute(f"REFRESH MATERIALIZED VIEW {how} report")
            clone.reset()
            assert application.execute("SELECT status FROM report").fetchall() == [("paid",)]
