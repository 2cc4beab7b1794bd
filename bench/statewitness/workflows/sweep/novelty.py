"""Choosing the faults that try the most new situations, weighted by risk, for what they cost."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt

from statewitness.workflows.sweep.placements import Choice, Placement, Stakes, cost_of

_MOST_FAULTS_IN_A_TRIAL = 4
_CALLS_TO_RECOVER = 4
# Even a fault whose turns are all replayed takes a trial, which an agent that is not replayed pays for.
_LEAST_SHARE_OF_A_TRIAL = 0.1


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

    def spend(self, placements: Sequence[Placement], budget: float) -> Iterator[Choice]:
        """The worthiest trials in turn, until the budget is spent or nothing new is left."""
        left = [each for each in placements if each.should_fire and each not in self.chosen]
        by_trial = defaultdict(list)
        for each in left:
            by_trial[each.sizes].append(each)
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
            choice = self._with_later_faults(first, by_trial[first.sizes], worth)
            budget -= cost_of(choice)
            yield choice

    def _with_later_faults(self, first: Placement, others: list[Placement], worth: float) -> Choice:
        """After a fault that looks harmless, the rest of the trial is paid for anyway, and can meet more."""
        choice = [first]
        self.add(first)
        room = (
            min(_MOST_FAULTS_IN_A_TRIAL, first.spare_calls // _CALLS_TO_RECOVER) if first.clean_passed else 1
        )
        while len(choice) < room and _looks_harmless(choice[-1]):
            # A retry would shift the count of a tool's calls, so each tool meets one fault.
            tools = {each.rule.call.tool for each in choice}
            gains = {
                each: self.gain(each) - worth * each.added_cost
                for each in others
                if each.step > choice[-1].step
                and each.rule.call.tool not in tools
                and each not in self.chosen
            }
            if not gains or gains[best := max(gains, key=gains.__getitem__)] <= 0:
                break
            choice.append(best)
            self.add(best)
        return tuple(choice)


def _looks_harmless(placement: Placement) -> bool:
    """Whether reading again puts the agent back where it was."""
    return placement.stakes is Stakes.NOTHING and not placement.kind.permanent


def _keys(placement: Placement) -> tuple[object, object]:
    """The fault itself; and all the faults that an agent is likely to handle in the same way."""
    kind, tool = placement.kind, placement.rule.call.tool
    if kind.times_out and tool.writes:
        family = "timeout after acting" if not kind.blocks else "error"
    elif kind.blocks and not kind.hides_result:
        family = "error"
    else:
        family = kind.name
    where = (tool, placement.situation.follows_write)
    return (*where, "fault", placement.rule.name), (*where, "family", family)


def _risk(placement: Placement) -> float:
    kind, situation = placement.kind, placement.situation
    if placement.stakes is Stakes.NOTHING:
        risk = 0.5 if situation.follows_write else 1.0
    else:
        risk = 2 if kind.times_out or kind.repeats or kind.loses_effect else 1
        risk *= 2 if placement.stakes is Stakes.MONEY else 1
    # The agent is shown the true answer, only later or with an older stamp.
    if kind.delay(placement.rule.fault) or (kind.outdated and not situation.follows_change):
        risk *= 0.2
    # Where the agent fails without a fault, one can add little.
    return risk if placement.clean_passed else risk * 0.2
