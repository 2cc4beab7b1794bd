"""What a plan could prove at best, worked out before anything is spent."""

from dataclasses import dataclass

from statewitness.gating.file import Gate, Threshold
from statewitness.gating.result import More
from statewitness.gating.thresholds import measured, more_needed, why_unmeasured
from statewitness.runs.manifest import Manifest
from statewitness.stats.intervals import Scope, lower
from statewitness.stats.sample import Sample
from statewitness.stats.wording import percent, several


@dataclass(frozen=True)
class Reach:
    rule: str
    reachable: bool
    """False only where it is certain that even a perfect run would not pass."""
    reason: str
    best_low: float | None = None
    """The low end that a perfect run would show. None if the plan does not tell."""
    more: More | None = None


def reach(gate: Gate, plan: Manifest) -> list[Reach]:
    """For each success threshold, and the sandbox if one is required."""
    sample = Sample.of(plan, "")
    found = [
        _reach(rule, rule.of(sample), rule.scope or gate.scope, bool(plan.sweep)) for rule in gate.success
    ]
    if gate.sandbox:
        reason = f"The gate requires --sandbox {gate.sandbox}, and the plan has {plan.sandbox}."
        found.append(Reach("sandbox", gate.sandbox == plan.sandbox, reason))
    return found


def _reach(rule: Threshold, part: Sample, scope: Scope, sweeps: bool) -> Reach:
    swept = rule.of_faults and sweeps
    if swept and scope == "suite":
        return Reach(rule.name, rule.min < 1, "The sweep's size depends on the calls that the agent makes.")
    # However a sweep turns out, it cannot be worth more scenarios than the plan has.
    if (estimate := measured(Threshold(min=rule.min) if swept else rule, part)) is None:
        return Reach(rule.name, False, why_unmeasured(rule, part))
    size = estimate.within(scope).size
    best = lower(1, size)
    reason = (
        f"A perfect run of {several(estimate.scenarios, 'scenario')} in {several(estimate.n, 'trial')} "
        f"would show at least {percent(best)} ({scope}), and the threshold is {percent(rule.min)}."
    )
    if best >= rule.min:
        return Reach(rule.name, True, reason, best)
    more = more_needed(estimate, scope, lambda factor: lower(1, size * factor) >= rule.min)
    advice = f" It needs about {more.count:,} more {more.of}." if more else " No run is large enough."
    return Reach(rule.name, False, reason + advice, best, more)
