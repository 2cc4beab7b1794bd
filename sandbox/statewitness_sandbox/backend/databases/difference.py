"""How a clone differs from its snapshot."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from statewitness_sandbox.backend.databases.connection import Images
from statewitness_sandbox.backend.databases.layout import Image
from statewitness_sandbox.contracts.change import Change
from statewitness_sandbox.sqlite.journal_entries import AFTER, INSERTED, Entry

Counts = Mapping[tuple[int, Image], int]
"""How many more or fewer there are of each whole row. So neither keys nor the order of entries matter."""


@dataclass(frozen=True)
class Difference:
    rows: Counts = field(default_factory=dict)
    unjournaled: Any = None

    def overlay(self, number: int, rows: Iterable[Image]) -> list[Image]:
        """These rows of the snapshot without those that were removed, and all the table's added rows."""
        counts = Counter(rows)
        counts.update({image: count for (table, image), count in self.rows.items() if table == number})
        return list(counts.elements())


class GivenChange(Change):
    """A change to starting rows. It also holds what cells cannot: sequences, and search indexes."""

    so_far: Any = Field(exclude=True, repr=False)
    """The `Difference` that this and all earlier changes make."""


def split(given: Sequence[Change]) -> tuple[Difference, Sequence[Change]]:
    """What a builder made, and the changes that follow it."""
    for place in reversed(range(len(given))):
        if isinstance(change := given[place], GivenChange):
            return change.so_far, given[place + 1 :]
    return Difference(), given


def counted(counts: Counts, entries: Iterable[Entry]) -> Counts:
    total = Counter(counts)
    for number, side, *image in entries:
        total[number, tuple(image)] += 1 if side in (INSERTED, AFTER) else -1
    return {row: count for row, count in total.items() if count}


def steps(start: Counts, goal: Counts) -> tuple[Images, Images]:
    """The rows to remove, and those to add."""
    removed: dict[int, list[Image]] = defaultdict(list)
    added: dict[int, list[Image]] = defaultdict(list)
    for row in {**start, **goal}:
        if count := goal.get(row, 0) - start.get(row, 0):
            (added if count > 0 else removed)[row[0]] += [row[1]] * abs(count)
    return removed, added
