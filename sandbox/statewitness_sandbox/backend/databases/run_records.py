"""A private file for each open snapshot, which says where its copies are in case its run is killed."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from statewitness_sandbox.cache_folder import cache_folder
from statewitness_sandbox.docker.owner import is_alive
from statewitness_sandbox.errors import BadInput


class RunRecord(BaseModel):
    run: str
    folder: Path | None = None
    server: dict[str, str] | None = None
    """How to connect to PostgreSQL. It may hold a password."""


def write_record(record: RunRecord) -> Path:
    """Gives the file, which the caller removes once the copies are gone."""
    path = cache_folder() / "databases" / f"{secrets.token_hex(8)}.json"
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600, exist_ok=False)
        path.write_text(record.model_dump_json(), encoding="utf-8")
    except OSError as error:
        raise BadInput(f"{error}. Set STATEWITNESS_CACHE to a folder that can be written.") from None
    return path


def records_of_dead_runs() -> Iterator[tuple[Path, RunRecord]]:
    for path in sorted((cache_folder() / "databases").glob("*.json")):
        record = None
        with suppress(OSError, ValueError):  # it is being written or removed
            record = RunRecord.model_validate_json(path.read_bytes())
        if record and is_alive(record.run) is False:
            yield path, record
