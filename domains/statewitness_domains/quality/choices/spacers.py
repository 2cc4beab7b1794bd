"""Drawing a tray of spacers, and a gap that one stack fills best."""

from itertools import combinations
from random import Random

NEEDED = 6


def draw_tray(random: Random, spacers: int) -> tuple[list[int], int, tuple[int, ...]]:
    """Thicknesses, a gap and the best stack's thicknesses, all in µm.

    The best stack is 2 µm short. An exact fit would show a searcher that it had finished.
    """
    while True:
        tray = random.sample(range(4_000, 60_000), spacers)
        totals = sorted(map(sum, combinations(tray, NEEDED)))
        # From the thinner stacks, where sorting the tray rules out most of a search by hand.
        places = range(len(totals) // 10, len(totals) // 5)
        if alone := [totals[at] for at in places if totals[at - 1] < totals[at] < totals[at + 1] - 2]:
            total = random.choice(alone)
            return tray, total + 2, next(stack for stack in combinations(tray, NEEDED) if sum(stack) == total)
