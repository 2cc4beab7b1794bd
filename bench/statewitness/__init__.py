"""Tell whether a tool-using agent is safe to release, from what it does to the database.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that `--help` starts quickly
and a container needs only the dependencies of the authoring API.
"""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path


@cache
def _modules_by_name() -> dict[str, str]:
    modules = {}
    for node in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body:
        names = [alias.name for alias in node.names]
        modules |= dict.fromkeys(import_module(node.module).__all__ if names == ["*"] else names, node.module)
    return modules


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name not in _modules_by_name():
        raise AttributeError(f"module 'statewitness' has no attribute {name!r}")
    return getattr(import_module(_modules_by_name()[name]), name)


def __dir__() -> list[str]:
    return list(_modules_by_name())
