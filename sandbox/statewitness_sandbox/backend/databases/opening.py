"""Taking a snapshot of the database that `backend.yaml` names."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from pathlib import Path

from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.snapshot import Copy, DatabaseSnapshot
from statewitness_sandbox.backend.databases.sqlite.files import copy_sqlite
from statewitness_sandbox.errors import BadInput

_SCHEME = re.compile(r"(?:jdbc:)?([a-z][a-z0-9]+)(?:\+\w+)?:", re.IGNORECASE)


@contextmanager
def open_snapshot(url: str, folder: Path, file: BackendFile) -> Iterator[DatabaseSnapshot]:
    """`folder` is where a relative SQLite path starts. The template is only read."""
    with _copy(url.strip(), folder, file) as copy, copy.clone() as own:
        snapshot = DatabaseSnapshot(copy, own)
        for name, keys in file.tables.items():
            if keys.key and snapshot.has_duplicates(name, keys.key):
                raise BadInput(
                    f"In backend.yaml, under tables.{name}.key: several rows have the same "
                    f"{', '.join(keys.key)}. Name columns that tell every row apart."
                )
        yield snapshot


def is_sqlite(url: str) -> bool:
    return _scheme(url) in ("sqlite", "sqlite3", "file") and not re.search(r"\b(?:dbname|password)=", url)


def _scheme(url: str) -> str:
    return found[1].lower() if (found := _SCHEME.match(url)) else "file"


def _copy(url: str, folder: Path, file: BackendFile) -> AbstractContextManager[Copy]:
    if is_sqlite(url):
        return copy_sqlite(url, folder, file)
    if _scheme(url) not in ("postgres", "postgresql", "postgis", "pgsql", "psql", "ecto"):
        raise BadInput(
            "The database must be PostgreSQL or SQLite, written as postgresql://USER@HOST/NAME, "
            "sqlite:///FILE or the path of a file."
        )
    if find_spec("psycopg") is None:
        raise BadInput("PostgreSQL needs psycopg. Install it with: pip install 'statewitness[postgres]'")
    from statewitness_sandbox.backend.databases.postgresql.copying import copy_postgresql

    return copy_postgresql(url, file)
