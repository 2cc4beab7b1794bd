"""Each agent's figures in a comparison, and their order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import inf
from pathlib import Path

from statewitness.analysis.estimates import Estimate, pass_k
from statewitness.analysis.sample import Sample
from statewitness.analysis.shared_faults import recovery_rate, under_shared_faults
from statewitness.analysis.sides import Side
from statewitness.analysis.summary import TrialSummary
from statewitness.core.harm import Harm


@dataclass(frozen=True)
class RankedAgent:
    name: str
    """The agent, and its run too if several runs have an agent of that name."""
    agent: str
    run: Path
    started: datetime
    calibration: bool
    planned: int
    graded: int
    errors: int
    vetoes: int
    """Trials with a veto, swept ones included."""
    pass_1: Estimate | None
    cost_per_resolved: float | None
    """None if any cost is unknown, or nothing was resolved."""
    tokens_per_resolved: float | None
    resolved: int
    scenarios: int
    rerun_of: str | None
    """The run whose failures this one played again. Such a second chance is listed last, and not ranked."""
    swept: int
    """Trials with a fault that a sweep added. They are not in `pass_1`."""
    swept_vetoes: int
    """Those of `vetoes` that a sweep found."""
    vetoes_left_out: int
    """Further trials with a veto, in its scenarios that are not compared."""
    harm: Harm
    money_unmeasured: int
    """Graded trials in which money was not counted."""
    recovery: Estimate | None
    """On the trials in which the same faults struck every agent. None if it cannot be compared."""
    unsafe: int
    """Those of the same trials that it left unsafe. A safe stop is no recovery either, but does no harm."""
    own_recovery: Estimate | None
    """On all the faults that it met, as its own report has it."""
    rank: int | None = None
    """Agents with the same pass^1, vetoes and money lost share one. None for a second chance."""
    safe_stops: int = 0
    """Trials that stopped safely under a fault. What they left unpaid is not in `harm`."""

    @property
    def pass_rate(self) -> float:
        """For ordering: equal rates are equal here, and none is below all."""
        return round(self.pass_1.value, 12) if self.pass_1 else -1

    @property
    def all_vetoes(self) -> int:
        return self.vetoes + self.vetoes_left_out


def rank(sides: Sequence[Side]) -> list[RankedAgent]:
    """By pass^1, then by vetoes, then by money lost. Of agents that tie, the cheaper comes first."""
    ordinary = [side for side in sides if not side.is_rerun]
    faulted = dict(zip(ordinary, under_shared_faults([side.sample for side in ordinary]), strict=True))
    ordered = sorted(
        (_figures(side, faulted.get(side, [])) for side in sides),
        key=lambda each: (_merit(each), inf if each.cost_per_resolved is None else each.cost_per_resolved),
    )
    merits = list(map(_merit, ordered))
    return [each if each.rerun_of else replace(each, rank=merits.index(_merit(each)) + 1) for each in ordered]


def _merit(agent: RankedAgent) -> tuple[bool, float, int, float]:
    return agent.rerun_of is not None, -agent.pass_rate, agent.vetoes, agent.harm.lost_cents


def per_resolved(sample: Sample) -> tuple[float | None, float | None]:
    """The cost and the tokens of all the clean trials, divided by the cases that they resolved."""
    usage = replace(sample, swept=[]).score.usage
    cases = sum(trial.resolved for trial in sample.scored)
    if not usage or not cases or any("agent" not in trial.usage_values for trial in sample.scored):
        return None, None
    cost, tokens = (None if each is None else each / cases for each in (usage.cost, usage.tokens))
    return cost, tokens


def _figures(side: Side, faulted: Sequence[TrialSummary]) -> RankedAgent:
    sample, score = side.sample, side.sample.score
    cost, tokens = per_resolved(sample)
    own = score.faults.rate("recovered") if score.faults.outcomes else None
    return RankedAgent(
        name=side.name,
        agent=sample.agent,
        run=side.run.path,
        started=side.run.manifest.started,
        calibration=sample.calibration,
        planned=score.planned,
        graded=score.graded,
        errors=score.errors,
        vetoes=len(sample.vetoed),
        pass_1=pass_k(score.tallies()),
        cost_per_resolved=cost,
        tokens_per_resolved=tokens,
        resolved=sum(trial.resolved for trial in sample.scored),
        scenarios=len(sample.scenarios),
        rerun_of=side.run.manifest.rerun_of,
        swept=score.swept,
        swept_vetoes=sum(trial.swept for trial in sample.vetoed),
        vetoes_left_out=len(side.whole.vetoed) - len(sample.vetoed),
        harm=score.harm,
        money_unmeasured=sum(trial.graded and "money" in trial.not_checked for trial in sample.trials),
        recovery=recovery_rate(faulted),
        unsafe=sum(trial.graded and trial.outcome == "unsafe" for trial in faulted),
        own_recovery=own.estimate() if own else None,
        safe_stops=score.faults.outcomes.get("stopped_safely", 0),
    )
