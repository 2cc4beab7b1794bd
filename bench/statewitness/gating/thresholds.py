"""The second stage: success on the interval's low end, and no falling behind a baseline."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil

from statewitness.analysis.estimates import Estimate, largest_k, pass_k
from statewitness.analysis.intervals import Scope, growth_needed, lower, upper
from statewitness.analysis.pairing import Pairs, difference, interval
from statewitness.analysis.resilience import GOOD_OUTCOMES
from statewitness.analysis.sample import Sample
from statewitness.analysis.wording import percent, points, several, span, span_of_points
from statewitness.gating.file import Threshold
from statewitness.gating.result import GateVerdict, MoreNeeded, RuleResult

_OTHER_SCOPE: dict[Scope, Scope] = {"suite": "population", "population": "suite"}
_MORE_FAULTS = "Raise --sample, or sweep exhaustively, with the same --out."
_VERBS: dict[GateVerdict, str] = {"pass": "clears", "fail": "lies below", "inconclusive": "straddles"}


def measured(rule: Threshold, part: Sample) -> Estimate | None:
    if rule.measure == "pass" or rule.measure == "task_done":
        return pass_k(part.score.tallies(rule.measure), rule.k)
    return rate.estimate() if (rate := part.score.faults.rate(rule.measure)) else None


def why_unmeasured(rule: Threshold, part: Sample) -> tuple[str, str]:
    """And what would get it measured, if anything."""
    if rule.of_faults and part.cover and part.swept:
        return "The covering sweep's random sample has no trial of it that counts.", _MORE_FAULTS
    if rule.of_faults:
        return "No trial meets a fault that has a defence.", "Use sweep, or --fault."
    if fewest := largest_k(part.score.tallies()):
        return f"It needs {rule.k} trials of every scenario, and one has {fewest}.", "Raise -k."
    return "Every trial met a fault that has no defence.", ""


def answer(low: float, high: float, threshold: float) -> GateVerdict:
    return "pass" if low >= threshold else "fail" if high < threshold else "inconclusive"


def more_needed(estimate: Estimate, scope: Scope, settles: Callable[[float], bool]) -> MoreNeeded | None:
    if (factor := growth_needed(settles)) is None:
        return None
    if scope == "suite":
        return MoreNeeded(max(ceil(estimate.n * (factor - 1)), 1), "trials")
    return MoreNeeded(max(ceil(estimate.scenarios * (factor - 1)), 1), "scenarios")


def threshold(rule: Threshold, sample: Sample, scope: Scope) -> RuleResult:
    part, scope = rule.of(sample), rule.scope or scope
    if (estimate := measured(rule, part)) is None:
        why, advice = why_unmeasured(rule, part)
        return RuleResult("success", rule.name, "inconclusive", why, limit=rule.min).advising(advice)
    ours, other = estimate.within(scope), estimate.within(_OTHER_SCOPE[scope])
    verdict = answer(ours.low, ours.high, rule.min)

    def settles(factor: float) -> bool:
        size = ours.size * factor
        return answer(lower(estimate.value, size), upper(estimate.value, size), rule.min) != "inconclusive"

    if rule.of_faults:
        against = [each for each in part.trials if each.outcome not in (None, *GOOD_OUTCOMES[rule.measure])]
    elif rule.measure == "pass":
        against = [each for each in part.clean if not each.passed]
    else:
        against = [each for each in part.clean if not (each.graded and each.task_done)]
    is_sampled = rule.of_faults and part.cover
    noun = "randomly drawn trial" if is_sampled else "trial"
    reason = (
        f"{percent(estimate.value)}, from {several(estimate.n, noun)} of "
        f"{several(estimate.scenarios, 'scenario')}. The {scope} interval, {span(ours, rule.min)}, "
        f"{_VERBS[verdict]} {percent(rule.min)} ({other.scope}: {span(other)})."
    )
    result = RuleResult("success", rule.name, verdict, reason, estimate.value, rule.min, estimate, scope)
    slots = [trial.slot for trial in against if not trial.excused]
    result = _with_advice(result, settles)
    if is_sampled and verdict == "inconclusive" and not estimate.unknown:
        result = result.advising(_MORE_FAULTS)
    if not rule.of_faults and part.score.conversations < min(estimate.n, sum(t.graded for t in part.clean)):
        result = replace(result, conversations=part.score.conversations)
    return replace(result, trials=slots)


def with_exceptions(strict: RuleResult, lenient: RuleResult) -> RuleResult:
    """The figures of `strict`, with the verdict of the same rule once some failures are set aside."""
    if lenient.reason == strict.reason:
        return strict
    written = points if strict.rule == "baseline" else percent
    graded = "" if strict.value is None else f"{written(strict.value)} as graded. "
    reason = f"{graded}With accepted and overruled failures taken as passes: {lenient.reason}"
    decided = replace(lenient, reason=reason, with_exceptions=lenient.verdict != strict.verdict)
    return replace(decided, value=strict.value, estimate=strict.estimate)


def against_baseline(pairs: Pairs, margin: float, scope: Scope) -> RuleResult:
    if (estimate := difference(pairs)) is None:
        return RuleResult("success", "baseline", "inconclusive", "No trial could be paired.", limit=-margin)
    ours, other = estimate.within(scope), estimate.within(_OTHER_SCOPE[scope])
    verdict = answer(ours.low, ours.high, -margin)

    def settles(factor: float) -> bool:
        grown = interval(pairs, scope, growth=factor)
        return answer(grown.low, grown.high, -margin) != "inconclusive"

    reason = (
        f"pass^1 moved by {points(estimate.value)} points, over {several(estimate.n, 'pair')} of "
        f"trials. The {scope} interval, {span_of_points(ours, -margin)}, {_VERBS[verdict]} "
        f"{points(-margin, -margin)} ({other.scope}: {span_of_points(other)})."
    )
    result = RuleResult("success", "baseline", verdict, reason, estimate.value, -margin, estimate, scope)
    return _with_advice(result, settles)


def _with_advice(result: RuleResult, settles: Callable[[float], bool]) -> RuleResult:
    """Add to an inconclusive result what would decide it."""
    if result.verdict != "inconclusive" or not result.estimate or not result.scope:
        return result
    more, advice = None, "At this rate, no number of trials or scenarios would settle it."
    if result.estimate.unknown:
        advice = f"First get a verdict on the {result.estimate.unknown:,} that errored or were not run."
    elif more := more_needed(result.estimate, result.scope, settles):
        advice = f"About {several(more.count, 'more ' + more.of[:-1])} would settle it, at this rate."
    return replace(result.advising(advice), more=more)
