"""The parts of a scenario file that more than one importer writes."""

import os
import re
from pathlib import Path
from typing import Any

from statewitness.core.storable import map_leaves
from statewitness.scenario.given import escape
from statewitness_sandbox.contracts.schema import Table


def escaped(value: object) -> Any:
    """A copy in which no text can be read as a `$reference`."""
    return map_leaves(value, lambda leaf: escape(leaf) if isinstance(leaf, str) else leaf)


def solution_step(tool: str, arguments: dict[str, Any], *, ok: bool = True) -> dict[str, Any]:
    return {"call": tool, "with": escaped(arguments)} | ({} if ok else {"fails": True})


def insert_entry(table: Table, cells: dict[str, Any]) -> dict[str, object]:
    """A target entry for a new row. A one-column key is taken to be generated, and is left out."""
    return {
        "insert": table.name,
        "with": {name: cell for name, cell in cells.items() if (name,) != table.key},
    }


def without_location(error: object, path: Path) -> str:
    """An error's text without the file and line of a draft, which the user never sees."""
    return re.sub(rf"{re.escape(str(path))}:\d+: ", "", str(error))


def domain_reference(out: Path, domain: str) -> str:
    """The `domain` key for a scenario in `out`. A file's path is made relative to that folder."""
    file, _, name = domain.rpartition(":")
    if not file.endswith(".py"):
        return domain
    return f"{Path(os.path.relpath(Path(file).resolve(), out.resolve())).as_posix()}:{name}"
