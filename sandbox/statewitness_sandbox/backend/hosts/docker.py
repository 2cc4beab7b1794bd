"""An application in containers, from which nothing but its stubs can be reached."""

import logging
import platform
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from docker import DockerClient
from docker.types import Mount

from statewitness_sandbox.backend.config import BackendFile, DockerKeys
from statewitness_sandbox.backend.databases.interface import Clone, Snapshot
from statewitness_sandbox.backend.databases.snapshot import DatabaseSnapshot
from statewitness_sandbox.backend.databases.sqlite.connection import SqliteConnection
from statewitness_sandbox.backend.hosts.environment import environment_of
from statewitness_sandbox.backend.hosts.output import Output
from statewitness_sandbox.docker import owner, watchdog
from statewitness_sandbox.docker.base import fetch_base, image_id
from statewitness_sandbox.docker.engine import ENGINE_ERRORS, ENGINE_SECONDS, client, connect, reason
from statewitness_sandbox.docker.group import LOOPBACK, ContainerGroup
from statewitness_sandbox.docker.relay import Address, Target
from statewitness_sandbox.errors import BadInput, SandboxError

log = logging.getLogger(__name__)

_PROCESSES = 1024
_DEFAULT_PORT = 8000
_KILLED = 137
_CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID"]
"""What an image needs that starts as root, prepares its files, and then becomes another user."""
_OF_THIS_MACHINE = re.compile(
    "(LD_LIBRARY_|PYTHON|NODE_|GEM_)?PATH|(PYTHON|JAVA_|GEM_)?HOME|VIRTUAL_ENV|CONDA_PREFIX|"
    "USER|SHELL|PWD|TMPDIR|LANG|LC_ALL"
)
"""Variables that would be wrong in an image, so they are not inherited."""


class ContainedApplication(Output):
    clone: Clone
    port: int

    def failure(self) -> str | None:
        failure = super().failure()
        if failure and failure.endswith(f" {_KILLED}."):
            return f"{failure} It was killed, perhaps for using more than `docker.memory`."
        return failure


class DockerHost:
    def __init__(self, file: BackendFile, snapshot: DatabaseSnapshot) -> None:
        if not (keys := file.docker):
            raise BadInput(
                "--sandbox docker needs the application's image. Build one, and name it in backend.yaml: "
                "`docker: {image: NAME}`."
            )
        self._keys = keys
        self._snapshot = snapshot
        self._postgres = None
        with connect() as engine:
            if not (found := image_id(engine, keys.image)):
                raise BadInput(f"docker.image: the engine has no image {keys.image}. Build it or pull it.")
            self._image, settings = found, engine.images.get(found).attrs["Config"] or {}
            self._base = fetch_base(engine, log.info)
            self._version = engine.api.api_version
            if snapshot.copy.is_file:
                _require_same_kernel(engine)
            else:
                from statewitness_sandbox.backend.hosts.docker_postgres import ContainedPostgres

                self._postgres = ContainedPostgres(engine, snapshot.copy.url, keys)
        self._port = keys.port or _exposed_port(settings)
        self._has_own_command = not keys.start and bool(settings.get("Entrypoint") or settings.get("Cmd"))
        self._file = _in_image(file, keys)

    @contextmanager
    def run(self, snapshot: Snapshot, stubs: Mapping[str, str]) -> Iterator[ContainedApplication]:
        assert snapshot is self._snapshot
        run, application = owner.new_run(), ContainedApplication()
        addresses = [(LOOPBACK, urlsplit(url).port or 80) for url in stubs.values()]
        with _engine_errors(), ExitStack() as stack:
            stack.enter_context(watchdog.watching(f"{owner.LABEL}={run}"))
            engine = stack.enter_context(closing(client(ENGINE_SECONDS, self._version)))
            # A file must outlast the containers that use it, and a server's clients must not.
            files = stack.enter_context(ExitStack())
            group = ContainerGroup(engine.api, stack, run)
            outward: dict[Address, Target] = {address: address for address in addresses}
            if postgres := self._postgres:
                group.start_relay(self._base, outward | postgres.outward, [self._port, postgres.port])
                ours, url = postgres.start(group, application)
                application.clone, mounts = stack.enter_context(self._snapshot.clone(ours)), []
            else:
                group.start_relay(self._base, outward, [self._port])
                clone = application.clone = files.enter_context(self._snapshot.clone())
                assert isinstance(clone.connection, SqliteConnection)
                url, mounts = clone.url, [_shared_folder(clone.connection.path.parent)]
            application.port = group.ports[self._port]
            self._start_commands(
                group, application, environment_of(self._file, self._port, url, stubs), mounts
            )
            yield application

    def _start_commands(
        self, group: ContainerGroup, output: Output, environment: Mapping[str, str], mounts: list[Mount]
    ) -> None:
        limits = group.limits(
            self._keys.memory, _PROCESSES, read_only=False, cap_add=_CAPABILITIES, mounts=mounts
        )
        for number, (name, command) in enumerate(self._file.commands.items()):
            entrypoint = None if self._has_own_command and not number else ["/bin/sh", "-c", command]
            output.follow(
                name, group.start(self._image, limits, entrypoint=entrypoint, environment=environment)
            )


@contextmanager
def _engine_errors() -> Iterator[None]:
    try:
        yield
    except ENGINE_ERRORS as error:
        raise SandboxError(f"The engine could not run the application: {reason(error)}") from error


def _in_image(file: BackendFile, keys: DockerKeys) -> BackendFile:
    return file.model_copy(
        update={
            "start": keys.start or file.start,
            "workers": file.workers if keys.workers is None else keys.workers,
            "inherit": [name for name in file.inherit if not _OF_THIS_MACHINE.fullmatch(name)],
            "env": {name: value for name, value in file.env.items() if name != "PATH"} | keys.env,
        }
    )


def _exposed_port(settings: Mapping[str, Any]) -> int:
    ports = [int(port[:-4]) for port in settings.get("ExposedPorts") or () if port.endswith("/tcp")]
    return min(ports, default=_DEFAULT_PORT)


def _require_same_kernel(engine: DockerClient) -> None:
    if engine.version().get("KernelVersion") != platform.release():
        raise BadInput(
            "SQLite's locks do not reach a Docker engine that runs in a virtual machine or on another "
            "computer, so changes could be missed. Use PostgreSQL, or run without --sandbox docker."
        )


def _shared_folder(folder: Path) -> Mount:
    """Open to the image's user, whoever that is. The folder above it keeps this machine's users out."""
    folder.chmod(0o777)
    for file in folder.iterdir():
        file.chmod(0o666)
    return Mount(str(folder), str(folder), type="bind")
