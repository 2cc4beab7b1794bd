"""The part of run.json that describes a sweep."""

from pydantic import Field

from statewitness.core.history import Record
from statewitness.core.options import SweepOptions
from statewitness.core.record import Slot
from statewitness_sandbox.errors import BadInput, unknown
from statewitness_sandbox.faults.registry import fault_kinds


class CoverEntry(Record):
    """What one agent's covering sweep chose from. A pair is a tool and a fault: `cancel=partial:refund`."""

    possible: int = 0
    """The trials of an exhaustive sweep."""
    reached: dict[str, list[str]] = Field(default_factory=dict)
    """The pairs that could be tried in each scenario."""
    moving_money: list[tuple[str, str]] = Field(default_factory=list)
    """Each pair whose tool moves money, after its domain."""
    sample: list[Slot] = Field(default_factory=list)
    """The trials that were drawn at random from those possible. All others were chosen for their risk."""


class Expense(Record):
    """Of a whole run. Tokens and cost are None where they are not known."""

    trials: int
    tokens: int | None
    cost: float | None


class SweepEntry(Record):
    kinds: list[str]
    depth: int
    budget: int
    cover: bool = False
    planned: dict[str, int] = Field(default_factory=dict)
    """The faulted trials of each agent, as far as they are known yet."""
    covers: dict[str, CoverEntry] = Field(default_factory=dict)
    """For each agent whose clean trials are in."""
    drawn: dict[str, int] = Field(default_factory=dict)
    """The size of each agent's random sample. It outlasts a resume, which must not discard evidence."""
    expected: Expense | None = None
    """As it was estimated once the clean trials were in."""

    @classmethod
    def of(cls, options: SweepOptions) -> "SweepEntry":
        if unknown_names := set(options.kinds) - fault_kinds().keys():
            raise BadInput(unknown("fault", min(unknown_names), fault_kinds()))
        if options.sample and not options.cover:
            raise BadInput("--sample is for a covering sweep. An exhaustive one tries every fault.")
        kinds = [kind for kind in fault_kinds() if not options.kinds or kind in options.kinds]
        return cls(kinds=kinds, depth=options.depth, budget=options.budget, cover=options.cover)
