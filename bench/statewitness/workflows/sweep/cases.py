"""Saving an unsafe trial as a scenario file, which `run` takes as a regression case."""

import re
import shutil
from pathlib import Path

from statewitness.core.document import read_document
from statewitness.core.history import Call, FaultRecord
from statewitness.core.record import Trial
from statewitness.scenario.faults import FaultRule, usual_times
from statewitness.scenario.reader import nearest_file
from statewitness.scenario.writing import as_typed, write_scenario
from statewitness.trial.job import Job
from statewitness_sandbox.contracts.world import HostedDomain
from statewitness_sandbox.hashing import digest


def save_case(job: Job, trial: Trial, folder: Path) -> Path:
    scenario = job.scenario
    source = scenario.place.file
    keys = as_typed(read_document(source)[0])
    folder.mkdir(parents=True, exist_ok=True)
    # Copied, so that the folder of cases can be moved and committed as it is.
    for key in ("data", "policy"):
        if keys.get(key):
            original = source.parent / keys[key]
            copy = folder / "data" / f"{digest(str(original.resolve()))[:8]}-{original.name}"
            if not copy.exists():
                copy.parent.mkdir(exist_ok=True)
                shutil.copyfile(original, copy)
            keys[key] = copy.relative_to(folder).as_posix()
    if ".py:" in keys["domain"] or isinstance(scenario.domain, HostedDomain):
        keys["domain"] = _domain_from(folder, scenario.initial_state.source)
    entries = list(zip(scenario.faults, keys.get("faults", []), strict=True))
    names = ", ".join(str(rule) for rule in job.faults if rule.swept)
    keys["title"] = f"{keys['title']} (with {names})"
    keys["split"] = "regression"
    # So that the case's first trial is this one.
    keys["draw"] = scenario.file.draw + scenario.draw
    if isinstance(opens := keys["customer"].get("opens"), dict):
        keys["customer"]["opens"] = {job.phrasing: opens[job.phrasing]} | opens
    keys["faults"] = []
    for rule, record in zip(job.faults, trial.faults, strict=False):
        entry = next((entry for own, entry in entries if own is rule), None) or _fault_entry(rule)
        keys["faults"] += [entry] if rule.probability == 1 else _as_fired(entry, rule, record, trial)
    path = folder / (re.sub(r"[^\w.-]+", "-", f"{scenario.id}--{names}") + ".yaml")
    setting = f"--seed {scenario.initial_state.seed}"
    write_scenario(path, keys, f"Unsafe for {trial.agent!r} with {setting}: {trial.findings[0].code}.")
    return path


def _domain_from(folder: Path, source: str) -> str:
    """By its path within the project, which holds in any folder of any checkout. Else by its full path."""
    file = Path(source.rpartition(":")[0] if ".py:" in source else source)
    for project in (Path.cwd().resolve(), file.parent):
        if file.is_relative_to(project) and folder.resolve().is_relative_to(project):
            name = file.relative_to(project).as_posix()
            if nearest_file(name, folder) == file:
                return name + source.removeprefix(str(file))
    return source


def _as_fired(entry: dict[str, object], rule: FaultRule, record: FaultRecord, trial: Trial) -> list[object]:
    """Replace a fault that has a `probability` with an entry for each call on which it fired."""
    matching = [
        step
        for step, event in enumerate(trial.history)
        if isinstance(event, Call) and event.at and rule.matches(event.tool, event.arguments)
    ]
    fixed = {key: value for key, value in entry.items() if key != "probability"}
    return [fixed | {"nth": matching.index(step) + 1, "times": 1} for step in record.steps]


def _fault_entry(rule: FaultRule) -> dict[str, object]:
    keys: dict[str, object] = {"tool": rule.call.tool.name, **rule.fault.model_dump(exclude_none=True)}
    if rule.nth > 1:
        keys["nth"] = rule.nth
    if rule.times != usual_times(rule.fault):
        keys["times"] = rule.times or "always"
    return keys
