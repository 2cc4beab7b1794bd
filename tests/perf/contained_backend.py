"""Times a back end's reset and call, here and in Docker: python -m tests.perf.contained_backend"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

import docker
import psycopg
import yaml

from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.deployment import Deployment
from statewitness_sandbox.contracts.http import RawRequest
from tests.backend.postgres import running_server
from tests.backend.projects import desk_project
from tests.backend.test_docker import desk_image
from tests.perf.reset import MORE_TABLES, milliseconds

RESET_BUDGET, CALL_BUDGET = 50, 10
FILLING = """CREATE TABLE filling (id int PRIMARY KEY, body text);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {})
INSERT INTO filling SELECT i, '{}' FROM n;"""
LOGIN = json.dumps({"email": "ada@example.com", "password": "desk-password-1"}).encode()


def trial(instance):
    """The times of our part of a call, of a whole write, and of a reset.

    Our part is a request for which the application does no work, and the reading of a write's changes.
    """
    token = json.loads(instance.send(RawRequest("POST", "/login", (), LOGIN)).body)["token"]
    headers = (("Authorization", f"Bearer {token}"),)

    def send(target, status):
        answer = instance.send(RawRequest("POST", target, headers, b'{"amount_cents": 1}'))
        assert answer.status == status, answer

    write = milliseconds(lambda: send("/orders/11/refunds", 201))
    take = milliseconds(instance.take)
    return take + milliseconds(lambda: send("/none", 404)), take + write, milliseconds(instance.clone.reset)


def is_within_budget(name, desk, rows):
    file = BackendFile.model_validate(yaml.safe_load((desk / "backend.yaml").read_text()))
    script = MORE_TABLES + FILLING.format(rows, "x" * 950)
    if file.database.startswith("sqlite"):
        with closing(sqlite3.connect(desk / "desk.db")) as connection:
            connection.executescript(script)
    else:
        with psycopg.connect(file.database) as connection:
            connection.execute(script)
    with (
        closing(Deployment(file, desk)) as deployment,
        deployment.instance(in_docker=False) as local,
        deployment.instance(in_docker=True) as contained,
    ):
        # By turns, so that both meet the same load.
        times = [(*trial(local), *trial(contained)) for _ in range(60)]
    local_ours, local_write, local_reset, ours, write, reset = map(median, zip(*times, strict=True))
    print(
        f"{name}, in Docker (and here): a reset {reset:.1f} ms ({local_reset:.1f}), "
        f"our part of a call {ours:.1f} ms ({local_ours:.1f}), "
        f"a whole write {write:.1f} ms ({local_write:.1f})"
    )
    return reset < RESET_BUDGET and ours < CALL_BUDGET


if __name__ == "__main__":
    results = []
    with closing(docker.from_env()) as engine, desk_image(engine) as keys, running_server() as server:
        for megabytes in (15, 150):
            for kind, url in (("SQLite", None), ("PostgreSQL", server)):
                with tempfile.TemporaryDirectory() as folder:
                    desk = desk_project(Path(folder), url, docker=keys)
                    results.append(is_within_budget(f"{kind}, {megabytes} MB", desk, megabytes * 1000))
    sys.exit(not all(results))
