"""Opening the file that a result is written to."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from statewitness.store.folder import CERTIFICATION, MANIFEST, TRIALS
from statewitness.store.overrulings import OVERRULINGS
from statewitness_sandbox.errors import BadInput


@contextmanager
def writing(path: Path, *runs: Path) -> Iterator[TextIO]:
    records = (MANIFEST, TRIALS, OVERRULINGS, CERTIFICATION)
    if path.resolve() in ((run / name).resolve() for run in runs for name in records):
        raise BadInput(f"{path} is the run's own record. Write to another file.")
    target = path.resolve()
    # A pipe or a device is written in place. A file is replaced whole, so that a failure keeps the old one.
    in_place = path.exists() and not path.is_file()
    draft = path if in_place else target.with_name(f".{target.name}.{os.getpid()}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield file
        if not in_place:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):  # the machine's fault, not the path's
            raise OSError(f"{path} could not be written: {error.strerror}.") from None
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        if not in_place:
            with suppress(OSError):
                draft.unlink()
