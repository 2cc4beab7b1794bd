"""Opening a template: its address, what is wrong with it, and what a killed run leaves."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from statewitness_sandbox.backend.databases.leftovers import remove_leftovers
from statewitness_sandbox.backend.databases.opening import open_snapshot
from statewitness_sandbox.errors import BadInput, SandboxError
from tests.backend.postgres import new_database
from tests.backend.templates import Application, backend_file, sqlite_template

SMALL = "CREATE TABLE items (id int PRIMARY KEY, size int); INSERT INTO items VALUES (1, 5), (2, 5);"
PLAIN = backend_file(tables={}, noise=[])


@pytest.mark.parametrize("form", ["sqlite:///{}", "sqlite+aiosqlite:///{}?timeout=5", "file:{}", "{}"])
def test_a_live_sqlite_template_is_read_whole_and_left_alone(tmp_path, form):
    with closing(Application(sqlite_template(tmp_path / "shop.db", SMALL))) as live:
        live("PRAGMA journal_mode = wal", "INSERT INTO items VALUES (3, 1)")
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        with open_snapshot(form.format("shop.db"), tmp_path, PLAIN) as snapshot, snapshot.clone() as clone:
            path = clone.connection.path
            assert clone.url == form.format(path)
            with closing(Application(f"sqlite:///{path}")) as app:
                assert len(app("DELETE FROM items RETURNING id")) == 3
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert not path.parent.parent.exists()


@pytest.mark.parametrize(
    ("script", "tables", "message"),
    [
        ("", {"itmes": {}}, "Did you mean 'items'"),
        ("", {"items": {"columns": {"sise": "money"}}}, "Did you mean 'size'"),
        ("", {"items": {"links": {"size": "items.idd"}}}, "Did you mean 'id'"),
        ("", {"items": {"key": "size"}}, "several rows have the same size"),
        ("CREATE TABLE log (line)", {}, "rows of log cannot be told apart.*`key`.*`noise`"),
    ],
)
def test_mistakes_in_tables_say_what_to_do(tmp_path, script, tables, message):
    url = sqlite_template(tmp_path / "shop.db", SMALL + script)
    with (
        pytest.raises(BadInput, match=message),
        open_snapshot(url, tmp_path, backend_file(tables=tables, noise=[])),
    ):
        pass


def test_a_missing_privilege_gives_the_statement_to_run(postgres_url):
    url = new_database(postgres_url, SMALL, ordinary=True)
    role = url.rpartition("/")[2]
    for statement, advice in [
        ("ALTER TABLE items OWNER TO postgres", f'ALTER TABLE public.items OWNER TO "{role}"'),
        (f"ALTER ROLE {role} NOCREATEDB", f'ALTER ROLE "{role}" CREATEDB'),
    ]:
        with closing(Application(url.replace(f"//{role}@", "//postgres@"))) as admin:
            admin(statement)
        with pytest.raises(BadInput, match=advice), open_snapshot(url, Path(), PLAIN):
            pass


def test_only_a_killed_runs_copies_are_removed(postgres_url, tmp_path):
    plain = new_database(postgres_url, SMALL)
    server, _, name = plain.replace("postgresql:", "postgresql+psycopg2:").rpartition("/")
    urls = [f"{server}/?dbname={name}&schema=public", sqlite_template(tmp_path / "shop.db", SMALL)]
    program = """
import sys
from pathlib import Path
from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.opening import open_snapshot
opened = [open_snapshot(url, Path(), BackendFile(start="-", database="-")) for url in sys.argv[1:]]
print(*(each.__enter__().copy.url for each in opened), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", program, *urls], **pipes) as run:
        database, file = run.stdout.readline().split()
        assert database.startswith(server) and database.endswith("&schema=public") and name not in database
        assert remove_leftovers() == []
        run.kill()

    assert [each.split()[0] for each in remove_leftovers()] == ["folder", "database", "database"]
    assert not Path(file.removeprefix("sqlite:///")).parent.exists()
    assert remove_leftovers() == []


def test_two_rows_with_one_stated_key_are_an_error_and_are_still_reset(postgres_url):
    url = new_database(postgres_url, "CREATE TABLE charges (code text, amount numeric)")
    file = backend_file(tables={"charges": {"key": "code"}}, noise=[])
    with (
        open_snapshot(url, Path(), file) as snapshot,
        snapshot.clone() as clone,
        closing(Application(clone.url)) as app,
    ):
        app("INSERT INTO charges VALUES ('a', 12345678901234567.89)")
        assert clone.take()[0].after["amount"] == "12345678901234567.89"
        app("INSERT INTO charges SELECT * FROM charges")
        with pytest.raises(SandboxError, match=r"several rows charges\[a\]"):
            clone.take()
        clone.reset()
        assert app("SELECT * FROM charges") == []


def test_a_clone_has_the_templates_settings_but_is_writable(postgres_url):
    url = new_database(postgres_url, f"CREATE SCHEMA shop; SET search_path = shop; {SMALL}", ordinary=True)
    with closing(Application(url)) as owner:
        for setting in ("search_path = shop, public", "default_transaction_read_only = on"):
            owner(f"ALTER DATABASE {url.rpartition('/')[2]} SET {setting}")
    with (
        open_snapshot(url, Path(), PLAIN) as snapshot,
        snapshot.clone() as clone,
        closing(Application(clone.url)) as app,
    ):
        app("DELETE FROM items")
        assert [change.label for change in clone.take()] == ["items[1]", "items[2]"]
