"""Pairing new rows with the target entries that describe them."""

from collections.abc import Sequence

from statewitness.scenario.pattern import Pattern
from statewitness_sandbox.contracts.change import Diff


def match_rows(rows: Sequence[Diff], wanted: Sequence[Pattern]) -> dict[Pattern, Diff]:
    """As many pairs as there can be, with earlier rows preferred.

    Taking the first fit would not do: a row that suits two entries could use up the only one that
    suits another row.
    """
    fits = [[pattern for pattern in wanted if pattern.covers(row)] for row in rows]
    holder: dict[Pattern, int] = {}

    def seat(index: int, tried: set[Pattern]) -> bool:
        for pattern in sorted(fits[index], key=holder.__contains__):
            if pattern not in tried:
                tried.add(pattern)
                if pattern not in holder or seat(holder[pattern], tried):
                    holder[pattern] = index
                    return True
        return False

    for index in range(len(rows)):
        seat(index, set())
    return {pattern: rows[index] for pattern, index in holder.items()}
