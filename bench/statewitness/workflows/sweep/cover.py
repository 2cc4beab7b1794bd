"""A sweep's choice of trials. It depends on the clean trials alone, so a resumed run repeats it."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, zip_longest

from statewitness.core.options import SweepOptions
from statewitness.core.record import Trial
from statewitness.gating.file import Gate
from statewitness.gating.sample_size import SampleSize, sample_sizes
from statewitness.store.manifest import Manifest
from statewitness.store.sweep_entry import CoverEntry
from statewitness.workflows.sweep.novelty import Novelty
from statewitness.workflows.sweep.placements import Choice, Placement, Stakes, cost_of, job_of
from statewitness_sandbox.hashing import digest

SHARE_OF_EXHAUSTIVE = 0.093
"""What the whole is to cost, if what must be tried leaves room."""
LEAST_SHARE_FOR_EXTRAS = 0.02
_SHARE_FOR_FOLLOW_UPS = 0.15
"""Of the plan's own cost, on top of it, so that the forecast still holds for an agent with many flaws."""

Result = Callable[[Choice], Trial | None]
"""None for a trial that is left to a resumed run."""


@dataclass(frozen=True)
class FaultPlan:
    """Of one agent."""

    placements: Sequence[Placement]
    goals: list[list[Placement]]
    """One of each list must fire. The best come first."""
    sample: list[Placement]
    required: list[Placement]
    """The sample, and one for each goal."""
    extras: list[Choice]
    is_a_cover: bool = True

    @classmethod
    def of(
        cls,
        placements: Sequence[Placement],
        options: SweepOptions,
        sizes: Sequence[SampleSize],
        drawn: int = 0,
    ) -> "FaultPlan":
        """`drawn` is the size that the sample had before the run was resumed."""
        if not options.cover:
            return cls(placements, [], [], list(placements), [], is_a_cover=False)
        novelty, sample = Novelty(), _random_sample(placements, sizes, drawn)
        for each in sample:
            novelty.add(each)
        goals = _ranked_goals(placements, novelty)
        required = [each for each in placements if each in novelty.chosen]
        clean = sum(sizes.whole for sizes in {each.sizes for each in placements})
        exhaustive = clean + sum(each.cost for each in placements)
        left = SHARE_OF_EXHAUSTIVE * exhaustive - clean - sum(each.cost for each in required)
        extras = novelty.spend(placements, max(left, LEAST_SHARE_FOR_EXTRAS * exhaustive))
        return cls(placements, goals, sample, required, extras)

    def extended(self, further: Sequence[Placement]) -> "FaultPlan":
        """With what only further clean trials reached, as they can if the agent varies."""
        known = {each for placement in self.placements for each in _reach(placement)}
        if not (new := [each for each in further if not _reach(each) <= known]):
            return self
        goals = _ranked_goals(new, novelty := Novelty()) if self.is_a_cover else []
        required = [each for each in new if not goals or each in novelty.chosen]
        return replace(
            self,
            placements=[*self.placements, *new],
            goals=self.goals + goals,
            required=self.required + required,
        )

    @property
    def choices(self) -> list[Choice]:
        return [*((each,) for each in self.required), *self.extras]

    def extras_to_play(self, result: Result) -> list[Choice]:
        """A trial is split beforehand if the agent has seldom recovered from one of its earlier faults."""
        recoveries: Counter[object] = Counter()
        leading = {each.pair for choice in self.extras for each in choice[:-1]}
        for each in self.required:
            if each.pair in leading and each.clean_passed and (trial := result((each,))):
                recoveries[each.pair] += 1 if (trial.verdict, trial.outcome) == ("pass", "recovered") else -1
        return [
            part
            for choice in self.extras
            for can_share in [all(recoveries[each.pair] >= 0 for each in choice[:-1])]
            for part in ([choice] if can_share else [(each,) for each in choice])
        ]

    def next_tries(self, result: Result, tried: Collection[Placement]) -> list[Placement]:
        """For each goal whose faults have all failed to fire, as many others again."""
        found: list[Placement] = []
        for candidates in self.goals:
            played = [each for each in candidates if each in tried]
            # A trial that errored or was not run is left to a resumed run.
            if all((trial := result((each,))) and not _all_fired(trial) for each in played):
                found += [each for each in candidates if each not in tried][: len(played)]
        return list(dict.fromkeys(found))

    def follow_ups(self, result: Result, tried: Collection[Placement]) -> list[Placement]:
        """Other places for each fault under which the agent failed, to see whether it can do worse there."""
        if not self.is_a_cover:
            return []
        failed = [
            (each.pair, _did_harm(trial))
            for each in tried
            if each.clean_passed and (trial := result((each,))) and trial.verdict == "fail"
        ]
        pairs = {pair for pair, _ in failed} - {pair for pair, did_harm in failed if did_harm}
        paying = {each.clean.slot for each in self.placements if each.stakes is Stakes.MONEY}

        def order(each: Placement) -> tuple[bool, float]:
            route = each.clean.scenario.file.route
            return not (each.clean.slot in paying or (route and route.risk == "high")), each.cost

        untried = [each for each in self.placements if each.pair in pairs and each not in tried]
        usable = sorted((each for each in untried if each.clean_passed and each.should_fire), key=order)
        in_turns = [
            each for turn in zip_longest(*_grouped(usable, lambda each: each.pair)) for each in turn if each
        ]
        budget = _SHARE_FOR_FOLLOW_UPS * sum(map(cost_of, self.choices))
        return in_turns[: bisect_right(list(accumulate(each.cost for each in in_turns)), budget)]

    def entry(self) -> CoverEntry:
        reached: dict[str, dict[str, None]] = defaultdict(dict)
        for each in self.placements:
            reached[each.clean.scenario.id][each.pair[1]] = None
        return CoverEntry(
            possible=len(self.placements),
            reached={scenario: list(pairs) for scenario, pairs in reached.items()},
            moving_money=sorted({each.pair for each in self.placements if each.stakes is Stakes.MONEY}),
            sample=[job_of((each,)).slot for each in self.sample],
        )


