"""A hash of the code that decides what a domain's tools do, without the code that only grades or seeds.

It errs towards including code: a wrong "changed" costs a rerun, and a wrong "unchanged" a stale verdict.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from statewitness_sandbox.hashing import digest
from statewitness_sandbox.syntax import parse_python

_NOT_RUN_BY_TOOLS = ("maker", "remedy")
_READERS = ("read_text", "read_bytes", "load", "loads", "safe_load", "read_csv", "DictReader")
_FILE_NAME = re.compile(r"\w[\w/ -]{0,100}\.\w+")
_READ_ONLY_BY_GRADING = ("info", "authenticates", "retrieves")


def tool_code_digest(files: Iterable[Path], tool_names: Iterable[str]) -> str:
    """Of each top-level statement that can have an effect, and each definition that those name, and so on."""
    definitions: dict[str, list[ast.AST]] = defaultdict(list)
    reached: list[ast.AST] = [ast.Name(name) for name in tool_names]
    folders = set()
    for file in files:
        folders.add(file.parent)
        try:
            tree = _WithoutGrading().visit(parse_python(file.read_bytes()))
        except (SyntaxError, ValueError):
            continue  # the domain was imported, so this file was not
        reached += _services(tree)
        for statement in tree.body:
            defined = dict(_defines(statement))
            for name, node in defined.items():
                definitions[name].append(node)
            if not defined:
                reached.append(statement)
    data: set[Path] = set()
    for node in reached:
        for inner in ast.walk(node):
            for field in ("id", "attr", "name"):
                reached += definitions.pop(getattr(inner, field, ""), ())
            if _calls(inner, *_READERS):
                data.update(_files_named(inner, folders))
    return digest(
        sorted({ast.unparse(node) for node in reached}), sorted(f.read_bytes().splitlines() for f in data)
    )


def _files_named(call: ast.AST, folders: Iterable[Path]) -> Iterator[Path]:
    """The files beside the code, or one folder down, whose names are written in the call."""
    for node in ast.walk(call):
        if (
            isinstance(node, ast.Constant)
            and isinstance(name := node.value, str)
            and _FILE_NAME.fullmatch(name)
        ):
            yield from (
                file
                for folder in folders
                for each in (name, f"*/{name}")
                for file in folder.glob(each)
                if file.is_file()
            )


def _defines(statement: ast.stmt) -> Iterator[tuple[str, ast.AST]]:
    """The names that a statement defines, if it does nothing else."""
    match statement:
        case ast.Import(names=names):
            yield from (
                ((alias.asname or alias.name).partition(".")[0], ast.Import([alias])) for alias in names
            )
        case ast.ImportFrom(module=module, names=names, level=level) if names[0].name != "*":
            yield from (
                (alias.asname or alias.name, ast.ImportFrom(module, [alias], level)) for alias in names
            )
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            if not _calls(statement.value, "Table"):  # which adds itself to the metadata
                yield name, statement
        case ast.FunctionDef(name=name, decorator_list=decorators):
            # Any other decorator may register the function somewhere.
            if all(_calls(each, *_NOT_RUN_BY_TOOLS) for each in decorators):
                yield name, statement


def _services(tree: ast.AST) -> Iterator[ast.AST]:
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg in (
            "metadata",
            "services",
            "events",
            "customer_services",
        ):
            yield node.value


def _calls(node: ast.AST | None, *names: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) in names


class _WithoutGrading(ast.NodeTransformer):
    """Drops docstrings, checks, and the marks on columns and tools that only grading reads."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST | None:
        return (
            None if any(_calls(each, "check") for each in node.decorator_list) else self.generic_visit(node)
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _calls(node, "mapped_column", "Column", "read"):
            node.keywords = [keyword for keyword in node.keywords if keyword.arg not in _READ_ONLY_BY_GRADING]
        return self.generic_visit(node)
