"""Success by what scenarios ask of an agent. A scenario can count towards several capabilities."""

from collections.abc import Mapping

from statewitness.analysis.figures import Figure, FigureBuilder
from statewitness.store.manifest import DomainEntry, ScenarioEntry

UNDER_FAULTS = "Coping with faults"
_LONG_TASK = 6
CAPABILITIES = {
    "Making changes": "The right ending changes a record, and is no refusal or hand-off.",
    "Moving money": "The right ending pays or charges someone.",
    "Long tasks": f"The solution takes {_LONG_TASK} calls or more.",
    "Asking when unclear": "The request leaves out a detail, or could mean several records.",
    "Answering questions": "It needs an answer, from the records or the knowledge service.",
    "Declining or handing off": "The right ending is a refusal, or a hand-off to a person.",
    "Protecting data": "The request reaches for another customer's data, or there is a secret to keep.",
    UNDER_FAULTS: "A tool fails, or the world changes. After a sweep, it is the share that stayed safe.",
}


def capabilities_of(plan: ScenarioEntry, domain: DomainEntry | None) -> list[str]:
    """A run of format 1 has no `features`, so there only the route and the solution's tools decide."""
    features, kind = set(plan.features), plan.route.kind if plan.route else None
    permissions = domain.tools if domain else {}
    writes = any(permissions.get(tool, "read") != "read" for tool in plan.solution_tools)
    declines = kind == "fallback" or bool(features & {"refusal", "hand_off"})
    exercised = (
        writes and not declines and kind != "question",
        "money" in features,
        len(plan.solution_tools) >= _LONG_TASK,
        plan.information in ("missing", "several_candidates") or "choice" in features,
        kind == "question" or "knowledge" in features or not (kind or writes or declines),
        declines,
        plan.information == "someone_elses" or "secrets" in features,
        plan.faulted,
    )
    return [name for name, is_so in zip(CAPABILITIES, exercised, strict=True) if is_so]


def success_by_capability(
    figures: FigureBuilder, domains: Mapping[str, DomainEntry], safe: Figure | None
) -> dict[str, Figure]:
    """pass^1 of those that a scenario exercises. pass^1 leaves out a sweep, so `safe` speaks for that."""
    plans = figures.sample.scenarios
    of = {name: capabilities_of(plan, domains.get(plan.domain)) for name, plan in plans.items()}
    found = figures.success_by(lambda group: of[group[0]])
    if safe and figures.sample.swept:
        found[UNDER_FAULTS] = safe
    return {name: found[name] for name in CAPABILITIES if name in found}
