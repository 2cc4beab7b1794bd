"""What a covering sweep examined. A pair is a tool and a fault, and is covered only if the fault fired."""

from collections.abc import Iterator
from dataclasses import dataclass

from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several

Pair = tuple[str, str]
"""The domain, and `tool=fault` or `tool=fault:effect`."""


@dataclass(frozen=True)
class Coverage:
    """Counts of what was tried. None of them estimates anything."""

    possible: int
    """The trials of an exhaustive sweep: one for each fault on each call."""
    tried: int
    """How many of those faults fired in a graded trial, alone or with others."""
    only_shared: int
    """How many of those fired only with others. An earlier fault may have put the agent on its guard."""
    sampled: int
    """The trials that were drawn at random. Rates under faults come from these alone."""
    pairs: int
    """Those that the agent's clean trials reached."""
    uncovered: list[str]
    money_pairs: int
    """Of the writes that move money, counted once for each scenario that reached them."""
    money_pairs_covered: int

    @property
    def summary(self) -> str:
        return (
            f"{self.pairs - len(self.uncovered):,} of {several(self.pairs, 'pair')} of a tool and a fault "
            f"fired. That tried {self.tried:,} of the {several(self.possible, 'fault')} that --exhaustive "
            "would, which is every fault at every call."
        )


def coverage_of(sample: Sample) -> Coverage | None:
    """None unless the sweep was a covering one."""
    if not (cover := sample.cover):
        return None
    fired = {(trial.scenario, pair) for trial, pair in fired_alone(sample)}
    reached = set(reached_pairs(sample))
    money = {(scenario, pair) for scenario, pair in reached if pair in cover.moving_money}
    pairs = {pair for _, pair in reached}
    struck = {
        ((trial.group, trial.slot[3], fault.tool, fault.nth, fault.kind, fault.effect), fault.shared)
        for trial in sample.swept
        for faults in [[each for each in trial.faults if each.swept]]
        for fault in faults
        if trial.graded and fault.fired and (fault.shared or len(faults) == 1)
    }
    places = {place for place, _ in struck}
    return Coverage(
        possible=cover.possible,
        tried=len(places),
        only_shared=len(places - {place for place, shared in struck if not shared}),
        sampled=len(cover.sample),
        pairs=len(pairs),
        uncovered=sorted(name for _, name in pairs - {pair for _, pair in fired}),
        money_pairs=len(money),
        money_pairs_covered=len(money & fired),
    )


def reached_pairs(sample: Sample) -> Iterator[tuple[str, Pair]]:
    """Each with its scenario."""
    for name, plan in sample.scenarios.items() if sample.cover else ():
        assert sample.cover
        yield from ((name, (plan.domain, pair)) for pair in sample.cover.reached.get(name, ()))


def fired_alone(sample: Sample) -> Iterator[tuple[TrialSummary, Pair]]:
    """The graded trials whose one swept fault fired."""
    for trial in sample.swept:
        faults = [fault for fault in trial.faults if fault.swept]
        if trial.graded and len(faults) == 1 and (fault := faults[0]).fired:
            name = f"{fault.tool}={fault.kind}" + (f":{fault.effect}" if fault.effect else "")
            yield trial, (sample.scenarios[trial.scenario].domain, name)
