"""The domain that an import is for."""

import os
from pathlib import Path


def as_seen_from(out: Path, domain: str) -> str:
    """The domain as a scenario in `out` names it. The user named its file from the current folder."""
    file, _, name = domain.rpartition(":")
    if not file.endswith(".py"):
        return domain
    return f"{Path(os.path.relpath(Path(file).resolve(), out.resolve())).as_posix()}:{name}"
