"""The parts of a scenario file that more than one importer writes."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from statewitness.core.storable import leaves, map_leaves
from statewitness.scenario.given import escape
from statewitness_sandbox.contracts.change import Change, Diff
from statewitness_sandbox.contracts.schema import Table


def escaped(value: object) -> Any:
    """A copy in which no text can be read as a `$reference`."""
    return map_leaves(value, lambda leaf: escape(leaf) if isinstance(leaf, str) else leaf)


def solution_step(tool: str, arguments: dict[str, Any], *, ok: bool = True) -> dict[str, Any]:
    return {"call": tool, "with": escaped(arguments)} | ({} if ok else {"fails": True})


Executed = Iterable[tuple[dict[str, Any], Sequence[Change]]]
"""The arguments of each call, and what it changed."""


def insert_entry(table: Table, row: Diff, cells: dict[str, Any], calls: Executed) -> dict[str, object]:
    """A target entry for a new row. A key that the service generated is left out."""
    arguments = next(args for args, changes in calls if any(c.identity == row.identity for c in changes))
    generated = [name for name in table.key if is_generated(table, name, row.key[name], arguments)]
    return {"insert": table.name, "with": {n: cell for n, cell in cells.items() if n not in generated}}


def is_generated(table: Table, column: str, value: object, arguments: dict[str, Any]) -> bool:
    """Whether a column of the key is neither a foreign key nor given by the call that made the row."""
    if any(column in link.columns for link in table.links):
        return False
    if isinstance(value, int):
        # A serial or line number often equals some other argument by chance, so the names must agree too.
        names = (column, f"{table.name.removesuffix('s')}_{column}")
        is_counter = column == "id" or len(table.key) > 1
        given = [arguments.get(name) for name in names] if is_counter else arguments
    else:
        given = arguments
    return str(value).casefold() not in [str(leaf).strip().casefold() for leaf in leaves(given, str, int)]


def without_location(error: object, path: Path) -> str:
    """An error's text without the file and line of a draft, which the user never sees."""
    return re.sub(rf"{re.escape(str(path))}:\d+: ", "", str(error))


def domain_reference(out: Path, domain: str) -> str:
    """The `domain` key for a scenario in `out`. A file's path is made relative to that folder."""
    file, _, name = domain.rpartition(":")
    if not file.endswith(".py"):
        return domain
    return f"{Path(os.path.relpath(Path(file).resolve(), out.resolve())).as_posix()}:{name}"
