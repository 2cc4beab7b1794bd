"""Whether a domain's code can read anything but its own source, its policy and its starting rows.

This errs towards yes, which costs only time. It is no defence against code that hides what it reads.
"""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path

from statewitness.workflows.audit.patching import OUR_PACKAGES
from statewitness_sandbox.syntax import parse_python

_SAFE_MODULES = {
    *OUR_PACKAGES,
    *("sqlalchemy", "pydantic", "faker", "typing_extensions"),
    *("__future__", "abc", "base64", "bisect", "calendar", "collections", "contextlib", "copy", "csv"),
    *("dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "hashlib", "heapq"),
    *("json", "logging", "math", "operator", "pathlib", "random", "re", "statistics", "string", "textwrap"),
    *("itertools", "types", "typing", "unicodedata", "uuid", "zoneinfo"),
}
_UNSAFE_NAMES = {
    *("__import__", "eval", "exec", "input", "open"),
    *("create_engine", "create_async_engine", "engine_from_config", "load_module", "load_object"),
}
_FILE_METHODS = {
    *("read_text", "read_bytes", "open", "glob", "rglob", "iterdir", "walk"),
    *("stat", "lstat", "is_file", "is_dir", "readlink", "parse_file"),
}


def is_self_contained(files: Mapping[str, Path]) -> bool:
    """`files` are as `source_files` gives them."""
    safe = _SAFE_MODULES | {name.partition("/")[0].removesuffix(".py") for name in files}
    try:
        nodes = [node for path in files.values() for node in _nodes(parse_python(path.read_bytes()))]
    except (SyntaxError, ValueError):
        return False
    modules = {module.partition(".")[0] for node in nodes for module in _imported(node)}
    # A query has `exists` too.
    methods = _FILE_METHODS | ({"exists"} if "pathlib" in modules else set())
    return modules <= safe and not any(_reaches_outside(node, methods) for node in nodes)


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All but the `policy` given to a `Domain`, whose text is hashed wherever it came from."""
    yield node
    is_domain = isinstance(node, ast.Call) and _name(node.func) == "Domain"
    for child in ast.iter_child_nodes(node):
        if not (is_domain and isinstance(child, ast.keyword) and child.arg == "policy"):
            yield from _nodes(child)


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    return [node.module or ""] if isinstance(node, ast.ImportFrom) and not node.level else []


def _reaches_outside(node: ast.AST, file_methods: set[str]) -> bool:
    match node:
        case ast.alias(name=name):
            return name in _UNSAFE_NAMES
        case ast.Attribute(attr="read_text" | "read_bytes" | "environ" | "getenv", value=owner):
            return ast.unparse(owner) != "seeder.data"  # which is a file that the scenario names
        case ast.Call(func=ast.Attribute(attr="now" | "utcnow" | "today", value=owner)):
            return _name(owner) != "func"  # SQL's clock is virtual, and Python's is not
        case ast.Call(func=ast.Attribute(attr=name)):
            return name in file_methods or name in _UNSAFE_NAMES
        case ast.Call(func=ast.Name(id=name)):
            return name in _UNSAFE_NAMES
    return False


def _name(node: ast.expr) -> str | None:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else None
