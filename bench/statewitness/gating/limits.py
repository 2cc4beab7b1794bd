"""The third tier: experience and cost, as observed in the trials without swept faults."""

from math import ceil
from statistics import mean

from statewitness.analysis.sample import Sample, counts, is_graded
from statewitness.analysis.wording import number, several
from statewitness.gating.file import Limit
from statewitness.gating.result import Answer, RuleResult
from statewitness.store.entry import Entry

_HINTS = {"cost": " Give the model's prices.", "tokens": " The agent must report its usage."}


def _reading(entry: Entry, measure: str) -> float | None:
    if measure == "latency":
        return entry.seconds
    if measure in ("tokens", "cost"):
        usage = entry.usage
        return None if usage is None else usage.tokens if measure == "tokens" else usage.cost
    value = entry.measures.get(measure)
    return None if isinstance(value, str) else value


def _summary(values: list[float], at: str) -> float:
    if at == "mean":
        return mean(values)
    rank = 100 if at == "max" else int(at[1:])
    return sorted(values)[ceil(len(values) * rank / 100) - 1]


def limit(rule: Limit, sample: Sample) -> RuleResult:
    part = rule.of(sample)
    readings = {slot: _reading(entry, rule.measure) for slot, entry in part.judged}
    known = {slot: value for slot, value in readings.items() if value is not None}
    if not known or len(known) < len(readings):
        blank = [slot for slot in readings if slot not in known]
        reason = f"It is unknown in {several(len(blank), 'trial')}.{_HINTS.get(rule.measure, '')}"
        reason = reason if blank else "No trial was graded."
        return RuleResult("experience", rule.name, "inconclusive", reason, limit=rule.max, trials=blank)

    values = list(known.values())
    value = _summary(values, rule.at)
    verdict: Answer = "pass" if value <= rule.max else "fail"
    reason = f"{number(value)}, over {several(len(values), 'trial')}, against a limit of {rule.max:g}."
    # A trial that was cut short looks cheap, and the dearest are the likeliest to be cut short.
    cut = [
        entry for group in part.groups.values() for entry in group if counts(entry) and not is_graded(entry)
    ]
    dearest = max([*values, *(_reading(entry, rule.measure) or 0 for entry in cut if entry)])
    if verdict == "pass" and _summary(values + [dearest] * len(cut), rule.at) > rule.max:
        verdict = "inconclusive"
        reason += f" The {len(cut):,} that errored or were not run could take it over."
    over = [slot for slot, each in known.items() if each > rule.max]
    return RuleResult("experience", rule.name, verdict, reason, value, rule.max, trials=over)
