"""Copying a PostgreSQL template on its own server, and cloning that copy."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import psycopg

from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.backend.databases.postgresql import journal
from statewitness_sandbox.backend.databases.postgresql.catalog import Catalog, only, read_catalog
from statewitness_sandbox.backend.databases.postgresql.connection import (
    PostgresConnection,
    configure,
    read_sequences,
)
from statewitness_sandbox.backend.databases.postgresql.server import PostgresAddress, Server, Session, name_of
from statewitness_sandbox.backend.databases.run_records import RunRecord, write_record
from statewitness_sandbox.backend.databases.schema import Schema
from statewitness_sandbox.backend.databases.snapshot import Copy
from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.docker.owner import new_run
from statewitness_sandbox.errors import BadInput, SandboxError, unknown
from statewitness_sandbox.hashing import digest


@contextmanager
def copy_postgresql(url: str, file: BackendFile) -> Iterator[Copy]:
    address, run = PostgresAddress.parse(url), new_run()
    prefix, template = name_of(run), address.parameters["dbname"]
    server, snapshot = Server(address.parameters | {"application_name": prefix}), f"{prefix}_snapshot"
    with server.session() as session:
        _require_privileges(session, template)
        # With what came from the environment, which `clean` may not have.
        found = {"host": session.info.host, "port": str(session.info.port), "user": session.info.user}
        found |= {"password": session.info.password} if session.info.password else {}
    with suppress(BadInput):  # `clean` says why
        server.drop_dead()
    record = write_record(RunRecord(run=run, server=found | address.parameters))
    try:
        try:
            server.create(snapshot, template)
            with server.connect(snapshot) as session:
                configure(session)
                catalog = read_catalog(session)
                schema, sequences = Schema(catalog.relations, file), read_sequences(session, catalog)
                fingerprint = digest(_row_hashes(session, catalog), sequences)
                journal.install(session, catalog)
        except psycopg.Error as error:
            raise BadInput(_explain(error, template, found["user"])) from None

        @contextmanager
        def connect(made_at: str) -> Iterator[PostgresConnection]:
            parameters = PostgresAddress.parse(made_at).parameters | {"application_name": prefix}
            with ExitStack() as stack:
                with _cloning():
                    session = Server(parameters).connect(parameters["dbname"])
                    stack.callback(session.close)
                    connection = PostgresConnection(session, made_at, catalog, sequences)
                yield connection

        @contextmanager
        def clone() -> Iterator[PostgresConnection]:
            name = f"{prefix}_{secrets.token_hex(4)}"
            try:
                with _cloning():
                    server.create(name, snapshot)
                with connect(address.url(name)) as connection:
                    yield connection
            finally:
                with suppress(psycopg.Error, BadInput):  # it is tried again with the snapshot
                    server.drop(name)

        yield Copy(address.url(snapshot), schema, fingerprint, catalog.unwatched, clone, connect)
    finally:
        with suppress(psycopg.Error, BadInput):  # the record then stays, for `clean`
            for name in server.ours(f"{prefix}_"):
                server.drop(name)
            record.unlink(missing_ok=True)


@contextmanager
def _cloning() -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, BadInput) as error:
        raise SandboxError(f"The database could not be cloned: {error}") from None


def _require_privileges(session: Session, template: str) -> None:
    if session.info.server_version < 130000:
        raise BadInput("statewitness needs PostgreSQL 13 or later.")
    query = "SELECT datname, datistemplate OR pg_has_role(datdba, 'USAGE') FROM pg_database"
    may_copy, role = {row[0]: row[1] for row in session.execute(query)}, session.info.user
    if template not in may_copy:
        raise BadInput(f"On that PostgreSQL server: {unknown('database', template, may_copy)}")
    query = "SELECT 1 FROM pg_roles WHERE rolname = current_user AND (rolcreatedb OR rolsuper)"
    needed = [] if session.execute(query).fetchall() else [f"ALTER ROLE {quote(role)} CREATEDB;"]
    if not may_copy[template]:
        needed.append(f"ALTER DATABASE {quote(template)} OWNER TO {quote(role)};")
    if needed:
        raise BadInput(
            f"The role {role} may not copy {template}. Run this as a superuser: {' '.join(needed)}"
        )


def _explain(error: psycopg.Error, template: str, role: str) -> str:
    if isinstance(error, psycopg.errors.ObjectInUse):
        return (
            f"PostgreSQL cannot copy {template} while others are connected to it. Stop the application and "
            "close any other client. They can connect again once the run has started."
        )
    problem = f"{template} could not be copied: {' '.join(str(error).split())}"
    if isinstance(error, psycopg.errors.InsufficientPrivilege) and "row-level" in problem:
        statement = f"ALTER ROLE {quote(role)} BYPASSRLS;"
        return f"{problem} Every row must be visible. Run this as a superuser: {statement}"
    return problem


def _row_hashes(session: Session, catalog: Catalog) -> list[object]:
    query = "SELECT count(*), sum(hashtextextended(ROW(t.*)::text, 0))::text FROM {} t"
    return [
        (each.name, each.columns, session.execute(query.format(only(each))).fetchall())
        for each in catalog.relations
    ]
