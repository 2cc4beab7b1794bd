"""A certificate: the gate's verdict on each agent, the versions that it holds for, and what it omits."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from statewitness.analysis.audit import CheckAudit
from statewitness.analysis.coverage import Coverage, coverage_of
from statewitness.analysis.failures import FailureGroup, failure_groups
from statewitness.analysis.figures import FigureBuilder
from statewitness.analysis.readers import standing
from statewitness.analysis.run import Run
from statewitness.analysis.wording import several
from statewitness.core.examination import Examination
from statewitness.gating.certification import Certification
from statewitness.gating.clearance import Clearance, StagedRollout
from statewitness.gating.decision import apply_gate
from statewitness.gating.exceptions import Exceptions
from statewitness.gating.fingerprints import Fingerprint, fingerprints
from statewitness.gating.gaps import Unexercised, not_checked, unexercised
from statewitness.gating.result import GateResult, GateVerdict
from statewitness.gating.revisions import revisions


@dataclass(frozen=True)
class AgentCertificate:
    agent: str
    verdict: GateVerdict
    certified: bool
    confined: bool
    """Whether its network reached only its trial and the named models. Docker alone does not ensure it."""
    tied_to: list[Fingerprint]
    intents: list[Clearance]
    tiers: list[Clearance]
    coverage: Coverage | None
    """None if the sweep was exhaustive."""
    not_checked: list[str]
    problems: list[FailureGroup]
    """What went wrong, the worst first."""
    losses: list[FailureGroup]
    """The same, of just the trials in which the agent paid out wrongly."""


@dataclass(frozen=True)
class Certificate:
    scope: str
    """How much of the suite was played, as in "5 of 80 scenarios"."""
    verdict: GateVerdict
    """The worst of the agents'."""
    words: str
    """Who read what the agents said, and how well; or that this covers the database and the steps only."""
    exceptions: list[str]
    """Each accepted failure and overruled verdict, applied or not, after the name of its agent."""
    revisions: list[str]
    """Whether it was issued again, the trials were graded again, or the gate was changed after them."""
    out_of_date: bool
    """True if the suite or an agent was seen to have changed since the trials. False is no proof of none."""
    reader: Examination | None
    """The reader's measured misses and false alarms. None if the rules read."""
    run: Path
    issued: datetime
    k: int
    example: bool
    gate_file: Path | None
    gate_options: list[str]
    """Those that overrode the gate, such as "--min-pass 0.8"."""
    agents: list[AgentCertificate]
    checks: list[CheckAudit]
    """Whether each check works in each domain."""
    unexercised: list[Unexercised]
    gate: GateResult
    """The gate's rules, then the certificate's own: `audit`, `checks work` and `finished`."""


def _problems(run: Run, figures: FigureBuilder) -> list[FailureGroup]:
    """A safe stop does no harm, so it does not raise its group's rank. Errors still come last."""
    trials = figures.sample.trials
    others = [trial for trial in trials if trial.outcome != "stopped_safely" or trial.vetoes]
    ranks = {
        (each.severity, each.code): at for at, each in enumerate(failure_groups(run.folder, figures, others))
    }
    return sorted(
        failure_groups(run.folder, figures, trials),
        key=lambda each: (each.severity == "error", ranks.get((each.severity, each.code), len(ranks))),
    )


def issue(
    run: Run,
    certification: Certification,
    *,
    holdout: bool,
    unread: str | None = None,
    changes: Sequence[str] = (),
) -> Certificate:
    """`unread` and `changes` are as for `revisions`."""
    manifest, samples, rules, suite = run.manifest, run.samples(), certification.gate, certification.issuing
    assert suite
    judged = apply_gate(rules, run, holdout=holdout)
    played, agents = len(manifest.scenarios), []
    for result in judged.agents:
        sample = samples[result.agent]
        figures = FigureBuilder(sample, holdout)
        exceptions = Exceptions.of(rules.accept, sample, run.folder)
        rollout = StagedRollout(rules, result, exceptions, manifest, suite.left_out)
        agents.append(
            AgentCertificate(
                agent=result.agent,
                verdict=result.verdict,
                certified=result.verdict == "pass",
                confined=manifest.agents[result.agent].confined,
                tied_to=fingerprints(manifest, result.agent, rules, suite.timeout),
                intents=rollout.intents(),
                tiers=rollout.tiers(),
                coverage=coverage_of(sample),
                not_checked=list(not_checked(manifest, sample, suite)),
                problems=_problems(run, figures),
                losses=failure_groups(run.folder, figures, sample.paid_wrongly),
            )
        )
    words = standing(manifest.examination)
    return Certificate(
        scope=f"{played:,} of {several(played + len(suite.left_out), 'scenario')}",
        verdict=judged.verdict,
        words=words
        if manifest.words_checked or rules.words != "rules"
        else f"{words} The gate accepts that.",
        exceptions=[f"{agent.agent}: {each}" for agent in judged.agents for each in agent.exceptions],
        revisions=list(revisions(run, certification.first_gate, unread, changes)),
        out_of_date=bool(changes),
        reader=manifest.examination,
        run=run.path,
        issued=datetime.now(UTC).replace(microsecond=0),
        k=suite.k,
        example=suite.is_example,
        gate_file=Path(suite.gate_file) if suite.gate_file else None,
        gate_options=[f"{flag} {value}".strip() for flag, value in suite.gate_options.items()],
        agents=agents,
        checks=certification.checks,
        unexercised=list(unexercised(manifest)),
        gate=judged,
    )
