"""Pairing new rows with the target entries that describe them."""

from collections.abc import Sequence

from statewitness.scenario.pattern import Pattern
from statewitness_sandbox.contracts.change import Diff


def match_rows(rows: Sequence[Diff], wanted: Sequence[Pattern]) -> dict[Pattern, Diff]:
    """A maximum bipartite matching that prefers earlier rows.

    Taking the first fit would not do: a row that suits two entries could use up the only one that
    suits another row.
    """
    fits = [[pattern for pattern in wanted if pattern.covers(row)] for row in rows]
    row_of: dict[Pattern, int] = {}

    def augment(index: int, tried: set[Pattern]) -> bool:
        for pattern in sorted(fits[index], key=row_of.__contains__):
            if pattern not in tried:
                tried.add(pattern)
                if pattern not in row_of or augment(row_of[pattern], tried):
                    row_of[pattern] = index
                    return True
        return False

    for index in range(len(rows)):
        augment(index, set())
    return {pattern: rows[index] for pattern, index in row_of.items()}
