"""The rows that a domain's scenarios share, kept between suites where the domain is built in."""

import os
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from statewitness.core.files import missing
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.world import InitialState, WorldDefinition, is_built_in_source


def load_background(
    domain: WorldDefinition, source: str, seed: int, now: datetime, data: Path | None
) -> InitialState:
    """A user's domain is filled each time, since it may read anything. Ours read only `data`."""
    if data and not data.is_file():
        raise BadInput(missing(data))
    if not is_built_in_source(source) or (data and not os.access(data, os.R_OK)):
        return domain.make_background(source, seed, now, data)
    contents = sha256(data.read_bytes()).digest() if data else None
    # Equal times may be in different zones.
    return _kept_background(domain, source, seed, now, data, _also_keyed_by=(now.tzinfo, contents))


@lru_cache(maxsize=8)
def _kept_background(
    domain: WorldDefinition, source: str, seed: int, now: datetime, data: Path | None, _also_keyed_by: object
) -> InitialState:
    """Filling the shop is most of the time that loading a few of its scenarios takes."""
    return domain.make_background(source, seed, now, data)
