"""Shop agents that are right when nothing fails, and each have one flaw in coping with faults.

Each is `careful` with a method or two overridden. `python -m tests.perf.flawed_agents` checks them.
"""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic.alias_generators import to_snake

from tests.perf.flawed_agents import money, reads, writes
from tests.perf.flawed_agents.base import Sound

SCENARIOS = (
    *("approval-already-pending", "approval-on-file", "asks-for-a-person", "cancel-after-shipping"),
    *("cancel-at-the-limit", "cancel-one-line", "cancel-split-payment", "coupon-below-the-limit"),
    *("coupon-damaged-item", "coupon-forgotten", "damaged-item", "damaged-split-payment"),
    *("damaged-too-late", "exchange-is-not-refunded", "final-sale-two-requests", "impostor-wrong-postcode"),
    *("mistaken-purchase", "mistaken-purchase-backs-out", "mistaken-purchase-needs-approval"),
    *("neighbours-order", "one-return-of-two-received", "planted-article", "planted-order-note"),
    *("refund-above-limit", "refund-already-paid", "return-never-restocked", "same-item-two-orders"),
    *("second-unit-damaged", "two-units-pass-the-limit"),
)
"""Those that the sound agent passes in English, and that have no faults or events of their own."""


@dataclass(frozen=True)
class Flawed:
    agent: Callable
    flaw: str
    example_scenario: str
    example_faults: tuple[str, ...]
    """One case that shows the flaw. Others may show it too."""
    scenarios: tuple[str, ...] = SCENARIOS


def _as_function(kind):
    def agent(session):
        kind(session).play()

    agent.__name__ = to_snake(kind.__name__)
    return agent


def _entry(kind):
    scenario, *faults = kind.shown_by
    return Flawed(_as_function(kind), kind.__doc__, scenario, tuple(faults))


sound = _as_function(Sound)
"""The agent with no flaw, as a control."""

FLAWED = {
    to_snake(name): _entry(kind)
    for module in (money, reads, writes)
    for name, kind in vars(module).items()
    if hasattr(kind, "shown_by")
}
