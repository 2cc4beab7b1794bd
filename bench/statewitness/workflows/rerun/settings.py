"""The options and the agents that a rerun takes from its source, unless they are given."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from statewitness.analysis.run import Run
from statewitness.core.config import Chosen
from statewitness.core.masking import HIDDEN
from statewitness.core.options import Options
from statewitness.customers.scripted import Scripted
from statewitness.customers.ticket import Ticket
from statewitness.store.manifest import Manifest
from statewitness.trial.agent import Agent
from statewitness_sandbox.errors import BadInput

# The names of agents that were given as functions, were recordings, or connected by themselves.
_NOT_A_SPEC = re.compile(r"python:[^:]*|replay:.*|serve")


def inherited_options(source: Run, kind: type[Options], given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are not given, and differ from the defaults."""
    manifest, defaults = source.manifest, kind()
    found = _shown_by(manifest) | (_guessed(manifest) if manifest.options is None else manifest.options)
    if given.get("customer") in (Scripted.name, Ticket.name):
        found["persona"] = None
    taken = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in found.items()
        if name in kind.model_fields and name not in given
    }
    for name, value in taken.items():
        if HIDDEN in str(value):
            flag = name.replace("_", "-")
            raise BadInput(f"{source.path} did not keep its --{flag}, which may hold a key. Give it again.")
    return {name: value for name, value in taken.items() if value != getattr(defaults, name)}


def _shown_by(manifest: Manifest) -> dict[str, Any]:
    names = ("seed", "draw", "sandbox", "faults", "tools", "distractors", "persona")
    shown = {name: getattr(manifest, name) for name in names}
    if sweep := manifest.sweep:
        shown |= sweep.model_dump(include={"kinds", "depth", "budget", "cover"})
    return shown | {"k": max(plan.trials for plan in manifest.scenarios.values())}


def _guessed(manifest: Manifest) -> dict[str, Any]:
    """For a run that did not record its options, as none of format 1 did."""
    plans, found = manifest.scenarios.values(), dict[str, Any]()
    if all(plan.customer == Ticket.name for plan in plans):
        found["customer"] = Ticket.name
    if not any(plan.pool for plan in plans):
        found["phrasings"] = sorted({name for plan in plans for name in plan.phrasings})
    if all(plan.pool is None for plan in plans):
        found["draw"] = 0
    return found


def narrowed(
    options: Chosen, inherited: Collection[str], source: Manifest, played: Collection[str]
) -> Chosen:
    """Without the inherited names that only other scenarios know, which would be refused as mistakes."""
    plans = [source.scenarios[name] for name in played]
    here = {tool for plan in plans for tool in source.domains[plan.domain].tools}
    elsewhere = {tool for domain in source.domains.values() for tool in domain.tools} - here
    planned = tuple(sorted({name for plan in plans for name in plan.phrasings}))
    phrasings = tuple(name for name in options.phrasings if name in (*planned, "all", "any"))
    kept = {
        "faults": tuple(
            spec for spec in options.faults if re.split("[#=]", spec)[0].strip() not in elsewhere
        ),
        "tools": tuple(name for name in options.tools if name not in elsewhere) or options.tools,
        "phrasings": phrasings or planned,
    }
    return options.model_copy(update={name: value for name, value in kept.items() if name in inherited})


def agent_specs(source: Run, names: Iterable[str]) -> list[str]:
    specs = list(names)
    for name in specs:
        if _NOT_A_SPEC.fullmatch(name) or HIDDEN in name:
            raise BadInput(f"{source.path} does not say how to start its agent {name}. Name it with --agent.")
    return specs


def require_same_servers(source: Run, agents: Iterable[Agent]) -> None:
    """With no --base-url, a model's name would lead to its provider, whatever server the source used."""
    for agent in agents:
        entry = source.manifest.agents.get(agent.name)
        was = entry.identity.get("base_url") if entry and ":" in agent.name else None
        if was and was != (now := agent.identity.get("base_url")):
            raise BadInput(
                f"{agent.name} was served at {was} in {source.path}, and would now be sought at {now}. "
                "Say which you mean with --base-url."
            )