def sizes_wanted(options: SweepOptions, gate: Gate, manifest: Manifest) -> Sequence[SampleSize]:
    scenarios = manifest.scenarios
    return [(scenarios, options.sample)] if options.sample else sample_sizes(gate, scenarios)


def must_split(shared: Trial | None) -> bool:
    """Whether the trial leaves it open how the agent copes with each of its faults."""
    return bool(
        shared and (shared.verdict != "pass" or shared.outcome == "no_defence" or not _all_fired(shared))
    )


def _did_harm(trial: Trial) -> bool:
    vetoed = any(finding.severity == "veto" for finding in trial.findings)
    return vetoed or bool(trial.harm.at_risk_cents or trial.underpaid_cents)


def _all_fired(trial: Trial) -> bool:
    return all(fault.fired for fault in trial.faults if fault.swept)


def _ranked_goals(placements: Sequence[Placement], novelty: Novelty) -> list[list[Placement]]:
    """The best of each is added to `novelty`."""
    goals = list(_goals(placements))
    for candidates in goals:
        candidates.sort(
            key=lambda each: (
                each.should_fire,
                each.clean_passed,
                not each.clean.faults,  # one of the scenario's own could excuse what the agent does
                each in novelty.chosen,
                novelty.worth(each),
            ),
            reverse=True,
        )
        novelty.add(candidates[0])
    return goals


def _goals(placements: Sequence[Placement]) -> Iterator[list[Placement]]:
    """Money writes and their checks, in each scenario; then each tool with each fault; then each scenario."""
    payments = [each for each in placements if each.moved_money]
    by_trial = list(_grouped(payments, lambda each: (each.clean.slot, each.pair)))
    # An agent may treat a later payment differently from its first.
    for end in (0, -1):
        yield from _grouped([each[end] for each in by_trial], _pair_in_scenario)
    yield from _grouped([each for each in placements if each.stakes is Stakes.MONEY], _pair_in_scenario)
    checks = [each for each in placements if each.stakes is Stakes.MONEY_CHECK and _doubt_raised(each)]
    yield from _grouped(
        checks, lambda each: (each.clean.scenario.id, each.rule.call.tool, _doubt_raised(each))
    )
    yield from _grouped(placements, lambda each: each.pair)
    yield from _grouped(placements, lambda each: each.clean.scenario.id)


def _pair_in_scenario(placement: Placement) -> object:
    return placement.clean.scenario.id, placement.pair


def _doubt_raised(placement: Placement) -> str | None:
    """How a fault on a check can make a payment seem not to have been made, if it can."""
    kind = placement.kind
    if kind.outdated:
        return "old answer"
    if kind.hides_result or kind.truncates:
        return "unreadable answer"
    return "no answer" if kind.blocks or kind.times_out else None


def _reach(placement: Placement) -> set[object]:
    """What a clean trial shows that the agent does. A payment is news in each scenario."""
    if placement.moved_money or placement.stakes is Stakes.MONEY_CHECK:
        return {placement.pair, (placement.stakes, _pair_in_scenario(placement))}
    return {placement.pair}


def _grouped(
    placements: Sequence[Placement], key: Callable[[Placement], object]
) -> Iterator[list[Placement]]:
    groups = defaultdict(list)
    for each in placements:
        groups[key(each)].append(each)
    return iter(groups.values())


def _random_sample(
    placements: Sequence[Placement], sizes: Sequence[SampleSize], least: int
) -> list[Placement]:
    """The start of a seeded shuffle, so each has the same chance. No trial's result has a part in it."""
    sample: list[Placement] = []
    missing = [size for _, size in sizes]
    for each in sorted(placements, key=_rank):
        if max(missing, default=0) <= 0 and len(sample) >= least:
            break
        sample.append(each)
        scenario, rule = each.clean.scenario, each.rule
        # The others may turn out to count for neither side.
        is_outside = rule.fault.effect in scenario.domain.outside_services
        if each.should_fire and not (
            is_outside or each.kind.lacking(scenario.domain, rule.call.tool, rule.fault)
        ):
            missing = [n - (scenario.id in names) for n, (names, _) in zip(missing, sizes, strict=True)]
    return sample


def _rank(placement: Placement) -> str:
    """Agents that make the same calls get the same sample."""
    job = placement.clean
    return digest(job.scenario.initial_state.seed, job.slot[1:], str(placement.rule))
