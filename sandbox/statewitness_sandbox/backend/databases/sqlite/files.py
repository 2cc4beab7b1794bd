"""Copying a SQLite template into a private folder, and cloning it there."""

import hashlib
import re
import secrets
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.run_records import RunRecord, records_of_dead_runs, write_record
from statewitness_sandbox.backend.databases.schema import Schema
from statewitness_sandbox.backend.databases.snapshot import Copy
from statewitness_sandbox.backend.databases.sqlite import journal
from statewitness_sandbox.backend.databases.sqlite.catalog import Catalog, read_catalog
from statewitness_sandbox.backend.databases.sqlite.connection import SqliteConnection, connect
from statewitness_sandbox.docker.owner import new_run
from statewitness_sandbox.errors import BadInput, SandboxError

_URL = re.compile(r"((?:jdbc:)?(?:sqlite3?(?:\+\w+)?|file):)(//)?([^?]*)(\?.*)?", re.IGNORECASE)
_PREFIX = "statewitness-sqlite-"


@dataclass(frozen=True)
class SqliteAddress:
    path: str
    before: str = ""
    after: str = ""

    @classmethod
    def parse(cls, url: str) -> "SqliteAddress":
        if not (found := _URL.fullmatch(url)):
            return cls(url)
        scheme, slashes, path, query = (part or "" for part in found.groups())
        # After sqlite://, one more slash starts a relative path, and two start an absolute one.
        if slashes and path.startswith("/") and scheme.lower() != "file:":
            slashes, path = "///", path[1:]
        return cls(path, scheme + slashes, query)

    def locate(self, folder: Path) -> tuple[Path, "SqliteAddress"]:
        """The file, and the address as it was meant: some libraries read sqlite:///a/b as absolute."""
        meanings = [self]
        if self.before.endswith("///"):
            meanings.append(SqliteAddress(f"/{self.path}", self.before[:-1], self.after))
        for address in meanings:
            for text in (address.path, unquote(address.path)):
                if (path := folder / Path(text).expanduser()).is_file():
                    return path.resolve(), address
        raise BadInput(
            f"There is no SQLite file at {folder / self.path}. Create it, with the application's tables and "
            "rows, or correct `database` in backend.yaml."
        )

    def url(self, path: Path) -> str:
        return f"{self.before}{path}{self.after}"


@contextmanager
def copy_sqlite(url: str, folder: Path, file: BackendFile) -> Iterator[Copy]:
    template, address = SqliteAddress.parse(url).locate(folder)
    remove_dead_folders()
    own = Path(tempfile.gettempdir()).resolve() / f"{_PREFIX}{secrets.token_hex(8)}"
    record = write_record(RunRecord(run=new_run(), folder=own))
    try:
        own.mkdir(mode=0o700)
        snapshot = own / "snapshot.sqlite3"
        _copy_files(template, snapshot)
        try:
            with closing(connect(snapshot)) as connection:
                catalog = read_catalog(connection)
                schema, fingerprint = Schema(catalog.relations, file), _fingerprint(connection, catalog)
                connection.execute("BEGIN")
                journal.install(connection, catalog.relations)
                connection.commit()
        except sqlite3.Error as error:
            raise BadInput(f"{template} cannot be used as a SQLite database: {error}.") from None

        def connect_to(made_at: str) -> closing[SqliteConnection]:
            path = SqliteAddress.parse(made_at).locate(folder)[0]
            return closing(SqliteConnection(path, made_at, snapshot, catalog))

        clone = partial(_clone, snapshot, template.name, address, catalog)
        yield Copy(
            address.url(snapshot), schema, fingerprint, catalog.virtual, clone, connect_to, is_file=True
        )
    finally:
        _remove(own, record)


def remove_dead_folders() -> list[Path]:
    return [
        record.folder
        for path, record in records_of_dead_runs()
        if record.folder and record.folder.name.startswith(_PREFIX) and _remove(record.folder, path)
    ]


def _remove(folder: Path, record: Path) -> bool:
    existed = folder.exists()
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        return False
    record.unlink(missing_ok=True)
    return existed


@contextmanager
def _clone(snapshot: Path, name: str, address: SqliteAddress, catalog: Catalog) -> Iterator[SqliteConnection]:
    path = snapshot.parent / secrets.token_hex(4) / re.sub(r"[^\w.-]", "_", name)
    try:
        try:
            path.parent.mkdir()
            shutil.copyfile(snapshot, path)
            connection = SqliteConnection(path, address.url(path), snapshot, catalog)
        except (OSError, sqlite3.Error) as error:
            raise SandboxError(f"The database could not be cloned: {error}") from None
        with closing(connection):
            yield connection
    finally:
        shutil.rmtree(path.parent, ignore_errors=True)


def _copy_files(template: Path, copy: Path) -> None:
    """Not through SQLite, which writes beside a file in WAL mode even to read it."""

    def versions() -> dict[str, object]:
        found: dict[str, object] = {}
        for suffix in ("", "-wal", "-journal"):
            with suppress(FileNotFoundError), Path(f"{template}{suffix}").open("rb") as file:
                facts = Path(file.name).stat()
                found[suffix] = facts.st_size, facts.st_mtime_ns, file.read(100)
        return found

    for _ in range(10):
        try:
            with suppress(FileNotFoundError):
                for suffix in (before := versions()):
                    shutil.copyfile(f"{template}{suffix}", f"{copy}{suffix}")
                if versions() == before:
                    return
        except OSError as error:
            raise BadInput(f"{template} could not be copied: {error}.") from None
        for partial_copy in copy.parent.iterdir():
            partial_copy.unlink()
        time.sleep(0.1)
    raise BadInput(f"{template} kept changing while it was copied. Stop whatever is writing to it.")


def _fingerprint(connection: sqlite3.Connection, catalog: Catalog) -> str:
    total = hashlib.sha256()
    for relation in (*catalog.relations, *catalog.unjournaled):
        total.update(repr((relation.name, relation.columns)).encode())
        rows = connection.execute(f"SELECT * FROM {relation.sql} NOT INDEXED")
        while batch := rows.fetchmany(1000):
            total.update(ascii(batch).encode())
    return total.hexdigest()[:16]
