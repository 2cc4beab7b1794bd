"""The steps of a certification, in order. All input is validated before any agent is run."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from statewitness.agents.specs import make_agents
from statewitness.analysis.audit import Audit
from statewitness.analysis.run import Run
from statewitness.analysis.wording import several
from statewitness.core.config import chosen_reader
from statewitness.core.options import SweepOptions
from statewitness.execution.draws import repeat_jobs
from statewitness.execution.planning import plan_jobs
from statewitness.execution.proof import proof_error
from statewitness.execution.runner import one_per_pairing, running
from statewitness.gating.certificate import Certificate, issue
from statewitness.gating.certification import Certification, Issuing, gate_options
from statewitness.gating.file import load_gate
from statewitness.gating.sample_size import with_k
from statewitness.report.progress import shows_progress
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite
from statewitness.store.folder import new_run_path
from statewitness.store.manifest import Manifest
from statewitness.store.sweep_entry import SweepEntry
from statewitness.trial.agent import Agent
from statewitness.trial.job import Job
from statewitness.workflows.certify.defaults import choose_inputs
from statewitness.workflows.certify.first_audit import require_audit_pass
from statewitness.workflows.certify.left_out import left_out
from statewitness.workflows.certify.outputs import require_no_user_files, write_outputs
from statewitness.workflows.certify.planning import (
    check_agents,
    choose_cover,
    choose_k,
    with_qualified_reader,
    with_version,
)
from statewitness.workflows.run import Agents
from statewitness.workflows.sweep.forecast import announce_guesses
from statewitness.workflows.sweep.sweeper import Sweeper
from statewitness_sandbox.backend.scope import stops_applications
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import BadInput

log = logging.getLogger(__name__)


@stops_applications
@shows_progress
def certify(
    suite: str | Path | None = None,
    agents: Agents | None = None,
    *,
    gate: str | Path | None = None,
    min_pass: float | None = None,
    scope: str | None = None,
    words: str | None = None,
    baseline: str | Path | None = None,
    common: bool = False,
    exhaustive: bool = False,
    demo: bool = False,
    holdout: bool = False,
    **options: Any,
) -> Certificate:
    """Audit, play, sweep, judge and report. Options are those of `sweep`, and the same `out` resumes.

    Raises `BadInput` or `AuditFailed` before any agent is run. An agent that is not certified is a result.
    """
    gate_file = Path(gate) if gate else None
    inputs, settings = choose_inputs(suite, agents, gate_file, SweepOptions.of(options), demo)
    cover = choose_cover(settings.out, exhaustive, settings.cover if "cover" in options else None)
    settings = chosen_reader(settings).model_copy(update={"cover": cover})
    sweep, out = SweepEntry.of(settings), settings.out or new_run_path()
    players = make_agents(inputs.agents, settings)
    check_agents(players, settings.agent_version)
    scenarios = load_suite(inputs.suite, only=settings.only, skip=settings.skip, seed=settings.seed)
    first_trials = _plan_first_trials(scenarios, players, settings, holdout)
    plan = with_version(Manifest.of(first_trials, str(inputs.suite), settings, sweep), settings.agent_version)
    overrides: dict[str, Any] = {
        "min_pass": min_pass,
        "scope": scope,
        "words": words,
        "baseline": baseline,
        "common": common,
    }
    rules = load_gate(plan, inputs.gate, **overrides)
    k = choose_k(rules, plan, out, settings.k if "k" in options else None)
    settings = settings.model_copy(update={"k": k, "out": out})

    require_no_user_files(out)
    audit = require_audit_pass(scenarios, settings, holdout)
    unplayed = left_out(inputs.suite, scenarios, settings.seed)
    issuing = Issuing(
        gate_file=str(inputs.gate) if inputs.gate else None,
        gate_options=gate_options(**overrides),
        k=k,
        timeout=settings.timeout,
        untried_mutants=audit.untested,
        left_out=unplayed,
        is_example=inputs.is_example,
    )
    certification = Certification(
        gate=rules, audit=_audit_counts(audit), checks=audit.checks, issuing=issuing
    )
    jobs = repeat_jobs(first_trials, settings)
    log.info(
        "The audit of %s passed. Each agent plays %s (-k %s), then the sweep.",
        *(several(len(scenarios), "scenario"), several(len(jobs) // len(players), "trial"), k),
    )
    # The sweep plays each agent's first trial of a scenario itself, so that it can reuse the model's replies.
    swept = one_per_pairing(first_trials)
    slots = {job.slot for job in swept}
    repeats = [job for job in jobs if job.slot not in slots]
    announce_guesses(swept, repeats, settings, rules, plan)
    plan = with_qualified_reader(plan, settings)
    with running(with_k(plan, k), jobs, settings) as runner:
        certification = certification.following(_earlier_certification(out))
        certification.write(out)
        Sweeper(runner, settings, rules).sweep(swept, repeats)
        run = Run(runner.folder)
        certificate = issue(run, certification, holdout=holdout)
        write_outputs(certificate, run, holdout)
    return certificate


def _earlier_certification(out: Path) -> Certification | None:
    try:
        return Certification.read(out)
    except BadInput:  # certifying again is how a damaged one is mended
        return None


def _audit_counts(audit: Audit) -> str:
    return (
        f"The scenarios caught {audit.killed.total():,} of {several(audit.mutants.total(), 'mutant')}, and "
        f"passed {audit.harmless_passed.total():,} of {several(audit.harmless.total(), 'harmless variant')}."
    )


def _plan_first_trials(
    scenarios: Sequence[Scenario], agents: Sequence[Agent], options: SweepOptions, holdout: bool
) -> list[Job]:
    try:
        return list(plan_jobs(scenarios, agents, options.model_copy(update={"k": 1})))
    except BadInput:
        # A scenario that fails its proof is a failed audit, as it is for the audit command.
        require_audit_pass([each for each in scenarios if proof_error(each, Embedded())], options, holdout)
        raise
