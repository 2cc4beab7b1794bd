"""Finding the new rows that a target entry describes, without trying every row against every entry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from statewitness.scenario.expectations import OneOf, lookup_key
from statewitness.scenario.pattern import Pattern
from statewitness_sandbox.contracts.change import Diff

RowSet = int
"""A bit for each row's position."""
ALL_ROWS: RowSet = -1


def row_set(members: Iterable[int]) -> RowSet:
    return sum(1 << position for position in members)


def positions(rows: RowSet) -> Iterator[int]:
    while rows:
        lowest = rows & -rows
        yield lowest.bit_length() - 1
        rows ^= lowest


class RowIndex:
    """Exact values are looked up. Ranges and `contains` are tried on the rows that those leave."""

    def __init__(self, rows: Sequence[Diff]) -> None:
        self._rows = [diff.after or {} for diff in rows]
        self._of_table: dict[str, RowSet] = defaultdict(int)
        for position, diff in enumerate(rows):
            self._of_table[diff.table] |= 1 << position
        self._by_value: dict[tuple[str, str], dict[str, RowSet]] = {}
        self._tried: dict[tuple[RowSet, str], RowSet] = {}

    def covered(self, pattern: Pattern) -> RowSet:
        rows = self._of_table[pattern.table.name]
        for holding in self._exact(pattern):
            rows &= holding
        if others := {name: each for name, each in pattern.values.items() if not isinstance(each, OneOf)}:
            if (key := (rows, repr(others))) not in self._tried:
                self._tried[key] = row_set(p for p in positions(rows) if not pattern.misses(self._rows[p]))
            return self._tried[key]
        return rows

    def nearest(self, pattern: Pattern, among: RowSet = ALL_ROWS) -> int | None:
        """The position of the first of those rows that is wrong in the fewest columns."""
        if covered := self.covered(pattern) & among:
            return next(positions(covered))
        by_misses = [among & self._of_table[pattern.table.name]]
        for holding in self._exact(pattern):
            pairs = zip([*by_misses, 0], [0, *by_misses], strict=True)
            by_misses = [same & holding | fewer & ~holding for same, fewer in pairs]
        found: list[tuple[int, int]] = []
        for exact_misses, rows in enumerate(by_misses):
            if found and min(found)[0] < exact_misses:
                break
            for position in positions(rows):
                found.append((len(pattern.misses(self._rows[position])), position))
                if found[-1][0] <= max(exact_misses, 1):
                    break
        return min(found)[1] if found else None

    def _exact(self, pattern: Pattern) -> Iterator[RowSet]:
        """For each column of which the pattern lists the values, the rows that hold one."""
        table = pattern.table.name
        for name, expected in pattern.values.items():
            if not isinstance(expected, OneOf):
                continue
            if (table, name) not in self._by_value:
                by_value = self._by_value[table, name] = defaultdict(int)
                for position in positions(self._of_table[table]):
                    by_value[lookup_key(expected.column, self._rows[position][name])] |= 1 << position
            keys = {lookup_key(expected.column, cell) for cell in expected.cells}
            yield sum(self._by_value[table, name][key] for key in keys)
