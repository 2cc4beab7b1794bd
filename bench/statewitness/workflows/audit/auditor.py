"""The audit of a suite."""

from pathlib import Path
from typing import Any

from pydantic import Field

from statewitness.agents.reference import Reference
from statewitness.core.options import Names, Options
from statewitness.customers.factory import CustomerFactory
from statewitness.execution.sandboxes import open_sandbox
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.trial.job import Job
from statewitness.workflows.audit.examination import examine
from statewitness.workflows.audit.results import Audit, Problem, ScenarioAudit
from statewitness_sandbox.errors import BadInput, unknown

_TAKEN = ("only", "phrasings", "seed", "seeds", "sandbox", "progress")


class _AuditOptions(Options):
    phrasings: Names = ("all",)
    seeds: int = Field(default=2, ge=1, le=100)
    """How many, counting up from `seed`."""


def audit(suite: str | Path, **options: Any) -> Audit:
    """Takes `only`, `phrasings`, `seed`, `seeds`, `sandbox` and `progress`, and writes nothing.

    Raises `BadInput` for a file that cannot be read. A scenario that fails its proof is a result.
    """
    if strangers := options.keys() - set(_TAKEN):
        raise BadInput(unknown("option", min(strangers), _TAKEN))
    settings = _AuditOptions.of(options)
    seeds = list(range(settings.seed, settings.seed + settings.seeds))
    scenarios = load_suite(suite, only=settings.only, seed=seeds[0])
    results = {scenario.id: unexamined(scenario) for scenario in scenarios}
    for seed in seeds[1:]:
        reader = ScenarioReader(seed)
        for name, path in scenario_files(suite, settings.only).items():
            try:
                scenarios.append(reader.read(path))
            except BadInput as error:
                advice = "Set in `given` whatever the scenario relies on."
                results[name].problems.append(Problem("proof", str(error), advice, seed))

    takes: dict[str, list[Job]] = {name: [] for name in results}
    for scenario, customers in zip(scenarios, CustomerFactory(settings).phrasings(scenarios), strict=True):
        # Every phrasing and every seed, in rotation: their product would cost far more and show little more.
        period = max(1, min(len(seeds), len(customers)))
        mine = list(customers.items())[(scenario.initial_state.seed - seeds[0]) % period :: period]
        takes[scenario.id] += [Job(scenario, Reference(), maker, phrasing=name) for name, maker in mine]
    # A scenario that has none of the phrasings asked for is left out, rather than called sound.
    results = {name: result for name, result in results.items() if takes[name]}
    with open_sandbox(settings.sandbox) as sandbox:
        initial_states = {
            name: dict.fromkeys(take.scenario.initial_state for take in takes[name]) for name in results
        }
        sandbox.prepare([initial_state for each in initial_states.values() for initial_state in each])
        for done, (name, result) in enumerate(results.items(), 1):
            examine(result, takes[name], sandbox)
            for initial_state in initial_states[name]:
                sandbox.release(initial_state)
            settings.progress(done, len(results))
    return Audit(list(results.values()), seeds)


def unexamined(scenario: Scenario) -> ScenarioAudit:
    """An audit that holds only the flaws that the scenario declares."""
    advice = "Put that right, and take it out of `warnings`."
    return ScenarioAudit(scenario.id, [Problem("warning", text, advice) for text in scenario.file.warnings])
