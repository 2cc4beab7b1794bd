"""Where results that are costly to get again are kept between runs."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("STATEWITNESS_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "statewitness"
