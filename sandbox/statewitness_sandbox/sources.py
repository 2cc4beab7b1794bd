"""The files of a user's code: the modules that it imports, and the data files that it reads on import."""

import ast
import importlib.util
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from types import ModuleType

from statewitness_sandbox.errors import BadInput
from statewitness_sandbox.hashing import digest
from statewitness_sandbox.syntax import parse_python

Module = tuple[str, ...]
NamedFiles = Iterator[tuple[str, Path]]

IMPORTED_AT = time.time()
"""A module whose file has changed since may be in memory as it was before."""
IMPORTED_EARLIER = {
    vars(each).get("__file__") for each in list(sys.modules.values()) if type(each) is ModuleType
}
"""The files of the modules that were in memory by then. Nothing tells when they were read."""

INSTALLED = {"site-packages", "dist-packages"}
_LIST_OPENED_FILES = """
import json, os, sys
from datetime import datetime
from statewitness_sandbox.loading import load_object
report, opened = os.fdopen(os.dup(1), "w"), []
os.dup2(2, 1)
sys.addaudithook(
    lambda event, given: event == "open" and not isinstance(given[0], int)
    and not given[2] & (os.O_WRONLY | os.O_RDWR) and opened.append(os.path.abspath(os.fsdecode(given[0])))
)
try:
    loaded = load_object(sys.argv[1])
    if sys.argv[2:]:
        loaded.make_background(sys.argv[1], 0, loaded.now or datetime.now(), None)
finally:
    print(json.dumps(opened), file=report, flush=True)
    os._exit(0)
"""


def source_files(source: str) -> dict[str, Path]:
    """The file of `FILE_OR_MODULE[:NAME]` and the local ones that it imports, by name under the import root.

    Local means in its top-level package, or else in its folder unless that holds installed packages.
    Imports made by `importlib`, and data files, are not found.
    """
    place, _, name = source.rpartition(":")
    if not (place and name.isidentifier()):
        place = source
    return _of_file(Path(place).resolve()) if place.endswith(".py") else _of_module(place)


def data_files(source: str, *, seeding: bool = False) -> dict[str, Path]:
    """The files beside or below the code of `FILE_OR_MODULE:NAME` that importing it reads, such as a policy.

    With `seeding`, also those that the domain reads to make its background.

    It is imported in a process of its own, since this one has it already. Hidden files, where keys are
    kept, are left out.
    """
    name, path = next(iter(source_files(source).items()))
    root = path.resolve().parents[name.count("/")]
    # The folders beside an installed package belong to other packages.
    home = root / name.partition("/")[0] if root.name in INSTALLED else root
    watched = subprocess.run(
        [sys.executable, "-c", _LIST_OPENED_FILES, source, *(["seeding"] if seeding else [])],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    return {
        file.relative_to(root).as_posix(): file
        for file in map(Path, sorted(json.loads(watched.stdout or "[]")))
        if file.is_relative_to(home)
        and file.is_file()
        and file.suffix not in (".py", ".pyc")
        and not any(part.startswith(".") or part in INSTALLED for part in file.relative_to(home).parts)
    }


def _of_file(path: Path) -> dict[str, Path]:
    if not path.is_file():
        raise BadInput(f"There is no file {path}.")
    return _with_imports({path.name: path}, partial(_in_folders, [path.parent]))


def _of_module(name: str) -> dict[str, Path]:
    module = tuple(name.split("."))
    # Only the top-level name is looked up: finding a dotted one would import its parents.
    spec = importlib.util.find_spec(module[0]) if module[0] else None
    if spec and spec.submodule_search_locations is not None:
        find = partial(_in_package, module[0], [Path(folder) for folder in spec.submodule_search_locations])
        files = dict(find(module))
        if files.keys() & {"/".join(module) + ending for ending in (".py", "/__init__.py")}:
            return _with_imports(files, find)
    elif spec and spec.origin and spec.origin.endswith(".py") and len(module) == 1:
        path = Path(spec.origin)
        return {path.name: path} if path.parent.name in INSTALLED else _of_file(path)
    raise BadInput(f"The module {name} has no Python source file here. Install it, or give its path.")


def _with_imports(start: dict[str, Path], find: Callable[[Module], NamedFiles]) -> dict[str, Path]:
    files, unread = dict(start), list(start)
    while unread:
        importer = unread.pop()
        for module in _imports(files[importer].read_bytes(), PurePosixPath(importer).parent.parts):
            for name, path in find(module):
                if name not in files:
                    files[name] = path
                    unread.append(name)
    return dict(sorted(files.items()))


@lru_cache(maxsize=1024)
def _imports(code: bytes, package: Module) -> tuple[Module, ...]:
    """Cached, since each `run_trial` hashes its agent's code, and parsing can take longer than the trial."""
    try:
        return tuple(_imported_modules(parse_python(code), package))
    except (SyntaxError, ValueError):
        return ()  # Python reports it, with its line, if the file is ever imported.


def _imported_modules(tree: ast.Module, package: Module) -> Iterator[Module]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(package):
            parent = package[: len(package) - node.level + 1] if node.level else ()
            module = (*parent, *(node.module.split(".") if node.module else ()))
            # Any of the names may be a submodule.
            yield from ((*module, alias.name) for alias in node.names)


def _in_package(package: str, folders: Sequence[Path], module: Module) -> NamedFiles:
    if module[0] != package:
        return
    for folder in folders:
        if (folder / "__init__.py").is_file():
            yield f"{package}/__init__.py", folder / "__init__.py"
    for name, path in _in_folders(folders, module[1:]):
        yield f"{package}/{name}", path


def _in_folders(folders: Sequence[Path], module: Module) -> NamedFiles:
    """The files that importing `module` runs: each package on the way, then the module."""
    for folder in folders:
        for depth in range(1, len(module) + 1):
            stem = "/".join(module[:depth])
            if (folder / stem / "__init__.py").is_file():
                yield f"{stem}/__init__.py", folder / stem / "__init__.py"
            elif (folder / f"{stem}.py").is_file():
                yield f"{stem}.py", folder / f"{stem}.py"
                break


def code_digest(source: str) -> str:
    """A hash of the code behind `FILE_OR_MODULE:NAME`, whatever its line endings."""
    return digest(*(path.read_bytes().splitlines() for _, path in sorted(source_files(source).items())))
