"""What a certificate is for. If any of these changes, it no longer holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from statewitness.analysis.wording import several
from statewitness.core.options import Options
from statewitness.gating.file import Gate
from statewitness.store.manifest import Manifest
from statewitness_sandbox.hashing import digest


@dataclass(frozen=True)
class Tie:
    what: str
    how: Literal["hashed", "declared"]
    """Hashed: we read the thing itself. Declared: we have only its name."""
    value: str
    detail: str = ""


def ties(manifest: Manifest, agent: str, gate: Gate, options: Options) -> list[Tie]:
    plans = dict(sorted(manifest.scenarios.items()))

    def hashed(key: str) -> str:
        found = sorted({plan.hashes[key] for plan in plans.values() if key in plan.hashes})
        return "none" if not found else found[0] if len(found) == 1 else digest(found)

    scenarios = [(name, p.hashes["scenario"], p.hashes["rows"], p.phrasings) for name, p in plans.items()]
    limits = [(name, plan.max_calls, plan.max_turns) for name, plan in plans.items()]
    calls, turns = max(each[1] for each in limits), max(each[2] for each in limits)
    offered = [f"only {', '.join(manifest.tools)}"] * bool(manifest.tools)
    offered += [several(manifest.distractors, "distractor")] * bool(manifest.distractors)
    customers = ", ".join(sorted({plan.customer for plan in plans.values()}))
    return [
        *_agent(manifest.agents[agent].identity),
        Tie("knowledge", "hashed", hashed("knowledge"), "the domain's articles, not any of the agent's own"),
        Tie("policy", "hashed", hashed("policy")),
        Tie("tools", "hashed", hashed("tools"), ", ".join(offered)),
        Tie(
            "scenarios",
            "hashed",
            digest(scenarios, manifest.faults),
            ", ".join([f"{len(plans):,} of {manifest.suite}", f"seed {manifest.seed}", *manifest.faults]),
        ),
        Tie(
            "budgets",
            "hashed",
            digest(limits, float(options.timeout)),
            f"at most {calls} calls and {turns} turns a trial, with a timeout of {options.timeout:g} s",
        ),
        Tie("sandbox", "declared", manifest.sandbox, f"statewitness {manifest.statewitness}"),
        Tie("customer", "declared", customers, manifest.persona or ""),
        Tie("judge", "declared", manifest.judge["version"] if manifest.judge else "none"),
        Tie("gate", "hashed", digest(gate.model_dump(exclude={"baseline": {"run"}}))),
    ]


def _agent(identity: dict[str, str]) -> Iterator[Tie]:
    if identity.get("code", "unknown") != "unknown":
        yield Tie(
            "agent", "hashed", identity["code"], "its local code, not its data files, packages or models"
        )
    elif "model" in identity:
        yield Tie("agent", "declared", identity["model"], f"as served by {identity.get('base_url')}")
        yield Tie("agent's prompt and settings", "hashed", digest(sorted(identity.items())))
    else:
        yield Tie("agent", "declared", identity["version"])
    if "version" in identity and (identity.get("code", "unknown") != "unknown" or "model" in identity):
        yield Tie("agent's version", "declared", identity["version"])
    if "image" in identity:
        yield Tie("agent's image", "hashed", identity["image"])
