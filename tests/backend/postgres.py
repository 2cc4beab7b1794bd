"""A throw-away PostgreSQL server. Import `postgres_url` into a conftest, or use `running_server`."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest


def binaries():
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    return next((each.parent for each in [*on_path, *installed]), None)


@contextmanager
def running_server():
    """Gives the superuser's URL. The server also has a socket, in its `unix_socket_directories`."""
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory(prefix="pg") as folder, socket.socket() as probe:
        if user:
            shutil.chown(folder, user)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()

        def run(program, *arguments):
            command = [binaries() / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F -c full_page_writes=off"
        run("pg_ctl", "-w", "-l", f"{folder}/log", "-o", options, "start")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(scope="session")
def postgres_url():
    if not (binaries() and find_spec("psycopg")):
        lacking = pytest.fail if os.environ.get("STATEWITNESS_TEST_NO_SKIPS") else pytest.skip
        lacking("no PostgreSQL: install its server, and statewitness[postgres]")
    with running_server() as url:
        yield url


def new_database(server_url, script="", ordinary=False):
    """The URL of a new database. An `ordinary` one belongs to a new role that has only CREATEDB."""
    import psycopg

    name = f"shop_{secrets.token_hex(4)}"
    url = f"{server_url.rpartition('/')[0]}/{name}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        if ordinary:
            admin.execute(f"CREATE ROLE {name} LOGIN CREATEDB")
            url = url.replace("//postgres@", f"//{name}@")
        admin.execute(f"CREATE DATABASE {name} OWNER {name if ordinary else 'postgres'}")
    with psycopg.connect(url, autocommit=True) as owner:
        owner.execute(script)
    return url
