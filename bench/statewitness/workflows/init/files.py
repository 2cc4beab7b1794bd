"""Writing a project's files: all of them or none, and never over another."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class NewProject:
    files: list[Path]
    next_steps: str


def require_free(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise BadInput(f"{path} already exists, and init never overwrites. Use another folder.")
        for parent in (parent for parent in path.parents if parent.is_file()):
            raise BadInput(f"{parent} is a file, where init needs a folder. Use another folder.")


def write_new(texts: Mapping[Path, str]) -> list[Path]:
    require_free(texts)
    try:
        with ExitStack() as undo:
            for path, text in texts.items():
                for parent in (parent for parent in reversed(path.parents) if not parent.is_dir()):
                    parent.mkdir()
                    undo.callback(parent.rmdir)
                with path.open("x", encoding="utf-8") as file:
                    undo.callback(path.unlink)
                    file.write(text)
            undo.pop_all()
    except OSError as error:
        raise BadInput(f"{error.filename or path} cannot be written: {error.strerror}.") from None
    return list(texts)
