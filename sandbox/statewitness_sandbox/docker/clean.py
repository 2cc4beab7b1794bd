"""Removing the containers of runs that have died, and on request our unused images."""

import time
from collections.abc import Iterator, Mapping
from http import HTTPStatus
from typing import Any

from docker import DockerClient
from docker.errors import APIError

from statewitness_sandbox.docker import image, owner
from statewitness_sandbox.docker.base import base_name, image_id
from statewitness_sandbox.docker.container import remove_container
from statewitness_sandbox.docker.engine import connect

_LONGEST_START_SECONDS = 600


def clean(images: bool = False) -> list[str]:
    """Remove leftover containers and, with `images`, the built images not in use. Returns their names."""
    with connect() as engine:
        return [*_remove_leftovers(engine), *(_remove_images(engine) if images else ())]


def _remove_leftovers(engine: DockerClient) -> Iterator[str]:
    for container in engine.api.containers(all=True, filters={"label": owner.LABEL}):
        if _is_leftover(container):
            remove_container(engine.api, container["Id"])
            yield next((name.lstrip("/") for name in container["Names"] or ()), container["Id"][:12])


def _is_leftover(container: Mapping[str, Any]) -> bool:
    alive = owner.is_alive(container["Labels"][owner.LABEL])
    if alive is not None:
        return not alive
    # Another host shares this engine. Its containers run for as long as it is attached to them.
    stopped = container["State"] in ("created", "exited", "dead")
    return stopped and time.time() - container["Created"] > _LONGEST_START_SECONDS


def _remove_images(engine: DockerClient) -> Iterator[str]:
    base = image_id(engine, base_name(engine))
    for built in engine.api.images(image.REPOSITORY):
        for tag in built["RepoTags"] or ():
            if built["Id"] == base or not tag.startswith(f"{image.REPOSITORY}:"):
                continue
            try:
                engine.api.remove_image(tag)
            except APIError as error:
                # A container uses it, or another clean was quicker.
                if error.status_code not in (HTTPStatus.CONFLICT, HTTPStatus.NOT_FOUND):
                    raise
            else:
                yield tag
