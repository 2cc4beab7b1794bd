"""Reaching the Docker engine, and finding out why it cannot be reached."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import docker
from docker.credentials.errors import StoreError
from docker.errors import APIError, DockerException
from urllib3.exceptions import HTTPError

from statewitness_sandbox.errors import BadInput

ENGINE_SECONDS = 60

ENGINE_ERRORS = (DockerException, OSError, HTTPError, StoreError)
"""All that a request may raise. Those of `requests` are OSErrors; a broken stream raises urllib3's."""


class Unavailable(BadInput):
    """Something that the Docker sandbox needs is missing."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(f"The Docker sandbox cannot be used: {problem}\n{fix}")
        self.problem = problem
        self.fix = fix


def client(seconds: int, version: str | None = None) -> docker.DockerClient:
    """A client for the engine that the environment names. Without a `version`, it asks the engine for one."""
    engine = docker.from_env(timeout=seconds, version=version)
    # attach_socket is the one request that the library sends with no time limit.
    engine.api.post = partial(engine.api.post, timeout=seconds)  # type: ignore[method-assign]
    return engine


@contextmanager
def connect(seconds: int = ENGINE_SECONDS) -> Iterator[docker.DockerClient]:
    """An engine that runs Linux containers. Failing to reach it, now or in the block, is `Unavailable`."""
    try:
        with closing(client(seconds)) as engine:
            if (system := engine.version()["Os"]) != "linux":
                raise Unavailable(
                    f"the engine runs {system} containers, not Linux ones.",
                    "Switch Docker Desktop to Linux containers: docker desktop engine use linux",
                )
            yield engine
    except ENGINE_ERRORS as error:
        raise _unavailable(error) from error


def _unavailable(error: Exception) -> Unavailable:
    if any(isinstance(cause, StoreError) for cause in _causes(error)):
        return Unavailable(
            f"Docker's credential helper failed ({reason(error)}).",
            "Install it, or take it out of credsStore and credHelpers in ~/.docker/config.json.",
        )
    if "paramiko" in str(error):
        return Unavailable(
            "an engine at an ssh:// address needs the package paramiko.",
            "Install it: pip install 'docker[ssh]'",
        )
    if isinstance(error, OSError) and error.filename:
        return Unavailable(f"{error}.", "Make sure that this user can open that file.")
    if isinstance(error, APIError):
        return Unavailable(f"the engine refused a request ({reason(error)}).", "See its state: docker info")
    if any(isinstance(cause, PermissionError) for cause in _causes(error)):
        return Unavailable(
            "this user has no permission on the engine's socket.",
            'Join the docker group, then log in again: sudo usermod -aG docker "$USER"',
        )
    return Unavailable(
        f"no engine answers ({reason(error)}).",
        "Install Docker, check DOCKER_HOST if it is set, and start it: sudo systemctl start docker",
    )


def reason(error: BaseException) -> str:
    """The engine's own words, or else the root cause, without the layers that the libraries wrap it in."""
    if isinstance(error, APIError) and error.explanation:
        return str(error.explanation)
    causes = list(_causes(error))
    root = next((cause for cause in causes if isinstance(cause, StoreError)), causes[-1])
    return str(root) or type(root).__name__


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
