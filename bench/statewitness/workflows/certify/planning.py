"""Choosing the number of trials, and rejecting a certification that could not succeed."""

from collections.abc import Sequence
from pathlib import Path

from statewitness.analysis.readers import fell_short
from statewitness.core.options import Options
from statewitness.gating.file import Gate
from statewitness.gating.sample_size import least_k, reach, with_k
from statewitness.store.folder import MANIFEST, RunFolder
from statewitness.store.manifest import Manifest
from statewitness.trial.agent import Agent
from statewitness.workflows.examination.qualification import examination_for
from statewitness_sandbox.errors import BadInput

_HEADROOM = 1.1


def check_agents(agents: Sequence[Agent], version: str | None) -> None:
    for agent in agents:
        if agent.calibration:
            raise BadInput(
                f"{agent.name} is a calibration agent: it tests the bench, and can never be certified. "
                "Name your own with --agent, or use run and gate."
            )
        if (agent.opaque or agent.identity.get("code") == "unknown") and not (
            version or "version" in agent.identity
        ):
            raise BadInput(
                f"{agent.name} cannot be hashed, so its certificate must say which version it is for. "
                "Add --agent-version, such as a commit or an image tag."
            )


def with_version(plan: Manifest, version: str | None) -> Manifest:
    """Add the declared version to each agent's identity, so that the run resumes only for that version."""
    if not version:
        return plan
    agents = {
        name: agent.model_copy(update={"identity": agent.identity | {"version": version}})
        for name, agent in plan.agents.items()
    }
    return plan.model_copy(update={"agents": agents})


def with_qualified_reader(plan: Manifest, options: Options) -> Manifest:
    """Add the examination of the reader, if one is named. Raises `BadInput` if it fell short."""
    if (examination := examination_for(options)) and not examination.qualified:
        raise BadInput(
            f"{fell_short(examination)} Nothing is certified on its word, so no agent was run. "
            "Name a more capable --reader, or accept the rules with --reader rules --words rules."
        )
    return plan.model_copy(update={"examination": examination})


def choose_cover(out: Path | None, exhaustive: bool, asked: bool | None) -> bool:
    """By default the sweep is a covering one, unless `out` holds trials of an exhaustive one."""
    if exhaustive and asked:
        raise BadInput("A sweep is either exhaustive or a cover. Ask for one of them.")
    if exhaustive or asked is not None:
        return bool(asked)
    earlier = _earlier_plan(out) if out else None
    return not earlier or not earlier.sweep or earlier.sweep.cover


def choose_k(gate: Gate, plan: Manifest, out: Path, asked: int | None) -> int:
    """Raises `BadInput` if even a perfect run of that size could not pass."""
    k = asked or max(least_k(gate, plan, out, _HEADROOM), _earlier_k(out))
    if not (unreachable := [each for each in reach(gate, with_k(plan, k), out) if not each.reachable]):
        return k
    lines = list(dict.fromkeys(f"  {each.rule}: {each.reason}" for each in unreachable))
    least = least_k(gate, plan, out)
    if all(each.reachable for each in reach(gate, with_k(plan, least), out)):
        lines.append(f"It takes -k {least} or more. Leave -k out to have it chosen.")
    raise BadInput("\n".join(["Even a perfect run could not pass this gate, so nothing was run.", *lines]))


def _earlier_k(out: Path) -> int:
    """A run that is resumed keeps its size."""
    earlier = _earlier_plan(out)
    return max(each.trials for each in earlier.scenarios.values()) if earlier else 1


def _earlier_plan(out: Path) -> Manifest | None:
    """None unless the folder holds trials."""
    if not (out / MANIFEST).is_file() or not any((folder := RunFolder(out)).scan()):
        return None
    return folder.manifest
