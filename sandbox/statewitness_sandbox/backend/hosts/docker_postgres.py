"""A PostgreSQL server in a container, which holds one clone of the snapshot."""

import logging
import secrets
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from docker import DockerClient
from docker.errors import APIError
from psycopg.conninfo import make_conninfo

from statewitness_sandbox.backend.config import DockerKeys
from statewitness_sandbox.backend.databases.postgresql.server import PostgresAddress, Server
from statewitness_sandbox.backend.hosts.output import Output
from statewitness_sandbox.docker.base import fetch_image
from statewitness_sandbox.docker.engine import reason
from statewitness_sandbox.docker.group import LOOPBACK, ContainerGroup
from statewitness_sandbox.docker.relay import Address, Target
from statewitness_sandbox.errors import BadInput, SandboxError

log = logging.getLogger(__name__)

_PROGRAM = Path(__file__).with_suffix(".sh")
_SOURCE = (LOOPBACK, 5431)
"""Where the container finds the user's server, until the copy is made."""
_READY = "PostgreSQL has its copy of the template."
_PROCESSES = 256
_COPY_SECONDS = 900
_POLL_SECONDS = 0.02


class ContainedPostgres:
    port = 5432

    def __init__(self, engine: DockerClient, snapshot_url: str, keys: DockerKeys) -> None:
        self._address = PostgresAddress.parse(snapshot_url)
        self._memory = keys.memory
        parameters = self._address.parameters
        with Server(parameters).session() as session:
            info = session.info
            self._role, self._password = info.user, info.password or secrets.token_hex(16)
            self._major = info.server_version // 10000
            is_socket = info.host.startswith("/")
            server = f"{info.host}/.s.PGSQL.{info.port}" if is_socket else (info.hostaddr, info.port)
            source = {"hostaddr": _SOURCE[0], "port": str(_SOURCE[1]), "user": info.user}
            source |= {"sslmode": "disable"} if is_socket else {"host": info.host}
            if not is_socket and (mode := info.get_parameters().get("sslmode")):
                source["sslmode"] = mode
            # From PostgreSQL 16, the grants of a cluster's first role can be copied only to one of its name.
            ((superuser,),) = session.execute("SELECT rolname FROM pg_roles WHERE oid = 10").fetchall()
        self.outward: dict[Address, Target] = {_SOURCE: server}
        self._environment = {
            "SOURCE": make_conninfo("", dbname=parameters["dbname"], **source),
            "DATABASE": parameters["dbname"],
            "SUPERUSER": superuser,
            "ROLE": self._role,
            "PASSWORD": self._password,
            "READY": _READY,
        }
        self._name = keys.postgres_image or f"postgres:{self._major}"
        try:
            self._image = fetch_image(engine, self._name, "the image", log.info)
        except APIError as error:
            raise BadInput(
                f"The image {self._name} is not here and could not be pulled ({reason(error)}). Pull it, or "
                f"name another of PostgreSQL {self._major} as `docker.postgres_image` in backend.yaml."
            ) from error

    def start(self, group: ContainerGroup, output: Output) -> tuple[str, str]:
        """The clone's URL for us, and for the application."""
        try:
            server = group.start(
                self._image,
                group.limits(self._memory, _PROCESSES, tmpfs={"/tmp": "mode=1777"}, shm_size="256m"),
                entrypoint=["/bin/sh", "-c", _PROGRAM.read_text(encoding="utf-8")],
                user="postgres",
                environment=self._environment,
                volumes=["/var/lib/postgresql"],
            )
        except APIError as error:
            raise self._not_copied(reason(error)) from error
        output.follow("PostgreSQL", server)
        deadline = time.monotonic() + _COPY_SECONDS
        while _READY not in output.log():
            if output.failure() or time.monotonic() > deadline:
                cause = output.failure() or f"It took over {_COPY_SECONDS} seconds."
                raise self._not_copied(f"{cause} The end of its log:\n{output.log()}")
            time.sleep(_POLL_SECONDS)
        group.close_outward(_SOURCE)
        ours = replace(self._at(group.ports[self.port]), query=("sslmode=disable",))
        name = self._environment["DATABASE"]
        return ours.url(name), self._at(self.port).url(name)

    def _not_copied(self, cause: str) -> SandboxError:
        return SandboxError(
            f"The template could not be copied into a container of {self._name}. `docker.postgres_image` "
            f"must have PostgreSQL {self._major}, with the template's extensions and locale.\n{cause}"
        )

    def _at(self, port: int) -> PostgresAddress:
        """In the form that the user wrote, since the application's driver may know no other."""
        role, password = quote(self._role, safe=""), quote(self._password, safe="")
        names = [pair.partition("=")[0] for pair in self._address.query]
        query = [
            pair
            for name, pair in zip(names, self._address.query, strict=True)
            if name not in ("host", "hostaddr", "port", "user", "password", "passfile", "channel_binding")
            and not name.startswith("ssl")
        ]
        query += ["sslmode=disable"] if "sslmode" in names else []
        return replace(self._address, host=f"{role}:{password}@{LOOPBACK}:{port}", query=tuple(query))
