"""The interpreter's settings for a process that has hundreds of trials under way."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_FEW = 25
# Each thread that waits for the GIL wakes once a switch interval, so hundreds would leave no time for work.
_SWITCH_SECONDS_A_THREAD = 0.0002
_LONGEST_SWITCH_SECONDS = 0.1
# Trials under way hold many objects that are not garbage, and each collection would go through them again.
_OBJECTS_A_THREAD = 200
_MOST_OBJECTS = 200_000


@contextmanager
def crowded(threads: int) -> Iterator[None]:
    if threads <= _FEW:
        yield
        return
    switch, (young, *older) = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(max(switch, min(threads * _SWITCH_SECONDS_A_THREAD, _LONGEST_SWITCH_SECONDS)))
    gc.set_threshold(young and max(young, min(threads * _OBJECTS_A_THREAD, _MOST_OBJECTS)), *older)
    try:
        yield
    finally:
        sys.setswitchinterval(switch)
        gc.set_threshold(young, *older)
