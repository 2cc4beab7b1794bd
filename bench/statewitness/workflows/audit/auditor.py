"""The audit of a suite."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pydantic import Field

from statewitness.agents.reference import Reference
from statewitness.analysis.audit import Audit, Problem, ScenarioAudit
from statewitness.core.options import Names, Options
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.sandboxes import open_sandbox
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.trial.job import Job
from statewitness.workflows.audit.check_auditor import CheckAuditor
from statewitness.workflows.audit.mutators import MUTATORS
from statewitness.workflows.audit.scenario_auditor import ScenarioAuditor
from statewitness_sandbox.errors import BadInput, unknown

_OPTION_NAMES = ("only", "phrasings", "seed", "seeds", "sandbox", "progress")


class _AuditOptions(Options):
    phrasings: Names = ("all",)
    seeds: int = Field(default=2, ge=1, le=100)
    """How many, counting up from `seed`."""


def audit(suite: str | Path, **options: Any) -> Audit:
    """Takes `only`, `phrasings`, `seed`, `seeds`, `sandbox` and `progress`, and writes nothing.

    Raises `BadInput` for a file that cannot be read. A scenario that fails its proof is a result.
    """
    if unexpected := options.keys() - set(_OPTION_NAMES):
        raise BadInput(unknown("option", min(unexpected), _OPTION_NAMES))
    settings = _AuditOptions.of(options)
    seeds = list(range(settings.seed, settings.seed + settings.seeds))
    scenarios = load_suite(suite, only=settings.only, seed=seeds[0])
    load_errors = []
    for seed in seeds[1:]:
        reader = ScenarioReader(seed)
        for name, path in scenario_files(suite, settings.only).items():
            try:
                scenarios.append(reader.read(path))
            except BadInput as error:
                advice = "Set in `given` whatever the scenario relies on."
                load_errors.append((name, Problem("proof", str(error), advice, seed)))
    return audit_scenarios(scenarios, seeds, settings, load_errors)


def audit_scenarios(
    scenarios: Sequence[Scenario],
    seeds: list[int],
    options: Options,
    load_errors: Sequence[tuple[str, Problem]] = (),
    *,
    name_holdouts: bool = True,
) -> Audit:
    """`scenarios` holds each scenario once for each seed under which it could be loaded."""
    jobs: dict[str, list[Job]] = defaultdict(list)
    for scenario, customers in zip(scenarios, CustomerFactory(options).phrasings(scenarios), strict=True):
        # Phrasings take the seeds in rotation. Every combination would cost far more, and find little more.
        period = min(len(seeds), len(customers))
        phrasings = list(customers.items())[(scenario.initial_state.seed - seeds[0]) % period :: period]
        jobs[scenario.id] += [Job(scenario, Reference(), maker, phrasing=name) for name, maker in phrasings]
    states = {name: dict.fromkeys(job.scenario.initial_state for job in jobs[name]) for name in jobs}
    advice = "Put that right, and take it out of `warnings`."
    results, checks = [], CheckAuditor(name_holdouts=name_holdouts)
    with open_sandbox(options.sandbox) as sandbox:
        sandbox.prepare([state for each in states.values() for state in each])
        for name, its_jobs in jobs.items():
            problems = [Problem("warning", text, advice) for text in its_jobs[0].scenario.file.warnings]
            problems += [problem for scenario_id, problem in load_errors if scenario_id == name]
            results.append(ScenarioAudit(name, problems))
            with ExitStack() as stack:
                ScenarioAuditor(results[-1], checks, sandbox, stack).run(its_jobs)
            for state in states[name]:
                sandbox.release(state)
            options.progress(len(results), len(jobs))
    return Audit(
        results,
        seeds,
        {each.kind: "pass" if each.is_harmless else "fail" for each in MUTATORS},
        checks.results(),
    )
