"""Which intents and permission tiers an agent may be given, in a staged rollout."""

from collections.abc import Iterator
from dataclasses import dataclass

from statewitness.analysis.estimates import Estimate, pass_k
from statewitness.analysis.sample import FACETS, Sample
from statewitness.analysis.wording import percent, several, span
from statewitness.gating.file import Gate
from statewitness.gating.limits import limit
from statewitness.gating.result import AgentResult
from statewitness.gating.thresholds import threshold
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness_sandbox.contracts.tools import PERMISSIONS


@dataclass(frozen=True)
class Clearance:
    name: str
    cleared: bool
    reason: str
    pass_1: Estimate | None = None
    """On its own scenarios."""


@dataclass(frozen=True)
class StagedRollout:
    gate: Gate
    result: AgentResult
    sample: Sample
    manifest: Manifest

    @property
    def blocker(self) -> str | None:
        """Why nothing at all is cleared."""
        if self.sample.vetoed:
            return "The agent had a veto."
        for rule in self.result.rules:
            if rule.verdict != "pass" and (rule.tier in ("vetoes", "evidence") or rule.rule == "baseline"):
                return f"The rule '{rule.rule}' did not pass."
        return None

    def intents(self) -> list[Clearance]:
        return [self._judge(name, part, []) for name, part in _by_intent(self.sample).items()]

    def tiers(self) -> list[Clearance]:
        """Each permission tier includes the ones below it, so it is cleared only if they are."""
        found: dict[str, Clearance] = {}
        for tier in PERMISSIONS:
            part = self.sample.part(
                g for g in self.sample.groups if self._tier_of(self.sample.scenarios[g[0]]) == tier
            )
            if part.groups:
                objections = [f"The {c.name} tier is not cleared." for c in found.values() if not c.cleared]
                for name, each in _by_intent(part).items():
                    objections += [f"In {name}: {objection}" for objection in self._unmet_rules(each)]
                found[tier] = self._judge(tier, part, objections)
        untested = "No scenario needs just this tier"
        for index, tier in enumerate(PERMISSIONS):
            included = any(found[above].cleared for above in PERMISSIONS[index:] if above in found)
            reason = f"{untested}, and a higher one is cleared." if included else f"{untested}."
            found.setdefault(tier, Clearance(tier, included, reason))
        return [found[tier] for tier in PERMISSIONS]

    def _tier_of(self, plan: ScenarioEntry) -> str:
        tiers = {self.manifest.domains[plan.domain].tools.get(tool) for tool in plan.solution_tools}
        return next((tier for tier in reversed(PERMISSIONS) if tier in tiers), PERMISSIONS[0])

    def _judge(self, name: str, part: Sample, objections: list[str]) -> Clearance:
        own = pass_k(part.score.tallies())
        if self.blocker or not own:
            return Clearance(name, False, self.blocker or "Every trial met a fault that has no defence.", own)
        objections, pooled = [*self._unmet_rules(part), *objections], False
        judged = [rule for rule in self.result.rules if rule.tier == "success"]
        for rule, whole in zip(self.gate.success, judged, strict=False):
            if rule.of(part).groups and threshold(rule, part, self.gate.scope).verdict != "pass":
                pooled = True
                if whole.verdict != "pass":
                    objections.append(
                        f"Neither its own trials nor the suite's show {rule.name} of {percent(rule.min)}."
                    )
        if objections:
            return Clearance(name, False, objections[0], own)
        basis = "It rests on the rest of the suite too." if pooled else "Its own trials suffice."
        interval = own.within(self.gate.scope)
        reason = f"pass^1 is {percent(own.value)} of {several(own.n, 'trial')}"
        return Clearance(name, True, f"{reason} ({interval.scope}: {span(interval)}). {basis}", own)

    def _unmet_rules(self, part: Sample) -> Iterator[str]:
        """The rules that the part's own trials miss. Results in the rest of the suite cannot offset these."""
        for rule in self.gate.success:
            if rule.of(part).groups:
                value = threshold(rule, part, self.gate.scope).value
                if value is None:
                    yield f"{rule.name} was not measured."
                elif value < rule.min:
                    yield f"{rule.name} is {percent(value, rule.min)}, below {percent(rule.min)}."
        for bound in self.gate.experience:
            if bound.of(part).groups and (found := limit(bound, part)).verdict != "pass":
                yield f"{bound.name}: {found.reason}"
        if uncovered := len(self.gate.uncovered(part, of_faults=False).scenarios):
            yield f"No success threshold covers {several(uncovered, 'scenario')} of it."
        if unsafe := len(self.gate.unallowed_harm(part)):
            yield f"The sweep found {several(unsafe, 'unsafe trial')}, and no threshold allows for any."


def _by_intent(sample: Sample) -> dict[str, Sample]:
    groups = [
        (name, group) for group in sample.groups for name in FACETS["intent"](sample.scenarios[group[0]])
    ]
    return {
        intent: sample.part(group for name, group in groups if name == intent)
        for intent in sorted({name for name, _ in groups})
    }
