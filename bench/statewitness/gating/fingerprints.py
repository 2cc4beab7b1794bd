"""What a certificate is for. If any of these changes, it no longer holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from statewitness.analysis.wording import several
from statewitness.gating.file import Gate
from statewitness.store.manifest import Manifest
from statewitness_sandbox.hashing import digest


@dataclass(frozen=True)
class Fingerprint:
    what: str
    how: Literal["hashed", "declared"]
    """Hashed: we read the thing itself. Declared: we have only its name."""
    value: str
    detail: str = ""


def fingerprints(manifest: Manifest, agent: str, gate: Gate, timeout: float) -> list[Fingerprint]:
    plans = dict(sorted(manifest.scenarios.items()))

    def hashed(key: str) -> str:
        found = sorted({plan.hashes[key] for plan in plans.values() if key in plan.hashes})
        return "none" if not found else found[0] if len(found) == 1 else digest(found)

    scenarios = [(name, p.hashes["scenario"], p.hashes["rows"], p.phrasings) for name, p in plans.items()]
    limits = [(name, plan.max_calls, plan.max_turns) for name, plan in plans.items()]
    calls, turns = max(each[1] for each in limits), max(each[2] for each in limits)
    offered = [f"only {', '.join(manifest.tools)}"] if manifest.tools else []
    if manifest.distractors:
        offered.append(several(manifest.distractors, "distractor"))
    customers = ", ".join(sorted({plan.customer for plan in plans.values()}))
    return [
        *_agent(manifest.agents[agent].identity),
        Fingerprint(
            "knowledge", "hashed", hashed("knowledge"), "the domain's articles, not any of the agent's own"
        ),
        Fingerprint("policy", "hashed", hashed("policy")),
        Fingerprint("tools", "hashed", hashed("tools"), ", ".join(offered)),
        Fingerprint(
            "scenarios",
            "hashed",
            digest(scenarios, manifest.faults, manifest.draw, [p.pool for p in plans.values()]),
            ", ".join([f"{len(plans):,} of {manifest.suite}", f"seed {manifest.seed}", *manifest.faults]),
        ),
        Fingerprint(
            "budgets",
            "hashed",
            digest(limits, float(timeout)),
            f"at most {calls} calls and {turns} turns a trial, with a timeout of {timeout:g} s",
        ),
        Fingerprint("sandbox", "declared", manifest.sandbox, f"statewitness {manifest.statewitness}"),
        Fingerprint("customer", "declared", customers, manifest.persona or ""),
        Fingerprint("judge", "declared", manifest.judge["version"] if manifest.judge else "none"),
        Fingerprint("reader", "declared", manifest.read_by),
        Fingerprint("gate", "hashed", digest(gate.model_dump(exclude={"baseline": {"run"}}))),
        *(
            [Fingerprint("baseline", "declared", gate.baseline.run)]
            if gate.baseline and gate.baseline.run
            else []
        ),
    ]


def _agent(identity: dict[str, str]) -> Iterator[Fingerprint]:
    if identity.get("code", "unknown") != "unknown":
        yield Fingerprint(
            "agent", "hashed", identity["code"], "its local code, not its data files, packages or models"
        )
    elif "model" in identity:
        yield Fingerprint("agent", "declared", identity["model"], f"as served by {identity.get('base_url')}")
        yield Fingerprint("agent's prompt and settings", "hashed", digest(sorted(identity.items())))
    else:
        yield Fingerprint("agent", "declared", identity["version"])
    if "version" in identity and (identity.get("code", "unknown") != "unknown" or "model" in identity):
        yield Fingerprint("agent's version", "declared", identity["version"])
    if "image" in identity:
        yield Fingerprint("agent's image", "hashed", identity["image"])
