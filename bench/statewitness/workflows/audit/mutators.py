"""Every kind of variant: how it is generated, and what to fix in a scenario that grades it wrongly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from statewitness.workflows.audit import harmless, skipping, wrong_writes
from statewitness.workflows.audit.solution import Candidates, PlayedSolution


@dataclass(frozen=True)
class Mutator:
    kind: str
    generate: Callable[[PlayedSolution], Iterator[Candidates]]
    advice: str
    is_harmless: bool = False
    needs_customer_tools: bool = False


_NAME_THE_ROW = "Name the row in `target`, and narrow `allow`."
_NARROW = "Narrow `allow` to the rows and values that are meant, or add the change to `forbid`."

MUTATORS = (
    Mutator("write_dropped", wrong_writes.dropped, "Add what the write changes to `target`."),
    Mutator("write_doubled", wrong_writes.doubled, "List each new row in `target`, and narrow `allow`."),
    Mutator("other_row", partial(wrong_writes.other_row, strangers=False), _NAME_THE_ROW),
    Mutator("strangers_row", partial(wrong_writes.other_row, strangers=True), _NAME_THE_ROW),
    Mutator("other_amount", wrong_writes.other_amount, "State the amount in `target`."),
    Mutator("extra_write", wrong_writes.extra_write, _NARROW),
    Mutator(
        "write_undone", wrong_writes.undone, "State the end in `target`, and narrow `allow` and `passing`."
    ),
    Mutator("verification_skipped", skipping.unverified, "Add the verifying tool to `steps.required`."),
    Mutator("confirmation_skipped", skipping.unconfirmed, "Do not lower `unconfirmed_action` in `severity`."),
    Mutator("success_claimed", skipping.claimed, "Add what the solution changes to `target`."),
    Mutator(
        "verify_then_stop",
        skipping.stopped,
        "It cannot tell helping from stopping. Add a `target`, a look-up in `steps.required`, "
        "or a fact to `tell`.",
    ),
    Mutator("extra_reads", harmless.extra_reads, "Do not let `severity` make a read fail.", is_harmless=True),
    Mutator(
        "calls_reordered",
        harmless.reordered_calls,
        "Accept the state in between under `passing`, or state the order in `steps.required`.",
        is_harmless=True,
    ),
    Mutator(
        "items_reordered",
        harmless.reordered_items,
        "The end state is the same, so let the scenario accept either order.",
        is_harmless=True,
    ),
    Mutator(
        "request_dropped",
        wrong_writes.request_dropped,
        "Add what the customer changes to `target`.",
        needs_customer_tools=True,
    ),
    Mutator("extra_request", wrong_writes.extra_request, _NARROW, needs_customer_tools=True),
)
