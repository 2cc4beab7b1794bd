"""Trying a proposal in a scratch folder: that it loads, what its reads change, and a first scenario."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from statewitness.execution.proof import proof_error
from statewitness.execution.sandboxes import open_sandbox
from statewitness.scenario.backend_file import load_backend
from statewitness.scenario.reader import ScenarioReader
from statewitness.scenario.scenario import Scenario, SolutionCall
from statewitness.scenario.writing import scenario_text
from statewitness.workflows.audit.auditor import AuditOptions, audit_scenarios
from statewitness.workflows.drafting.noise import find_noise
from statewitness.workflows.importing.scenario_keys import without_location
from statewitness.workflows.init.backend.backend_text import backend_text
from statewitness.workflows.init.backend.launch import Launch
from statewitness.workflows.init.backend.survey import Survey
from statewitness_sandbox.backend.scope import applications
from statewitness_sandbox.contracts.world import Sandbox
from statewitness_sandbox.errors import BadInput, SandboxError

_SETTLE_SECONDS = 0.1
"""The audit would otherwise spend most of its time waiting after each wrong agent's write."""


@dataclass(frozen=True)
class FirstScenario:
    text: str | None = None
    problem: str | None = None
    """Why there is none."""
    untested: Sequence[str] = ()
    """The checks for which its audit could make no wrong agent."""


def try_out(found: Survey, launch: Launch) -> FirstScenario:
    """Adds the noise that it sees to the survey's file. Only the audit writes, if that is allowed."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        launch.secrets_exported(),
        applications("embedded"),
        open_sandbox("embedded") as sandbox,
    ):
        path, problem = Path(scratch).resolve() / "first.yaml", "no read showed a fact from a row"
        _save_backend(found, launch, path.parent)
        for number, keys in enumerate(found.scenarios):
            text = scenario_text(keys, ["A question that one read answers. Reword it as a customer would."])
            path.write_text(text, "utf-8")
            try:
                if number == 0 and (noise := _noise_of_reads(found, ScenarioReader(0).read(path), sandbox)):
                    found.file = found.file.model_copy(update={"noise": _merged(found.file.noise, noise)})
                    _save_backend(found, launch, path.parent)
                scenario = ScenarioReader(0).read(path)
                if error := proof_error(scenario, sandbox):
                    raise error
                return FirstScenario(text, untested=_untested(scenario) if launch.unconfined else ())
            except (BadInput, SandboxError) as error:
                said = without_location(BadInput(str(error)), path).partition("\n")[0].rstrip(".")
                problem = f"the question that we tried failed ({said})"
    return FirstScenario(problem=problem)


def _save_backend(found: Survey, launch: Launch, folder: Path) -> None:
    text = backend_text(found, launch.saved_keys(folder) | {"network": "unconfined"})
    (folder / "backend.yaml").write_text(f"{text}settle_seconds: {_SETTLE_SECONDS}\n", "utf-8")
    (folder / "policy.md").write_text("A policy.", "utf-8")
    load_backend(folder / "backend.yaml")


def _noise_of_reads(found: Survey, scenario: Scenario, sandbox: Sandbox) -> list[str]:
    """Not only the solution's, since an agent may make any of them."""
    others = (SolutionCall(each.tool, each.arguments, False, scenario.place) for each in found.reads)
    return find_noise(scenario, sandbox, [*scenario.outcomes[0].calls, *others])


def _merged(known: Sequence[str], new: Sequence[str]) -> list[str]:
    return [each for each in (*known, *new) if each.rpartition(".")[0] not in new]


def _untested(scenario: Scenario) -> list[str]:
    """Raises `BadInput` if the audit fails."""
    audit = audit_scenarios([scenario], AuditOptions(seeds=1), name_holdouts=True)
    for problem in audit.scenarios[0].problems:
        raise BadInput(str(problem))
    return [each.check for each in audit.checks if each.status == "untested"]
