"""Times a reset and an empty `take` at about 15 MB and 150 MB: python -m tests.perf.reset"""

import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from statewitness_sandbox.backend.databases.opening import open_snapshot
from tests.backend.postgres import new_database, running_server
from tests.backend.templates import POSTGRES, SQLITE, Application, backend_file, sqlite_template

MORE_TABLES = "".join(f"CREATE TABLE other_{n} (id int PRIMARY KEY, a text, b text);" for n in range(90))
ROWS = """WITH RECURSIVE n (i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {})
INSERT INTO lines SELECT 2, i, '{}' FROM n;"""
TRIAL = (
    "INSERT INTO customers (email) VALUES ('cy@example.com')",
    "INSERT INTO orders (customer_id, number) VALUES (3, 'C-1'), (3, 'C-2'), (3, 'C-3')",
    "UPDATE lines SET sku = 'changed' WHERE order_id = 2 AND place < 5",
    "DELETE FROM customers WHERE id = 1",
    "UPDATE notes SET body = 'changed'",
)


def milliseconds(action):
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def measure(name, url):
    with (
        open_snapshot(url, Path(), backend_file()) as snapshot,
        snapshot.clone() as clone,
        closing(Application(clone.url)) as app,
    ):
        takes, resets = [], []
        for _ in range(15):
            app(*TRIAL)
            takes.append(milliseconds(clone.take))
            resets.append(milliseconds(clone.reset))
        empty = median(milliseconds(clone.take) for _ in range(100))
        busy = []
        for _ in range(15):
            app("SELECT 1" if app.is_sqlite else "SELECT txid_current()")  # as another trial's commit would
            busy.append(milliseconds(clone.take))
    print(
        f"{name}: reset {median(resets):.1f} ms, take {median(takes):.1f} ms, "
        f"empty take {empty:.2f} ms, or {median(busy):.2f} ms on a busy server"
    )


if __name__ == "__main__":
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        for megabytes in (15, 150):
            rest = MORE_TABLES + ROWS.format(megabytes * 1000, "x" * 950)
            measure(f"SQLite, {megabytes} MB", sqlite_template(f"{folder}/{megabytes}.db", SQLITE + rest))
            for role in ("superuser", "ordinary role"):
                url = new_database(server, POSTGRES + rest, ordinary=role != "superuser")
                measure(f"PostgreSQL, {role}, {megabytes} MB", url)
