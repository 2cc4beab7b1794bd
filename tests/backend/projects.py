"""A copy of the order desk for one test, with its template database."""

import shlex
import shutil
import sqlite3
import sys
import uuid
from contextlib import closing
from pathlib import Path

import yaml
from sqlalchemy import make_url

DESK = Path(__file__).with_name("desk")


def desk_project(folder, server=None, **keys):
    """`server` is a PostgreSQL server's URL. `keys` replace those of backend.yaml, and None removes one."""
    project = Path(shutil.copytree(DESK, folder / "desk"))
    schema = (DESK / "schema.sql").read_text()
    if server:
        keys = {"database": _postgres_template(server, schema)} | keys
    else:
        with closing(sqlite3.connect(project / "desk.db")) as connection:
            connection.executescript(schema)
    configure(project, **{"start": f"{shlex.quote(sys.executable)} app.py"} | keys)
    return project


def configure(project, **keys):
    file = project / "backend.yaml"
    merged = yaml.safe_load(file.read_text()) | keys
    file.write_text(yaml.safe_dump({key: value for key, value in merged.items() if value is not None}))


def _postgres_template(server, schema):
    import psycopg

    name = f"desk_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    url = make_url(server).set(database=name).render_as_string(hide_password=False)
    with psycopg.connect(url) as connection:
        connection.execute(schema.replace("INTEGER PRIMARY KEY AUTOINCREMENT", "SERIAL PRIMARY KEY"))
    return url
