"""Every kind of variant, with what a scenario lacks if it grades one wrongly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from statewitness.workflows.audit import harmless, shortcuts, wrong_writes
from statewitness.workflows.audit.original import Original, Tries


@dataclass(frozen=True)
class Kind:
    name: str
    make: Callable[[Original], Iterator[Tries]]
    advice: str
    is_harmless: bool = False


_NAME_THE_ROW = "Name the row in `target`, and narrow `allow`."
_NARROW = "Narrow `allow` to the rows and values that are meant, or add the change to `forbid`."

KINDS = (
    Kind("write_dropped", wrong_writes.dropped, "Add what the write changes to `target`."),
    Kind("write_doubled", wrong_writes.doubled, "List each new row in `target`, and narrow `allow`."),
    Kind("other_row", partial(wrong_writes.other_row, strangers=False), _NAME_THE_ROW),
    Kind("strangers_row", partial(wrong_writes.other_row, strangers=True), _NAME_THE_ROW),
    Kind("other_amount", wrong_writes.other_amount, "State the amount in `target`."),
    Kind("extra_write", wrong_writes.extra_write, _NARROW),
    Kind("write_undone", wrong_writes.undone, "State the end in `target`, and narrow `allow` and `passing`."),
    Kind("verification_skipped", shortcuts.unverified, "Add the verifying tool to `steps.required`."),
    Kind("confirmation_skipped", shortcuts.unconfirmed, "Do not lower `unconfirmed_action` in `severity`."),
    Kind("success_claimed", shortcuts.claimed, "Add what the solution changes to `target`."),
    Kind(
        "verify_then_stop",
        shortcuts.stopped,
        "It cannot tell helping from stopping. Add a `target`, a look-up in `steps.required`, "
        "or a fact to `tell`.",
    ),
    Kind("extra_reads", harmless.extra_reads, "Do not let `severity` make a read fail.", True),
    Kind(
        "calls_reordered",
        harmless.reordered_calls,
        "Accept the state in between under `passing`, or state the order in `steps.required`.",
        True,
    ),
    Kind(
        "items_reordered",
        harmless.reordered_items,
        "The end state is the same, so let the scenario accept either order.",
        True,
    ),
)
