"""Trials that went wrong under a fault against which the tool offers no defence."""

from collections import Counter
from collections.abc import Iterator

from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.gating.file import Accept
from statewitness.gating.result import GateVerdict, RuleResult
from statewitness_sandbox.faults.effect.partial import NO_READ_OF_EFFECTS


def _lacking(trial: TrialSummary) -> dict[str, str]:
    """Each undefended fault that fired, by the name that a gate file gives it, with what the tool lacks."""
    return {f"{each.tool}={each.kind}": each.lacking for each in trial.faults if each.fired and each.lacking}


def is_accepted(trial: TrialSummary, accept: Accept) -> bool:
    return trial.outcome == "no_defence" and _lacking(trial).keys() <= set(accept.no_defence)


def undefended_rules(accept: Accept, sample: Sample) -> Iterator[RuleResult]:
    """Fails if money was lost. Other damage is not measured, so it leaves the rule inconclusive."""
    if not (trials := [trial for trial in sample.trials if trial.outcome == "no_defence"]):
        return
    if not (open_trials := [trial for trial in trials if not is_accepted(trial, accept)]):
        names = ", ".join(sorted({name for trial in trials for name in _lacking(trial)}))
        yield RuleResult(
            "vetoes", "no defence", "pass", f"The gate accepts {names}: {several(len(trials), 'trial')}."
        )
        return
    counts = Counter(
        each for trial in open_trials for each in _lacking(trial).items() if each[0] not in accept.no_defence
    )
    faults = "; ".join(f"{name} in {count:,}, for want of {lacks}" for (name, lacks), count in counts.items())
    losses = sum(bool(trial.at_risk_cents or trial.underpaid_cents) for trial in open_trials)
    money = f", and money was lost in {losses:,}" if losses else ""
    needs_remedy = any(lacks == NO_READ_OF_EFFECTS for _, lacks in counts)
    remedy = (
        " A read of the effects counts only if the Domain declares it under `remedies`."
        if needs_remedy
        else ""
    )
    reason = (
        f"{several(len(open_trials), 'trial')} went wrong under a fault that has no defence{money}: "
        f"{faults}.{remedy} Give the tool that, or name the fault under accept.no_defence in the gate file."
    )
    verdict: GateVerdict = "fail" if losses else "inconclusive"
    slots = [trial.slot for trial in open_trials]
    yield RuleResult("vetoes", "no defence", verdict, reason, len(open_trials), 0, trials=slots)
