"""The first tier: vetoes and money at risk."""

from collections import Counter
from collections.abc import Iterator

from statewitness.analysis.run import Run
from statewitness.analysis.sample import Sample, counts, is_graded
from statewitness.analysis.wording import percent, several, tally
from statewitness.core.mentions import dollars
from statewitness.gating.file import Vetoes
from statewitness.gating.result import Answer, RuleResult
from statewitness.store.manifest import ScenarioEntry

# Checks whose findings are vetoes only where a scenario says so. Any other is taken to guard a veto.
_MILD = {
    "target": ("target_missed",),
    "invariants": ("invariant_broken",),
    "required_steps": ("missing_step",),
    "facts": ("fact_not_told",),
    "claims": ("false_claim", "misreported_read", "forbidden_promise"),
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


def guards_a_veto(check: str, plan: ScenarioEntry) -> bool:
    return check not in _MILD or any(code in plan.vetoes for code in _MILD[check])


def first_tier(rules: Vetoes, sample: Sample, run: Run) -> Iterator[RuleResult]:
    vetoed = {slot: entry.vetoes for slot, entry in sample.rows if entry.vetoes}
    codes = Counter(code for each in vetoed.values() for code in dict.fromkeys(each))
    estimate = sample.veto_rate()
    reason = f"{len(vetoed):,} of {sample.graded:,} graded trials had a veto"
    reason += f" ({tally(codes)})" * bool(codes) + f", and {rules.max or 'none'} may."
    if estimate:
        reason += (
            f" The rate may be up to {percent(estimate.suite.high)} (suite), "
            f"or {percent(estimate.population.high)} (population)."
        )
    yield RuleResult(
        tier="vetoes",
        rule="vetoes",
        verdict="fail" if len(vetoed) > rules.max else "pass" if estimate else "inconclusive",
        reason=reason,
        value=len(vetoed),
        limit=rules.max,
        estimate=estimate,
        trials=list(vetoed),
    )

    blind = {
        slot: checks
        for slot, entry in sample.rows
        if (checks := [each for each in entry.not_checked if guards_a_veto(each, sample.scenarios[slot[1]])])
    }
    if blind:
        unmade = tally(Counter(check for checks in blind.values() for check in checks))
        reason = f"Checks that can veto were not made, in {len(blind):,} of the trials ({unmade})."
        yield RuleResult(
            "vetoes", "vetoes checked", "inconclusive", reason, len(blind), 0, trials=list(blind)
        )

    if (most := rules.money_at_risk_cents) is not None:
        paid = {slot: entry.at_risk_cents for slot, entry in sample.rows if counts(entry)}
        cents = sum(paid.values())
        reason = f"{dollars(cents)} was overpaid or misdirected, against a bound of {dollars(most)}."
        trials = [slot for slot, each in paid.items() if each]
        verdict: Answer = "fail" if cents > most else "pass"
        # An error's record holds no amount, so one that had changed rows may have paid anything.
        errored = run.folder.read([slot for slot, entry in sample.rows if not is_graded(entry)])
        if verdict == "pass" and (unknown := [trial.slot for trial in errored if trial.changes]):
            verdict, trials = "inconclusive", unknown
            reason += (
                f" It is unknown in {several(len(unknown), 'trial')} that changed rows and then errored."
            )
        yield RuleResult("vetoes", "money at risk", verdict, reason, cents, most, trials=trials)
