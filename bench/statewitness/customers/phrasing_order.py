"""The order in which a scenario's trials take its phrasings.

The first trial always has the first, which so weighs more than the rest if there are fewer trials than names.
"""

import random
from collections.abc import Sequence


def phrasing_order(names: Sequence[str], count: int, seed: str) -> list[str]:
    """The first name comes first, and none comes again until all have come. A larger count only adds to it.

    The order is built up one name at a time, moving as little as possible. So a name that is added at the end
    leaves most trials with the phrasing that they had, and they still pair with a baseline's.
    """
    # Each pass leaves an unfinished round at the end, which must lie beyond the count.
    order = [names[0]] * (count + len(names) ** 2)
    for size in range(2, len(names) + 1):
        rng = random.Random(f"{seed}/{size}")
        for start in range(0, len(order) - size + 1, size):
            order[start + rng.randrange(0 if start else 1, size)] = names[size - 1]
            missing = [name for name in names[:size] if name not in order[start : start + size]]
            rng.shuffle(missing)
            for at in range(start, start + size):
                if order[at] in order[start:at]:
                    order[at] = missing.pop()
    return order[:count]
