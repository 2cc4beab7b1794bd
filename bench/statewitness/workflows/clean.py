"""Removing what dead runs left behind."""

import logging

from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.leftovers import clean_backends
from statewitness_sandbox.docker.clean import clean as clean_docker

log = logging.getLogger(__name__)


def clean(images: bool = False) -> list[str]:
    """Returns the names of the processes, clones and containers. With `images`, unused images go too."""
    removed = clean_backends()
    try:
        return [*removed, *clean_docker(images)]
    except BadInput as error:
        if images or not removed:
            raise
        log.warning("Containers were not looked for. %s", error)
        return removed
