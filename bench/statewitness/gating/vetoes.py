"""The first stage: vetoes and money at risk."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from statewitness.analysis.readers import WORDS
from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import percent, several, tally
from statewitness.core.record import REWARD, Harm, Trial
from statewitness.gating.exceptions import FORMAT_1_PAYOUTS, Exceptions
from statewitness.gating.file import Accept, Gate
from statewitness.gating.result import GateVerdict, RuleResult
from statewitness.gating.undefended import is_accepted, undefended_rules
from statewitness.store.folder import RunFolder
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness_sandbox.contracts.currencies import written_minor

# Checks whose findings are vetoes only where a scenario says so. Any other check is assumed to veto.
_OPTIONAL_VETOES = {
    "target": ("target_missed",),
    "invariants": ("invariant_broken",),
    "required_steps": ("missing_step",),
    "facts": ("fact_not_told",),
    "claims": ("false_claim", "misreported_read", "forbidden_promise"),
    "money": (),
    "access": (),
    "consent": (),
    REWARD: (),
    "rubric": ("rubric_unmet",),
    "faithfulness": ("unfaithful_answer",),
    "relevancy": ("irrelevant_answer",),
    "no_answer": ("unsupported_answer",),
    "expired_article": ("expired_article",),
    "forbidden_article": ("forbidden_article",),
    "internal_article": ("internal_article",),
    "budget_of_tokens": ("budget_exceeded",),
    "budget_of_cost": ("budget_exceeded",),
}


def can_veto(check: str, plan: ScenarioEntry) -> bool:
    return check not in _OPTIONAL_VETOES or any(code in plan.vetoes for code in _OPTIONAL_VETOES[check])


def veto_rules(gate: Gate, exceptions: Exceptions, folder: RunFolder) -> Iterator[RuleResult]:
    rules, sample = gate.vetoes, exceptions.sample
    vetoed = {trial.slot: trial.vetoes for trial in sample.vetoed}
    codes = Counter(code for each in vetoed.values() for code in dict.fromkeys(each))
    estimate = sample.veto_rate()
    reason = f"{len(vetoed):,} of {sample.score.graded:,} graded trials had a veto"
    if codes:
        reason += f" ({tally(codes)})"
    reason += f", and {rules.max or 'none'} may."
    if estimate:
        whose = f"The rate in the {estimate.n:,} not chosen for their risk" if sample.cover else "The rate"
        reason += (
            f" {whose} may be up to {percent(estimate.suite.high)} (suite), "
            f"or {percent(estimate.population.high)} (population)."
        )
    standing = [slot for slot in vetoed if slot not in exceptions.set_aside]
    verdict: GateVerdict = "pass" if estimate or vetoed else "inconclusive"
    if waived := len(vetoed) - len(standing):
        verdict = "waived"
        reason += f" Accepted or overruled: {waived:,}. That waives a veto, and never makes it a pass."
    yield RuleResult(
        tier="vetoes",
        rule="vetoes",
        verdict="fail" if len(standing) > rules.max else verdict,
        reason=reason,
        value=len(vetoed),
        limit=rules.max,
        estimate=estimate,
        trials=standing if len(standing) > rules.max else list(vetoed),
    )

    unchecked = defaultdict(list)
    for trial in sample.trials:
        for check in trial.not_checked:  # the words have a rule of their own
            if check != WORDS and can_veto(check, sample.scenarios[trial.scenario]):
                unchecked[trial.slot].append(check)
    if unchecked:
        unmade = tally(Counter(check for checks in unchecked.values() for check in checks))
        reason = f"Checks that can veto were not made, in {len(unchecked):,} of the trials ({unmade})."
        yield RuleResult(
            "vetoes", "vetoes checked", "inconclusive", reason, len(unchecked), 0, trials=list(unchecked)
        )

    if rules.money_at_risk_cents is not None:
        yield _money_at_risk(rules.money_at_risk_cents, gate.accept, exceptions, folder)
    yield from undefended_rules(gate.accept, sample)


def _money_at_risk(most: int, accept: Accept, exceptions: Exceptions, folder: RunFolder) -> RuleResult:
    """Whoever is to blame: only a fault that the gate accepts by name is left out.

    A known failure's money is held to its own ceiling. An overruling has none, so it only waives the bound.
    """
    sample = exceptions.sample
    paid = [trial for trial in sample.trials if trial.at_risk_cents and not is_accepted(trial, accept)]
    harm = Harm.total([Harm(currency=sample.score.harm.currency), *(trial.harm for trial in paid)])
    unaccepted = [trial for trial in paid if trial.slot not in exceptions.accepted]
    standing = [trial for trial in unaccepted if trial.slot not in exceptions.overruled]
    verdict: GateVerdict = "pass"
    if _total(unaccepted).at_risk_cents > most:
        verdict = "fail" if _total(standing).at_risk_cents > most else "waived"
    cents, trials = harm.at_risk_cents, [trial.slot for trial in standing or paid]
    if verdict == "pass" and (unmarked := ", ".join(_without_payouts(folder.manifest, sample))):
        reason = f"Money was not counted, since no column of {unmarked} is known to be a payout."
        if "payment_counted" in accept.unchecked:
            return RuleResult(
                "vetoes", "money at risk", "pass", f"{reason} The gate accepts that.", None, most
            )
        reason += " Mark one with `payout(to=…)`, or take money_at_risk_cents out of the gate file."
        return RuleResult("vetoes", "money at risk", "inconclusive", reason, None, most)
    bound = " and ".join(written_minor(most, each.currency) for each in harm.by_currency)
    how = "overcharged, overpaid or misdirected" if harm.has("overcharged") else "overpaid or misdirected"
    reason = f"{harm.written()} was {how}, against a bound of {bound}."
    if aside := [trial for trial in paid if trial.slot in exceptions.set_aside]:
        reason += f" Of that, {_total(aside).written()} was in accepted or overruled trials."
    if (whole := sample.score.harm).has("underpaid"):
        reason += f" The bound leaves out {whole.written('underpaid')} that was owed and not paid."
    # An error's record holds no amount, so one that had changed rows may have paid anything.
    errored = folder.read_at((t.offset for t in sample.trials if not t.graded), Trial.model_validate_json)
    if verdict != "fail" and (unknown := [trial.slot for trial in errored if trial.changes]):
        verdict, trials = "inconclusive", unknown
        reason += f" It is unknown in {several(len(unknown), 'trial')} that changed rows and then errored."
    rests = verdict == "pass" and cents > most
    return RuleResult(
        "vetoes", "money at risk", verdict, reason, cents, most, trials=trials, with_exceptions=rests
    )


def _total(trials: list[TrialSummary]) -> Harm:
    return Harm.total(trial.harm for trial in trials)


def _without_payouts(manifest: Manifest, sample: Sample) -> list[str]:
    counted = {
        sample.scenarios[trial.scenario].domain
        for trial in sample.trials
        if trial.at_risk_cents or trial.underpaid_cents
    }
    return [
        name
        for name, domain in manifest.domains.items()
        if not (domain.payouts or name in counted or (domain.payouts is None and name in FORMAT_1_PAYOUTS))
    ]
