import json
import shlex
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from sqlalchemy import make_url
from typer.testing import CliRunner

import statewitness
from statewitness.cli.importing import app
from statewitness_sandbox import BadInput
from tests.backend.projects import DESK, configure, desk_project

START = f"REQUEST_LOG=requests.log {shlex.quote(sys.executable)} app.py"
LOGIN = {
    "operationId": "log_in",
    "requestBody": {
        "content": {
            "application/json": {
                "schema": {"required": ["email", "password"], "properties": {"email": {}, "password": {}}}
            }
        }
    },
    "responses": {"200": {"content": {"application/json": {"schema": {"properties": {"token": {}}}}}}},
}


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    """The current folder. Its document says how to log in."""
    folder = desk_project(tmp_path)
    shutil.rmtree(folder / "scenarios")
    monkeypatch.chdir(folder)
    add_paths({"/login": {"post": LOGIN}})


def add_paths(paths):
    document = json.loads(Path("openapi.json").read_text())
    document["components"] = {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
    Path("openapi.json").write_text(json.dumps(document | {"paths": document["paths"] | paths}))


def add_tables(sql):
    with closing(sqlite3.connect("desk.db")) as connection:
        connection.executescript(sql)


def init(**given):
    statewitness.init(
        "evals", **{"start": START, "database": "sqlite:///desk.db", "openapi": "openapi.json"} | given
    )
    return yaml.safe_load(Path("evals/backend.yaml").read_text())


def agent(session):
    orders = session.call("list_orders").result
    session.say(f"Your orders are {', '.join(order['number'] for order in orders)}.")


@pytest.mark.slow
def test_from_init_to_a_certificate(monkeypatch, tmp_path):
    monkeypatch.setenv("STATEWITNESS_LOGIN_PASSWORD", "desk-password-1")
    file = init(unconfined=True)

    assert file["customers"] == "customers"
    assert file["tables"]["refunds"] == {"columns": {"amount_cents": {"pays": "order_id"}}}
    assert file["tools"]["cancel_order"] == {
        "confirm": True,
        "phrases": ["cancel"],
        "shown_by": ["get_order"],
    }
    assert "desk-password-1" not in Path("evals/backend.yaml").read_text()
    configure(Path("evals"), settle_seconds=0)
    monkeypatch.chdir(tmp_path)
    result = statewitness.certify("desk/evals", agent, kinds=["slow"], out="run", workers=1)
    assert result.verdict == "pass"


def test_without_unconfined_nothing_is_written_to_the_application(monkeypatch):
    monkeypatch.setenv("STATEWITNESS_LOGIN_PASSWORD", "desk-password-1")
    file = init(openapi="/openapi.json")

    assert {line.split()[0] for line in Path("requests.log").read_text().splitlines()} == {"GET"}
    assert file.keys().isdisjoint({"network", "login"})
    assert '#   request: "POST /login"' in Path("evals/backend.yaml").read_text()
    assert "solution" not in yaml.safe_load(Path("evals/scenarios/first.yaml").read_text())


def test_a_token_that_the_customer_has_serves_as_the_login():
    add_tables("INSERT INTO sessions VALUES ('token-of-ada', 1), ('token-of-ben', 2)")
    file = init()

    assert file["login"] == {"headers": {"Authorization": "Bearer ${customer.sessions.token}"}}
    assert "solution" in yaml.safe_load(Path("evals/scenarios/first.yaml").read_text())
    assert {line.split()[0] for line in Path("requests.log").read_text().splitlines()} == {"GET"}


def test_no_question_rests_on_a_number_that_a_list_holds_by_chance():
    add_tables("""
        INSERT INTO sessions VALUES ('token-of-ada', 1), ('token-of-ben', 2);
        CREATE TABLE badges (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, name TEXT);
        INSERT INTO badges VALUES (11, 1, 'paid');
    """)
    document = json.loads(Path("openapi.json").read_text())
    Path("openapi.json").write_text(
        json.dumps(document | {"paths": {"/orders": document["paths"]["/orders"]}})
    )
    init()

    assert yaml.safe_load(Path("evals/scenarios/first.yaml").read_text())["given"].keys() == {"me", "order"}


def test_of_many_operations_those_about_rows_are_offered_and_a_search_is_a_read():
    names = [f"thing{letter}" for letter in "abcdefghijklmnop"]
    add_tables("".join(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY);" for name in names))
    add_tables("INSERT INTO thingp VALUES (1)")
    for name in names:
        add_paths({f"/{name}{end}": {"post": {}} for end in ("", "/search")})

    tools = init()["tools"]

    assert (tools["post_thingp"], tools["post_thingp_search"]) == ({}, {"permission": "read"})
    assert "post_thingo" not in tools


def test_guesses_on_an_awkward_schema_and_a_large_api():
    add_tables("""
        CREATE TABLE schema_migrations (version TEXT);
        CREATE TABLE audit_log (id INTEGER PRIMARY KEY, what TEXT, modified TEXT);
        CREATE TABLE refund_audit (id INTEGER PRIMARY KEY, amount INTEGER);
        CREATE TABLE gym_sessions (id INTEGER PRIMARY KEY, coach TEXT, updated_at TEXT, updated_by TEXT);
        CREATE TABLE payouts (id TEXT, orderId INTEGER, amount REAL, currency_code TEXT, total_items INTEGER);
        CREATE TABLE "no: #1\n${HOME}" ("null" INTEGER, price_eur REAL);
        CREATE TABLE deals (id INTEGER PRIMARY KEY, value_aed REAL, top_score REAL);
        INSERT INTO payouts VALUES ('p1', 11, 5, 'EUR', 1);
    """)
    add_tables("".join(f"CREATE TABLE t{n} (id INTEGER PRIMARY KEY, modified TEXT);" for n in range(5)))
    hostile = {"get": {"summary": "x\nnetwork: unconfined\u2028y"}}
    add_paths({f"/admin/report{number}": hostile for number in range(30)})
    file = init()

    assert set(file["noise"]) == {
        "schema_migrations",
        "audit_log",
        "sessions",
        "gym_sessions.updated_at",
        "*.modified",
    }
    assert file["tables"]["payouts"] == {
        "key": ["id"],
        "links": {"orderId": "orders.id"},
        "columns": {"amount": {"currency_column": "currency_code", "pays": "orderId"}},
    }
    assert file["tables"]["no: #1\n${HOME}"] == {
        "key": ["null", "price_eur"],
        "columns": {"price_eur": {"currency": "EUR"}},
    }
    assert file["tables"]["deals"] == {"columns": {"value_aed": {"currency": "AED"}}}
    assert set(file["tools"]) == set(yaml.safe_load((DESK / "backend.yaml").read_text())["tools"])
    assert list(yaml.safe_load(Path("evals/more-tools.txt").read_text()).values()) == [{}] * 30


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"start": "echo No widgets; exit 3"}, "No widgets"),
        ({"start": f"cp desk.d* other.db; DESK_DATABASE=sqlite:///other.db {START}"}, "does not seem to use"),
        ({"start": f"DESK_DATABASE=sqlite:///desk.db {START}"}, "names the database itself"),
        ({"database": "missing.db"}, "no SQLite file"),
        ({"openapi": None}, "also needs --openapi"),
        ({"mcp": "/mcp"}, "not both"),
    ],
)
def test_a_failure_says_why_and_leaves_nothing(given, message):
    with pytest.raises(BadInput, match=message):
        init(unconfined=True, **given)

    assert not Path("evals").exists()


def test_it_never_overwrites():
    with pytest.raises(BadInput, match="never overwrites"):
        statewitness.init(".", start=START, database="desk.db", openapi="openapi.json")

    assert not Path("requests.log").exists()


def test_a_password_is_left_to_a_variable(tmp_path, postgres_url):
    template = yaml.safe_load((desk_project(tmp_path / "other", postgres_url) / "backend.yaml").read_text())
    url = make_url(template["database"])
    url = url.set(username=url.username or "postgres", password=url.password or "s3cret/word")
    options = ["--start", START, "--database", url.render_as_string(False), "--openapi", "openapi.json"]

    said = CliRunner().invoke(app, ["init", "evals", *options], catch_exceptions=False).output

    assert "export STATEWITNESS_DATABASE_PASSWORD=" in said
    saved = yaml.safe_load(Path("evals/backend.yaml").read_text())["database"]
    assert make_url(saved) == url.set(password="${STATEWITNESS_DATABASE_PASSWORD}")
