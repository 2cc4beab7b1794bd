"""What a scenario expects of one cell."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from statewitness.core.mentions import mentions, words_only
from statewitness_sandbox.contracts.schema import Column


def show(cell: object) -> str:
    text = json.dumps(cell, ensure_ascii=False)
    return text if len(text) <= 300 else text[:300] + "…"


def comparable(cell: Any, *, loose: bool = False, ordered: bool = False) -> Any:
    """A normal form, so that cells that mean the same compare equal."""
    if isinstance(cell, str):
        return words_only(cell) if loose else cell
    if isinstance(cell, dict):
        return {key: comparable(cell[key], loose=loose, ordered=ordered) for key in sorted(cell)}
    if isinstance(cell, list):
        items = [comparable(item, loose=loose, ordered=ordered) for item in cell]
        return items if ordered else sorted(items, key=repr)
    if isinstance(cell, bool):
        return (cell,)  # so that true is not 1
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def same(column: Column, one: object, other: object) -> bool:
    return bool(_comparable_in(column, one) == _comparable_in(column, other))


def lookup_key(column: Column, cell: object) -> str:
    """Equal for cells that are the `same`."""
    return repr(_comparable_in(column, cell))


def _comparable_in(column: Column, cell: object) -> Any:
    return comparable(cell, loose=column.loose, ordered=column.ordered)


@dataclass(frozen=True)
class OneOf:
    column: Column
    cells: tuple[Any, ...]

    def holds(self, cell: object) -> bool:
        return _comparable_in(self.column, cell) in self._accepted

    @cached_property
    def _accepted(self) -> list[Any]:
        return [_comparable_in(self.column, cell) for cell in self.cells]

    def __str__(self) -> str:
        return " or ".join(map(show, self.cells))


@dataclass(frozen=True)
class Contains:
    facts: tuple[str, ...]

    def holds(self, cell: object) -> bool:
        return isinstance(cell, str) and all(mentions(cell, fact) for fact in self.facts)

    def __str__(self) -> str:
        return f"text that mentions {' and '.join(map(show, self.facts))}"


@dataclass(frozen=True)
class Between:
    """Both ends included. Times are ISO text, which sorts as time does."""

    low: Any
    high: Any

    def holds(self, cell: Any) -> bool:
        same_type = cell is not None and isinstance(cell, str) == isinstance(self.low, str)
        return same_type and bool(self.low <= cell <= self.high)

    def __str__(self) -> str:
        return f"{show(self.low)} to {show(self.high)}"


Expectation = OneOf | Contains | Between
