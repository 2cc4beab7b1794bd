"""The garbage collector's setting, for processes that are our own."""

import gc


def collect_garbage_less_often() -> None:
    """Scenarios and records are many objects that last. Python's default spends a fifth of `show` on them."""
    gc.set_threshold(20_000)
