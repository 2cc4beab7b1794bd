"""The base image: which one it is, and how to get one."""

import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

from docker import DockerClient
from docker.errors import APIError, ImageNotFound

from statewitness_sandbox.docker.engine import Unavailable, reason

OFFLINE = "statewitness-base:offline"
MAKE_BASE = Path(__file__).with_name("make_base.sh")


def base_name(engine: DockerClient) -> str:
    if chosen := os.environ.get("STATEWITNESS_BASE_IMAGE"):
        return chosen
    official = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim"
    return OFFLINE if image_id(engine, OFFLINE) else official


def image_id(engine: DockerClient, name: str) -> str | None:
    try:
        return engine.images.get(name).id
    except ImageNotFound:
        return None


def fetch_image(engine: DockerClient, name: str, called: str, notify: Callable[[str], None]) -> str:
    if found := image_id(engine, name):
        return found
    notify(f"Pulling {called} {name}.")
    return str(engine.images.pull(name).id)


def fetch_base(engine: DockerClient, notify: Callable[[str], None]) -> str:
    """The id of the base image, which is pulled if the engine lacks it."""
    name = base_name(engine)
    try:
        return fetch_image(engine, name, "the base image", notify)
    except APIError as error:
        raise no_base(name, error) from error


def no_base(name: str, error: Exception) -> Unavailable:
    make = shlex.join(["sudo", "env", f"PYTHON={sys.executable}", "bash", str(MAKE_BASE)])
    fix = f"Make one without a registry: {make}"
    if name != OFFLINE:
        fix = f"Pull it: docker pull {name}\nOr, with STATEWITNESS_BASE_IMAGE unset, make one offline: {make}"
    return Unavailable(f"the base image {name} is not here and could not be pulled ({reason(error)}).", fix)
