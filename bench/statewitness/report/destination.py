"""Opening the file that a result is written to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from statewitness.store.folder import MANIFEST, TRIALS
from statewitness_sandbox.errors import BadInput


@contextmanager
def writing(path: Path, run: Path) -> Iterator[TextIO]:
    if path.resolve() in ((run / MANIFEST).resolve(), (run / TRIALS).resolve()):
        raise BadInput(f"{path} is the run's own record. Write to another file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None
