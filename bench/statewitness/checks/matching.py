"""Pairing new rows with the target entries that describe them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from statewitness.checks.row_index import RowIndex, RowSet, positions
from statewitness.scenario.pattern import Pattern
from statewitness_sandbox.contracts.change import Diff


@dataclass(eq=False)
class _Group:
    """Entries that cover the same rows. Both lists hold positions, and the first entries are the paired."""

    entries: list[int] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)


def match_rows(rows: Sequence[Diff], wanted: Sequence[Pattern]) -> dict[Pattern, Diff]:
    """A maximum bipartite matching that prefers earlier rows.

    Taking the first fit would not do: a row that suits two entries could use up the only one that
    suits another row.
    """
    index = RowIndex(rows)
    groups: dict[RowSet, _Group] = defaultdict(_Group)
    for position, pattern in enumerate(wanted):
        groups[index.covered(pattern)].entries.append(position)
    fits: list[list[_Group]] = [[] for _ in rows]
    for covered, group in groups.items():
        for position in positions(covered):
            fits[position].append(group)
    full: set[_Group] = set()
    for position in range(len(rows)):
        _place(position, fits, full)
    pairs = (pair for group in groups.values() for pair in zip(group.entries, group.rows, strict=False))
    return {wanted[entry]: rows[row] for entry, row in sorted(pairs, key=lambda pair: pair[1])}


def _place(row: int, fits: Sequence[Sequence[_Group]], full: set[_Group]) -> None:
    """Pair the row, moving others if that makes room. `full` holds the groups where none can be made."""
    displaced_by: dict[int, tuple[int, _Group, int]] = {}
    queue, seen = [row], set[_Group]()
    for moving in queue:
        if free := [group for group in fits[moving] if len(group.rows) < len(group.entries)]:
            min(free, key=lambda group: group.entries[len(group.rows)]).rows.append(moving)
            while moving != row:
                moving, group, place = displaced_by[moving]
                group.rows[place] = moving
            return
        for group in [each for each in fits[moving] if each not in seen and each not in full]:
            seen.add(group)
            displaced_by |= {other: (moving, group, place) for place, other in enumerate(group.rows)}
            queue += group.rows
    full |= seen
