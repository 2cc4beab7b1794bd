"""The default suite, agents and gate of a certification."""

import logging
from dataclasses import dataclass
from pathlib import Path

from statewitness.agents import examples
from statewitness.core.config import load_config
from statewitness.core.document import read_document
from statewitness.core.options import RULES, SweepOptions
from statewitness.gating.file import EXAMPLE_GATE, Gate
from statewitness.workflows.run import Agents
from statewitness_sandbox.errors import BadInput

log = logging.getLogger(__name__)

PROJECT_SUITE = Path("scenarios")
PROJECT_GATE = Path("gate.yaml")
# Outages, and the faults that affect only writes. With all kinds, the demo would take three times as long.
_EXAMPLE_KINDS = ("unavailable", "reply_lost", "late_commit", "duplicate", "partial", "silent_partial")


@dataclass(frozen=True)
class Inputs:
    suite: str | Path
    agents: Agents
    gate: Path | None
    is_example: bool = False


def choose_inputs(
    suite: str | Path | None, agents: Agents | None, gate: Path | None, options: SweepOptions, demo: bool
) -> tuple[Inputs, SweepOptions]:
    if options.config and _is_gate(options.config):
        if gate:
            raise BadInput(
                f"--config {options.config} is a gate file, and so is --gate {gate}. Give one. "
                "Here --config is for the file of named agents."
            )
        gate, options = options.config, options.model_copy(update={"config": None})
    if demo and (suite or agents):
        raise BadInput("--demo has a suite and agents of its own. Leave it out to certify yours.")
    if agents is None and not demo:
        agents = load_config(options).default_agent
    # In a checkout of statewitness itself, that folder holds the built-in suites.
    has_project = PROJECT_SUITE.is_dir() and not (PROJECT_SUITE / "statewitness_scenarios").is_dir()
    if suite is None and has_project and not demo:
        suite = PROJECT_SUITE
    if suite is None and agents is None:
        log.info(
            "With no suite or agent given, this certifies the example agents, %s, in the built-in shop.",
            " and ".join(examples.NAMES),
        )
        own = {"only": options.only or examples.SCENARIOS, "kinds": options.kinds or _EXAMPLE_KINDS}
        options = options.model_copy(update={**own, "reader": options.reader or RULES})
        return Inputs("shop", examples.NAMES, gate or EXAMPLE_GATE, is_example=True), options
    if suite is None:
        raise BadInput(f"There is no {PROJECT_SUITE} folder here. Name a suite, such as the built-in shop.")
    if agents is None:
        raise BadInput(
            f"Name the agent to certify on {suite}: --agent SPEC, or default_agent in the config file."
        )
    if gate is None and all((Path(suite) / name).is_file() for name in ("backend.yaml", PROJECT_GATE)):
        gate = Path(suite) / PROJECT_GATE
    if gate is None and PROJECT_GATE.is_file():
        if has_project and Path(suite).resolve().is_relative_to(PROJECT_SUITE.resolve()):
            gate = PROJECT_GATE
        else:
            log.warning("%s is not used for the suite %s, unless you give it as --gate.", PROJECT_GATE, suite)
    return Inputs(suite, agents, gate), options


def _is_gate(file: Path) -> bool:
    """Gate files and config files have no key in common, so one key tells them apart."""
    tree, _ = read_document(file)
    return isinstance(tree, dict) and not Gate.model_fields.keys().isdisjoint(tree)
