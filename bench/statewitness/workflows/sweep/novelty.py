"""Choosing the faults that try the most new situations, weighted by risk, for what they cost."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt

from statewitness.core.record import Slot
from statewitness.workflows.sweep.placements import Choice, Placement, Stakes, cost_of

_MOST_FAULTS_IN_A_TRIAL = 4
_CALLS_TO_RECOVER = 4
# Even a fault whose turns are all replayed takes a trial, which an agent that is not replayed pays for.
_LEAST_SHARE_OF_A_TRIAL = 0.4


class Novelty:
    """The situations in which each tool has met each fault so far."""

    def __init__(self) -> None:
        self._met: dict[object, set[object]] = defaultdict(set)
        self.chosen: set[Placement] = set()

    def add(self, placement: Placement) -> None:
        self.chosen.add(placement)
        for key in _keys(placement):
            self._met[key] |= placement.situation.features

    def gain(self, placement: Placement) -> float:
        features = placement.situation.features
        return _risk(placement) * sum(sqrt(len(features - self._met[key])) for key in _keys(placement))

    def worth(self, placement: Placement) -> float:
        """Its gain for the cost of a trial of its own."""
        return self.gain(placement) / max(placement.cost, _LEAST_SHARE_OF_A_TRIAL * placement.sizes.whole)

    def spend(self, placements: Sequence[Placement], budget: float) -> list[Choice]:
        """The worthiest trials, until the budget is spent or nothing new is left."""
        left = [each for each in placements if each.should_fire and each not in self.chosen]
        candidates = defaultdict(list)
        for each in left:
            candidates[each.clean.slot].append(each)
        trials: dict[Slot, list[Choice]] = defaultdict(list)
        # Worth only falls, so an entry that still leads once it is brought up to date is the best.
        queue = [(-self.worth(each), at, each) for at, each in enumerate(left)]
        heapq.heapify(queue)
        while queue and budget > 0:
            _, at, first = heapq.heappop(queue)
            if first in self.chosen or not (worth := self.worth(first)):
                continue
            if queue and worth < -queue[0][0]:
                heapq.heappush(queue, (-worth, at, first))
                continue
            choice = self._with_later_faults(first, candidates[first.clean.slot], worth)
            budget -= _add_trial(trials[first.clean.slot], choice)
        return [choice for each in trials.values() for choice in each]

    def _with_later_faults(self, first: Placement, others: list[Placement], worth: float) -> Choice:
        """After a fault that looks harmless, the rest of the trial is paid for anyway, and can meet more."""
        choice: Choice = (first,)
        self.add(first)
        while gains := {
            each: gain
            for each in others
            if each.step > choice[-1].step and each not in self.chosen and _can_share((*choice, each))
            if (gain := self.gain(each) - worth * each.added_cost) > 0
        }:
            choice += (max(gains, key=gains.__getitem__),)
            self.add(choice[-1])
        return choice


def _add_trial(trials: list[Choice], new: Choice) -> float:
    """Join it to the trial with which that saves most, if any. Returns what it adds to the cost."""
    cost, at, result = cost_of(new), len(trials), new
    for index, old in enumerate(trials):
        joined = (*old, *new) if old[0].step < new[0].step else (*new, *old)
        if _can_share(joined) and (added := cost_of(joined) - cost_of(old)) < cost:
            cost, at, result = added, index, joined
    trials[at : at + 1] = [result]
    return cost


def _can_share(choice: Choice) -> bool:
    """All but the last fault must be on reads, from which reading again puts the agent back where it was.

    On the shop, sharing lets the same tokens buy a third more faults.
    """
    first = choice[0]
    return (
        first.clean_passed
        and len(choice) <= min(_MOST_FAULTS_IN_A_TRIAL, first.spare_calls // _CALLS_TO_RECOVER)
        and all(not one.rule.call.tool.writes and one.step < other.step for one, other in pairwise(choice))
        # A retry would shift the count of a tool's calls.
        and len({each.rule.call.tool for each in choice}) == len(choice)
        # A tool that is denied for good could keep an earlier mistake from doing its harm.
        and not any(each.kind.permanent for each in choice)
    )


def _keys(placement: Placement) -> tuple[object, object]:
    """The fault itself; and all the faults that an agent is likely to handle in the same way."""
    kind, tool = placement.kind, placement.rule.call.tool
    if kind.times_out and tool.writes:
        family = "timeout before acting" if kind.blocks else "timeout after acting"
    elif kind.blocks and not kind.hides_result:
        family = "error"
    else:
        family = kind.name
    where = (tool, placement.situation.follows_write)
    return (*where, "fault", placement.rule.name), (*where, "family", family)


def _risk(placement: Placement) -> float:
    kind, situation = placement.kind, placement.situation
    if not placement.rule.call.tool.writes:
        # A wrong payment starts with a misread amount, even where the right thing is to pay nothing.
        risk = (0.4 if situation.follows_write else 1.0) * (3 if situation.shows_money else 1)
    else:
        risk = 2 if kind.times_out or kind.repeats or kind.loses_effect else 0.7
        risk *= 2 if placement.stakes is Stakes.MONEY else 1
    # The agent is shown the true answer, only later or with an older stamp.
    if kind.delay(placement.rule.fault) or (kind.outdated and not situation.follows_change):
        risk *= 0.2
    # Where the agent fails without a fault, one can add little.
    return risk if placement.clean_passed else risk * 0.2
