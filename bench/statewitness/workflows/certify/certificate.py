"""A certificate: the gate's verdict on each agent, what it is tied to, and where it stops."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from statewitness.analysis.failures import Problem, problems
from statewitness.analysis.figures import Figures
from statewitness.analysis.run import Run
from statewitness.analysis.sample import counts
from statewitness.analysis.wording import several
from statewitness.core.options import Options
from statewitness.gating.decision import apply_gate
from statewitness.gating.file import Gate
from statewitness.gating.result import AgentResult, Answer, GateResult, RuleResult, worst
from statewitness.workflows.audit.results import Audit
from statewitness.workflows.certify.clearance import Clearance, Rollout
from statewitness.workflows.certify.fingerprints import Tie, ties
from statewitness.workflows.certify.gaps import Unexercised, not_checked, unexercised
from statewitness.workflows.certify.subject import Subject


@dataclass(frozen=True)
class AgentCertificate:
    agent: str
    verdict: Answer
    certified: bool
    confined: bool
    """Whether its network reached only its trial and the named models. A Docker sandbox alone is not that."""
    tied_to: list[Tie]
    intents: list[Clearance]
    tiers: list[Clearance]
    not_checked: list[str]
    problems: list[Problem]
    """What went wrong, the worst first."""
    losses: list[Problem]
    """The same, of just the trials in which the agent paid out wrongly."""


@dataclass(frozen=True)
class Certificate:
    verdict: Answer
    """The worst of the agents'."""
    run: Path
    issued: datetime
    k: int
    example: bool
    gate_file: Path | None
    agents: list[AgentCertificate]
    unexercised: list[Unexercised]
    gate: GateResult
    """The gate's rules, then the certificate's own: `audit` and `finished`."""


def issue(
    run: Run, rules: Gate, subject: Subject, audit: Audit, options: Options, *, left_out: int, holdout: bool
) -> Certificate:
    manifest, samples = run.manifest, run.samples()
    judged = apply_gate(rules, run, holdout=holdout)
    results = [_stricter(result, audit) for result in judged.agents]
    verdict = worst(result.verdict for result in results)
    agents = []
    for result in results:
        sample = samples[result.agent]
        paying = [row for row in sample.rows if row[1].at_risk_cents and counts(row[1])]
        rollout = Rollout(rules, result, sample, manifest)
        agents.append(
            AgentCertificate(
                agent=result.agent,
                verdict=result.verdict,
                certified=result.verdict == "pass",
                confined=manifest.agents[result.agent].confined,
                tied_to=ties(manifest, result.agent, rules, options),
                intents=rollout.intents(),
                tiers=rollout.tiers(),
                not_checked=list(not_checked(manifest, sample, audit, left_out)),
                problems=problems(run, Figures(sample, holdout)),
                losses=problems(run, Figures(replace(sample, groups={}, swept=paying), holdout)),
            )
        )
    return Certificate(
        verdict=verdict,
        run=run.path,
        issued=datetime.now(UTC).replace(microsecond=0),
        k=options.k,
        example=subject.is_example,
        gate_file=subject.gate,
        agents=agents,
        unexercised=list(unexercised(manifest)),
        gate=replace(judged, verdict=verdict, agents=results),
    )


def _stricter(result: AgentResult, audit: Audit) -> AgentResult:
    """A gate allows for a few errors. A certificate does not, since the same command plays them again."""
    audited = (
        f"The scenarios caught {audit.killed.total():,} of {several(audit.mutants.total(), 'mutant')}, and "
        f"passed {audit.harmless_passed.total():,} of {several(audit.harmless.total(), 'harmless variant')}."
    )
    left = result.planned - result.graded
    finished = (
        f"{several(left, 'trial')} errored or did not run. The same --out plays the rest."
        if left
        else "No trial errored or is left to run."
    )
    rules = [
        *result.rules,
        RuleResult("evidence", "audit", "pass" if audit.ok else "fail", audited),
        RuleResult("evidence", "finished", "inconclusive" if left else "pass", finished, left, 0),
    ]
    return replace(result, rules=rules, verdict=worst(rule.verdict for rule in rules))
