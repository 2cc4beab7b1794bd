"""Reading the user's files, with errors that name the file, and replacing our own."""

import os
from pathlib import Path

from statewitness_sandbox.errors import BadInput, unknown


def read_text(
    path: Path, most_bytes: int | None = None, encoding: str | None = None, advice: str = ""
) -> str:
    try:
        if most_bytes and path.stat().st_size > most_bytes:
            raise BadInput(f"{path} is larger than the limit of {most_bytes // 2**20} MiB.")
        return path.read_text(encoding or "utf-8").removeprefix("\ufeff")
    except FileNotFoundError:
        raise BadInput(missing(path)) from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadInput(
            f"{path}:{line}: this is not {encoding or 'UTF-8'} text. Save the file as UTF-8{advice}."
        ) from None
    except LookupError:
        raise BadInput(f"{encoding!r} is not an encoding. Give one such as cp1252, gbk or utf-16.") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None


def missing(path: Path) -> str:
    """The message for a missing file, with the closest name in its folder."""
    if not path.parent.is_dir():
        return f"{path} does not exist: there is no folder {path.parent}."
    neighbours = sorted(entry.name for entry in path.parent.iterdir())
    return f"{path} does not exist: " + unknown("file", path.name, neighbours)


def write_atomically(path: Path, content: bytes) -> None:
    """A crash leaves the old file or the new one. The caller must be its only writer."""
    draft = path.with_name(f".{path.name}.new")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
