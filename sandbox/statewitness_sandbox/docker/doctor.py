"""What the Docker sandbox needs, whether it is here, and how to get it."""

from dataclasses import dataclass

from docker import DockerClient

from statewitness_sandbox.docker.base import base_name, image_id, no_base
from statewitness_sandbox.docker.engine import ENGINE_ERRORS, Unavailable, connect

_ENGINE_SECONDS = 10
_REGISTRY_SECONDS = 3


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    found: str
    problem: str | None = None
    fix: str | None = None


def diagnose() -> list[Diagnosis]:
    """The engine and, if it will do, the base image. Nothing is pulled, built or started."""
    try:
        with connect(_ENGINE_SECONDS) as engine:
            found = "Docker {Version} on {Os}/{Arch}".format_map(engine.version())
            return [Diagnosis("engine", found), _check_base(engine)]
    except Unavailable as missing:
        return [Diagnosis("engine", "none that can be used", missing.problem, missing.fix)]


def _check_base(engine: DockerClient) -> Diagnosis:
    name = base_name(engine)
    try:
        if image_id(engine, name):
            return Diagnosis("base image", name)
        engine.api.timeout = _REGISTRY_SECONDS
        engine.api.inspect_distribution(name)  # type: ignore[no-untyped-call]
    except ENGINE_ERRORS as error:
        missing = no_base(name, error)
        return Diagnosis("base image", "none", missing.problem, missing.fix)
    return Diagnosis("base image", f"{name}, to be pulled on first use")
