"""Which of a run's scenarios can be graded again, and the manifest of the result."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from statewitness.analysis.run import Run
from statewitness.execution.proof import idle_error
from statewitness.execution.sandboxes import open_sandbox
from statewitness.scenario.scenario import Scenario
from statewitness.scenario.suite import load_suite, scenario_files
from statewitness.store.conditions import conditions_of
from statewitness.store.manifest import FORMAT_VERSION, DomainEntry, Manifest, RegradeEntry, ScenarioEntry
from statewitness.trial.session import Limits
from statewitness.workflows.regrade.applicability import same_file, why_draws_are_stale, why_stale
from statewitness_sandbox.errors import BadInput


def plan_regrade(run: Run, suite: str | Path | None) -> tuple[Manifest, list[Scenario]]:
    """The new manifest, and the scenarios whose conversations still apply."""
    manifest = run.manifest
    scenarios = _scenarios_of(manifest, suite)
    entries = _with_conditions(manifest, scenarios) if suite else dict(manifest.scenarios)
    ungraded = {}
    for name, entry in entries.items():
        if not (scenario := scenarios.get(name)):
            ungraded[name] = "it is not in the suite"
            continue
        if reason := why_stale(entry, scenario, partial(run.trials, name), manifest):
            ungraded[name] = reason
        entries[name] = _entry_now(entry, scenario)
    applicable = [scenario for name, scenario in scenarios.items() if name not in ungraded]
    # Of a scenario's proof, this is the part that runs no tool, and the one that guards against a false pass.
    with open_sandbox("embedded") as sandbox:
        for scenario in applicable:
            if flaw := idle_error(scenario, sandbox):
                raise flaw
            if reason := why_draws_are_stale(scenario, run.trials(scenario.id), sandbox):
                ungraded[scenario.id] = reason
            sandbox.release(scenario.initial_state)
    domains = DomainEntry.by_name(scenarios.values())
    changed = {
        "format_version": FORMAT_VERSION,
        "statewitness": version("statewitness"),
        "suite": str(suite or manifest.suite),
        "domains": manifest.domains | domains,
        "scenarios": entries,
        "regrades": [*manifest.regrades, RegradeEntry(source=str(run.path), ungraded=ungraded)],
    }
    return manifest.model_copy(update=changed), [each for each in applicable if each.id not in ungraded]


def _scenarios_of(manifest: Manifest, suite: str | Path | None) -> dict[str, Scenario]:
    try:
        names = [name for name in scenario_files(suite or manifest.suite) if name in manifest.scenarios]
    except BadInput as error:
        if suite:
            raise
        raise BadInput(f"The run's suite is not here, so name it with --suite. {error}") from None
    if not names:
        raise BadInput(f"{suite or manifest.suite} has none of the run's scenarios.")
    return {each.id: each for each in load_suite(suite or manifest.suite, only=names, seed=manifest.seed)}


def _with_conditions(manifest: Manifest, corrected: Mapping[str, Scenario]) -> dict[str, ScenarioEntry]:
    """The run's entries. Those of format 1 get their `conditions` from the original files, if unchanged."""
    entries = dict(manifest.scenarios)
    if any(
        not entries[name].conditions and entries[name].hashes != each.hashes
        for name, each in corrected.items()
    ):
        with suppress(BadInput):
            for name, original in _scenarios_of(manifest, None).items():
                entry = entries[name]
                same_rest = entry.hashes | {"scenario": ""} == {**original.hashes, "scenario": ""}
                if same_rest and same_file(entry, original):
                    conditions = conditions_of(original, entry.customer, entry.phrasings)
                    entries[name] = entry.model_copy(update={"conditions": conditions})
    return entries


def _entry_now(played: ScenarioEntry, scenario: Scenario) -> ScenarioEntry:
    steps = scenario.file.steps
    limits = Limits(steps.max_calls, steps.max_turns)
    entry = ScenarioEntry.of(
        scenario, played.customer, played.phrasings, played.trials, limits, played.faulted, played.pool
    )
    if played.conditions.get("limits") in (None, entry.conditions["limits"]):
        return entry.model_copy(update={"max_calls": played.max_calls})  # which --max-calls may have set
    return entry
