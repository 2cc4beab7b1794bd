"""What the Docker sandbox needs, whether it is here, and how to get it."""

from dataclasses import dataclass

from docker import DockerClient

from statewitness_sandbox.docker.base import base_name, image_id, no_base
from statewitness_sandbox.docker.engine import ENGINE_ERRORS, Unavailable, connect

_ENGINE_SECONDS = 10
_REGISTRY_SECONDS = 3


@dataclass(frozen=True)
class Check:
    subject: str
    found: str
    problem: str | None = None
    fix: str | None = None


def diagnose() -> list[Check]:
    """The engine and, if it will do, the base image. Nothing is pulled, built or started."""
    try:
        with connect(_ENGINE_SECONDS) as engine:
            found = "Docker {Version} on {Os}/{Arch}".format_map(engine.version())
            return [Check("engine", found), _check_base(engine)]
    except Unavailable as missing:
        return [Check("engine", "none that can be used", missing.problem, missing.fix)]


def _check_base(engine: DockerClient) -> Check:
    name = base_name(engine)
    try:
        if image_id(engine, name):
            return Check("base image", name)
        engine.api.timeout = _REGISTRY_SECONDS
        engine.api.inspect_distribution(name)  # type: ignore[no-untyped-call]
    except ENGINE_ERRORS as error:
        missing = no_base(name, error)
        return Check("base image", "none", missing.problem, missing.fix)
    return Check("base image", f"{name}, to be pulled on first use")
