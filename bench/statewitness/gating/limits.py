"""The third stage: experience and cost, as observed in the trials without swept faults."""

from math import ceil
from statistics import mean

from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import number, several
from statewitness.gating.file import Limit
from statewitness.gating.result import GateVerdict, RuleResult

_HINTS = {"cost": " Give the model's prices.", "tokens": " The agent must report its usage."}


def _reading(trial: TrialSummary, measure: str) -> float | None:
    if measure == "latency":
        return trial.seconds
    if measure in ("tokens", "cost"):
        usage = trial.usage
        return None if usage is None else usage.tokens if measure == "tokens" else usage.cost
    value = trial.measures.get(measure)
    return None if isinstance(value, str) else value


def _statistic(values: list[float], at: str) -> float:
    if at == "mean":
        return mean(values)
    rank = 100 if at == "max" else int(at[1:])
    return sorted(values)[ceil(len(values) * rank / 100) - 1]


def limit(rule: Limit, sample: Sample) -> RuleResult:
    part = rule.of(sample)
    readings = {trial.slot: _reading(trial, rule.measure) for trial in part.scored}
    known = {slot: value for slot, value in readings.items() if value is not None}
    if not known or len(known) < len(readings):
        unknown = [slot for slot in readings if slot not in known]
        reason = f"It is unknown in {several(len(unknown), 'trial')}.{_HINTS.get(rule.measure, '')}"
        reason = reason if unknown else "No trial was graded."
        return RuleResult("experience", rule.name, "inconclusive", reason, limit=rule.max, trials=unknown)

    values = list(known.values())
    value = _statistic(values, rule.at)
    verdict: GateVerdict = "pass" if value <= rule.max else "fail"
    reason = f"{number(value)}, over {several(len(values), 'trial')}, against a limit of {rule.max:g}."
    # A trial that was cut short looks cheap, and the costliest are the likeliest to be cut short.
    ungraded = [trial for group in part.groups.values() for trial in group if not (trial and trial.graded)]
    highest = max([*values, *(_reading(trial, rule.measure) or 0 for trial in ungraded if trial)])
    if verdict == "pass" and _statistic(values + [highest] * len(ungraded), rule.at) > rule.max:
        verdict = "inconclusive"
        reason += f" The {len(ungraded):,} that errored or were not run could take it over."
    over = [slot for slot, each in known.items() if each > rule.max]
    return RuleResult("experience", rule.name, verdict, reason, value, rule.max, trials=over)
