"""One scenario file under all its seeds and phrasings: the unit of work that processes share out."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from statewitness.agents.reference import Reference
from statewitness.analysis.audit import Problem, ScenarioAudit
from statewitness.customers.factory import rule_customer
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario
from statewitness.trial.job import Job
from statewitness.workflows.audit.check_auditor import CheckAuditor, ProbeResult, WrongAgent
from statewitness.workflows.audit.memoised_sandbox import MemoisedSandbox
from statewitness.workflows.audit.scenario_auditor import ScenarioAuditor
from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.quiet_calls import trusting_quiet_calls
from statewitness_sandbox.contracts.world import Sandbox
from statewitness_sandbox.embedded import Embedded
from statewitness_sandbox.errors import SandboxError


class SeededFiles:
    """Scenario files, each read once under each seed, and only when it is needed."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self.seeds = list(seeds)
        self._readers = {seed: ScenarioReader(seed) for seed in seeds}
        self._read: dict[tuple[Path, int], Scenario | Problem] = {}

    def add(self, scenarios: Iterable[Scenario]) -> None:
        """Those that have been read already."""
        self._read |= {(each.place.file, each.initial_state.seed): each for each in scenarios}

    def read(self, path: Path) -> list[Scenario | Problem]:
        """For each seed, the scenario or why it cannot be loaded."""
        for seed, reader in self._readers.items():
            if (path, seed) not in self._read:
                try:
                    self._read[path, seed] = reader.read(path)
                except BadInput as error:
                    advice = "Set in `given` whatever the scenario relies on."
                    self._read[path, seed] = Problem("proof", str(error), advice, seed)
        return [self._read[path, seed] for seed in self.seeds]

    def scenarios(self, path: Path) -> list[Scenario]:
        return [each for each in self.read(path) if isinstance(each, Scenario)]


@dataclass(frozen=True)
class FileTask:
    path: Path
    hashes: dict[str, str]
    """Under the first seed. Another process's copy must match."""
    phrasings: list[str]
    name_holdouts: bool


class FileResult(NamedTuple):
    audit: ScenarioAudit
    probes: list[ProbeResult]


def audit_file(
    task: FileTask, played: Collection[WrongAgent], files: SeededFiles, sandbox: Sandbox
) -> FileResult:
    scenarios = files.scenarios(task.path)
    try:
        if isinstance(sandbox, Embedded) and scenarios[0].initial_state.can_rewind:
            with closing(MemoisedSandbox(sandbox)) as memoised, suppress(SandboxError):
                # A proof repeats the user's tools, to find any state that they keep outside the database.
                proving = memoised if scenarios[0].initial_state.is_built_in else sandbox
                result = _audit(task, played, files, memoised, proving)
                if memoised.is_repeatable:
                    return result
        with trusting_quiet_calls():
            return _audit(task, played, files, sandbox, sandbox)
    finally:
        for scenario in scenarios:
            sandbox.release(scenario.initial_state)


def _audit(
    task: FileTask, played: Collection[WrongAgent], files: SeededFiles, sandbox: Sandbox, proving: Sandbox
) -> FileResult:
    scenarios, jobs = files.scenarios(task.path), []
    # Phrasings take the seeds in rotation. Every combination would cost far more, and find little more.
    period = min(len(files.seeds), len(task.phrasings))
    for scenario in scenarios:
        for name in task.phrasings[(scenario.initial_state.seed - files.seeds[0]) % period :: period]:
            jobs.append(Job(scenario, Reference(), rule_customer(scenario, phrasing=name), phrasing=name))
    advice = "Put that right, and take it out of `warnings`."
    problems = [Problem("warning", text, advice) for text in scenarios[0].file.warnings]
    problems += [each for each in files.read(task.path) if isinstance(each, Problem)]
    audit = ScenarioAudit(scenarios[0].id, problems)
    checks = CheckAuditor(played, name_holdouts=task.name_holdouts)
    with ExitStack() as stack:
        ScenarioAuditor(audit, checks, sandbox, stack).run(jobs, proving)
    return FileResult(audit, checks.results)
