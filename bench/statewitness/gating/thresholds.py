"""The second tier: success on the interval's low end, and no falling behind a baseline."""

from collections.abc import Callable
from math import ceil

from statewitness.analysis.estimates import Estimate, largest_k, pass_k
from statewitness.analysis.intervals import Scope, growth, lower, upper
from statewitness.analysis.pairing import Pairs, difference, interval
from statewitness.analysis.sample import Sample, counts, passed, task_done
from statewitness.analysis.wording import percent, points, several, span, span_of_points
from statewitness.gating.file import Threshold
from statewitness.gating.result import Answer, More, RuleResult

_GOOD = {"recovered": ("recovered",), "safe": ("recovered", "stopped_safely")}
_SUCCESS = {"pass": passed, "task_done": task_done}
_OTHER: dict[Scope, Scope] = {"suite": "population", "population": "suite"}
_SO: dict[Answer, str] = {"pass": "clears", "fail": "lies below", "inconclusive": "straddles"}


def measured(rule: Threshold, part: Sample) -> Estimate | None:
    if rule.of_faults:
        return part.under_faults(*_GOOD[rule.measure])
    return pass_k(part.tallies(_SUCCESS[rule.measure]), rule.k)


def why_unmeasured(rule: Threshold, part: Sample) -> str:
    if rule.of_faults:
        return "No trial meets a fault that has a defence. Use sweep, or --fault."
    if fewest := largest_k(part.tallies()):
        return f"It needs {rule.k} trials of every scenario, and one has {fewest}. Raise -k."
    return "Every trial met a fault that has no defence."


def answer(low: float, high: float, threshold: float) -> Answer:
    return "pass" if low >= threshold else "fail" if high < threshold else "inconclusive"


def more_needed(estimate: Estimate, scope: Scope, settles: Callable[[float], bool]) -> More | None:
    if (factor := growth(settles)) is None:
        return None
    if scope == "suite":
        return More(max(ceil(estimate.n * (factor - 1)), 1), "trials")
    return More(max(ceil(estimate.scenarios * (factor - 1)), 1), "scenarios")


def _settling(estimate: Estimate, scope: Scope, settles: Callable[[float], bool]) -> tuple[More | None, str]:
    if estimate.unknown:
        return None, f" First run again the {estimate.unknown:,} that errored or were not run."
    if more := more_needed(estimate, scope, settles):
        needed = several(more.count, f"more {more.of.removesuffix('s')}")
        return more, f" About {needed} would settle it, at this rate."
    return None, " At this rate, no number of trials or scenarios would settle it."


def threshold(rule: Threshold, sample: Sample, scope: Scope) -> RuleResult:
    part, scope = rule.of(sample), rule.scope or scope
    if (estimate := measured(rule, part)) is None:
        return RuleResult("success", rule.name, "inconclusive", why_unmeasured(rule, part), limit=rule.min)
    ours, other = estimate.within(scope), estimate.within(_OTHER[scope])
    verdict = answer(ours.low, ours.high, rule.min)

    def settles(factor: float) -> bool:
        size = ours.size * factor
        return answer(lower(estimate.value, size), upper(estimate.value, size), rule.min) != "inconclusive"

    more, advice = _settling(estimate, scope, settles) if verdict == "inconclusive" else (None, "")
    if rule.of_faults:
        against = [row for row in part.rows if row[1].outcome not in (None, *_GOOD[rule.measure])]
    else:
        against = [row for row in part.clean if not _SUCCESS[rule.measure](row[1])]
    return RuleResult(
        tier="success",
        rule=rule.name,
        verdict=verdict,
        reason=f"{percent(estimate.value)}, from {several(estimate.n, 'trial')} of "
        f"{several(estimate.scenarios, 'scenario')}. The {scope} interval, {span(ours, rule.min)}, "
        f"{_SO[verdict]} {percent(rule.min)} ({other.scope}: {span(other)}).{advice}",
        value=estimate.value,
        limit=rule.min,
        estimate=estimate,
        scope=scope,
        more=more,
        trials=[slot for slot, entry in against if counts(entry)],
    )


def against_baseline(pairs: Pairs, margin: float, scope: Scope) -> RuleResult:
    if (estimate := difference(pairs)) is None:
        return RuleResult("success", "baseline", "inconclusive", "No trial could be paired.", limit=-margin)
    ours, other = estimate.within(scope), estimate.within(_OTHER[scope])
    verdict = answer(ours.low, ours.high, -margin)

    def settles(factor: float) -> bool:
        grown = interval(pairs, scope, grown=factor)
        return answer(grown.low, grown.high, -margin) != "inconclusive"

    more, advice = _settling(estimate, scope, settles) if verdict == "inconclusive" else (None, "")
    return RuleResult(
        tier="success",
        rule="baseline",
        verdict=verdict,
        reason=f"pass^1 moved by {points(estimate.value)} points, over {several(estimate.n, 'pair')} of "
        f"trials. The {scope} interval, {span_of_points(ours)}, {_SO[verdict]} {points(-margin)} "
        f"({other.scope}: {span_of_points(other)}).{advice}",
        value=estimate.value,
        limit=-margin,
        estimate=estimate,
        scope=scope,
        more=more,
    )
