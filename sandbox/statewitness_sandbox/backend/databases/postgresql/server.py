"""A PostgreSQL server: addresses on it, and creating and dropping our databases."""

import re
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from statewitness_sandbox.contracts.schema import quote
from statewitness_sandbox.docker.owner import is_alive
from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.hashing import digest

Session = psycopg.Connection[tuple[Any, ...]]
_URL = re.compile(r"(.*?://)((?:[^/]*@)?[^/?]*)(?:/([^?]*))?(?:\?(.*))?")


@dataclass(frozen=True)
class PostgresAddress:
    scheme: str
    host: str
    name: str
    query: tuple[str, ...]

    @classmethod
    def parse(cls, url: str) -> "PostgresAddress":
        if not (found := _URL.fullmatch(url)):
            raise BadInput("Write the database's URL as postgresql://USER@HOST/NAME.")
        scheme, host, name, query = (part or "" for part in found.groups())
        address = cls(scheme, host, name, tuple(filter(None, query.split("&"))))
        if not address.parameters.get("dbname"):
            raise BadInput("The database's URL names no database. Write it as postgresql://USER@HOST/NAME.")
        return address

    @property
    def parameters(self) -> dict[str, str]:
        """For libpq, without the options that only the application's own driver knows."""
        known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
        query = "&".join(pair for pair in self.query if pair.partition("=")[0] in known)
        try:
            parsed = conninfo_to_dict(f"postgresql://{self.host}/{self.name}?{query}")
        except psycopg.Error:  # its message may quote the password
            raise BadInput(
                "The database's URL cannot be read. Percent-encode any special character in its password."
            ) from None
        return {name: str(value) for name, value in parsed.items()}

    def url(self, name: str) -> str:
        """That of another database on the server. Nothing in it names the first."""
        query = "&".join(re.sub(r"^(dbname|database|db)=.*", rf"\1={name}", pair) for pair in self.query)
        return f"{self.scheme}{self.host}/{name}" + (query and f"?{query}")


def name_of(run: str) -> str:
    """How the names of a run's databases start. It says which process on which host made them."""
    host, pid, token = run.split("/")
    return f"statewitness_{digest(host)[:8]}_{pid}_{token}"


class Server:
    def __init__(self, parameters: Mapping[str, str]) -> None:
        self._parameters = {"connect_timeout": "10", **parameters, "client_encoding": "UTF8"}

    def connect(self, database: str) -> Session:
        conninfo = make_conninfo("", **(self._parameters | {"dbname": database}))
        return psycopg.connect(conninfo, autocommit=True, cursor_factory=psycopg.RawCursor)

    @contextmanager
    def session(self) -> Iterator[Session]:
        """One that is not on the template, if that can be helped, so that others can copy it meanwhile."""
        problems = []
        for database in dict.fromkeys(("postgres", "template1", self._parameters["dbname"])):
            try:
                session = self.connect(database)
            except psycopg.OperationalError as error:
                problems.append(" ".join(str(error).split()))
                if database not in str(error):
                    break
            else:
                with session:
                    session.execute("SET statement_timeout = 0")
                    yield session
                return
        raise BadInput(f"Cannot connect to PostgreSQL: {problems[0]}")

    def create(self, name: str, template: str) -> None:
        """With the template's own settings, such as its `search_path`, which PostgreSQL does not copy."""
        with self.session() as session:
            session.execute(f"CREATE DATABASE {quote(name)} TEMPLATE {quote(template)}")
            settings = session.execute(
                "SELECT unnest(setconfig) FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase "
                "WHERE datname = $1 "
                "AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user)) "
                "ORDER BY setrole",
                (template,),
            ).fetchall()
            for setting, _, value in (text.partition("=") for (text,) in settings):
                # A template may be read-only for its own protection.
                if setting != "default_transaction_read_only":
                    with suppress(psycopg.errors.InsufficientPrivilege), session.transaction():
                        session.execute("SELECT set_config($1, $2, true)", (setting, value))
                        session.execute(f"ALTER DATABASE {quote(name)} SET {quote(setting)} FROM CURRENT")

    def drop(self, name: str) -> None:
        with self.session() as session:
            try:
                session.execute(f"DROP DATABASE IF EXISTS {quote(name)} WITH (FORCE)")
            except psycopg.errors.InsufficientPrivilege:  # to end autovacuum, which a plain drop does end
                session.execute(f"DROP DATABASE IF EXISTS {quote(name)}")

    def ours(self, prefix: str) -> list[str]:
        with self.session() as session:
            query = "SELECT datname FROM pg_database WHERE datname ^@ $1 AND pg_has_role(datdba, 'USAGE')"
            return sorted(name for (name,) in session.execute(query, (prefix,)))

    def drop_dead(self) -> list[str]:
        """Drop the databases of this host's runs whose process is gone."""
        host, dropped = socket.gethostname(), []
        try:
            for name in self.ours(f"statewitness_{digest(host)[:8]}_"):
                found = re.fullmatch(r"(statewitness_\w{8}_(\d+)_\w{8})_\w+", name)
                if found and is_alive(f"{host}/{found[2]}/") is False and not self._is_connected(found[1]):
                    self.drop(name)
                    dropped.append(name)
        except psycopg.Error as error:
            raise BadInput(f"A database that a killed run left could not be dropped: {error}") from None
        return dropped

    def _is_connected(self, run_name: str) -> bool:
        """A run in a container may share this host's name, and not its processes."""
        with self.session() as session:
            query = "SELECT 1 FROM pg_stat_activity WHERE application_name = $1 AND state = 'idle'"
            return bool(session.execute(query, (run_name,)).fetchall())
