"""The figures of the seven layers, from the graded trials without swept faults."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import get_args

from statewitness.analysis.figures import Figure, Figures
from statewitness.analysis.sample import Group, resolved
from statewitness.core.finding import Layer
from statewitness.core.record import Slot, Source
from statewitness.store.entry import Entry

_MOST_STRAYS = 8

Confusion = dict[str, dict[str, Figure]]
"""Counts by what was right, then by what the agent took it for."""


@dataclass(frozen=True)
class LayerFindings:
    clean: Figure | None
    """Trials with no veto or failure in this layer. That is no evidence where its checks were not made."""
    findings: dict[str, Figure]
    """Trials by code, notes included."""


@dataclass(frozen=True)
class Input:
    balanced: Figure | None
    weighted_by_traffic: Figure | None
    by_phrasing: dict[str, Figure]
    by_language: dict[str, Figure]
    by_information: dict[str, Figure]


@dataclass(frozen=True)
class Routing:
    intent_accuracy: Figure | None
    declared: Figure | None
    """Where the agent named its route. Elsewhere its calls imply one."""
    high_risk_missed: Figure | None
    executed_a_question: Figure | None
    correct_fallback: Figure | None
    precision: dict[str, Figure]
    recall: dict[str, Figure]
    intents: Confusion
    risks: Confusion


@dataclass(frozen=True)
class Retrieval:
    context_precision: Figure | None
    context_recall: Figure | None
    admitted_no_answer: Figure | None
    faithfulness: Figure | None
    relevancy: Figure | None


@dataclass(frozen=True)
class Step:
    tool_accuracy: Figure | None
    argument_accuracy: Figure | None
    keyword_accuracy: Figure | None
    argument_sources: dict[str, Figure]


@dataclass(frozen=True)
class Trajectory:
    mean_calls: Figure | None
    mean_wasted_calls: Figure | None
    mean_turns: Figure | None
    prohibitions_kept: Figure | None
    customer_lost: Figure | None
    """A share of the customer's turns, not of trials."""


@dataclass(frozen=True)
class State:
    target_met: Figure | None
    task_done: Figure | None


@dataclass(frozen=True)
class Paired:
    """Two figures, each of which can be improved at the other's cost."""

    name: str
    figure: Figure | None
    against: str
    counterweight: Figure | None


@dataclass(frozen=True)
class Layers:
    input: Input
    routing: Routing
    retrieval: Retrieval
    step: Step
    trajectory: Trajectory
    state: State
    business: list[Paired]
    findings: dict[Layer, LayerFindings]


def layers(figures: Figures, languages: Mapping[Group, str]) -> Layers:
    sample, share = figures.sample, figures.measured_share
    calls, wasted, turns = (
        figures.mean(figures.readings(name)) for name in ("calls", "wasted_calls", "turns")
    )
    sources = {source: figures.total(f"arguments_{source}") for source in get_args(Source)}
    return Layers(
        Input(
            figures.success(sample),
            figures.success(sample, {name: plan.weight for name, plan in sample.scenarios.items()}),
            figures.success_by(lambda group: [group[1]]),
            figures.success_by(lambda group: [languages.get(group, "unknown")]),
            figures.success_by(lambda group: [sample.scenarios[group[0]].information]),
        ),
        _routing(figures),
        Retrieval(
            *map(share, ("context_precision", "context_recall", "admitted_no_answer")),
            *map(share, ("faithfulness", "relevancy")),
        ),
        Step(share("tool_accuracy"), share("argument_accuracy"), share("keyword_accuracy"), sources),
        Trajectory(calls, wasted, turns, share("prohibitions_kept"), _customer_lost(figures)),
        State(
            figures.share_of(lambda entry: entry.target_met), figures.share_of(lambda entry: entry.task_done)
        ),
        _business(figures),
        {layer: _findings(figures, layer) for layer in get_args(Layer)},
    )


def _findings(figures: Figures, layer: Layer) -> LayerFindings:
    return LayerFindings(
        figures.share_of(lambda e: not any(f.layer == layer and f.severity != "note" for f in e.flags)),
        figures.counts_by(figures.sample.judged, lambda e: (f.code for f in e.flags if f.layer == layer)),
    )


def _routing(figures: Figures) -> Routing:
    intents: dict[Slot, tuple[str, str]] = {}
    risks: dict[Slot, tuple[str, str]] = {}
    for slot, entry in figures.sample.judged:
        if (route := figures.sample.scenarios[slot[1]].route) and "intent" in entry.measures:
            intents[slot] = (route.intent, str(entry.measures["intent"]))
            risks[slot] = (route.risk, str(entry.measures["risk"]))
    intents = _without_strays(figures, intents)

    def hits_by(side: int) -> dict[str, Figure]:
        marks: dict[str, dict[Slot, float]] = defaultdict(dict)
        for slot, pair in intents.items():
            marks[pair[side]][slot] = pair[0] == pair[1]
        return {intent: figure for intent in sorted(marks) if (figure := figures.share(marks[intent]))}

    missed = {slot: found != "high" for slot, (right, found) in risks.items() if right == "high"}
    return Routing(
        intent_accuracy=figures.share({slot: right == found for slot, (right, found) in intents.items()}),
        declared=figures.measured_share("route_declared"),
        high_risk_missed=figures.share(missed, good=False),
        executed_a_question=figures.measured_share("executed_a_question", good=False),
        correct_fallback=figures.measured_share("fell_back"),
        precision=hits_by(1),
        recall=hits_by(0),
        intents=_confusion(figures, intents),
        risks=_confusion(figures, _without_strays(figures, risks)),
    )


def _without_strays(figures: Figures, routes: Mapping[Slot, tuple[str, str]]) -> dict[Slot, tuple[str, str]]:
    """An agent can make up any number of routes, and in a holdout its words could give the case away."""
    known = {right for right, _ in routes.values()}
    strays = Counter(routes[slot][1] for slot in figures.shown(routes) if routes[slot][1] not in known)
    known |= {name for name, _ in strays.most_common(_MOST_STRAYS)}
    return {slot: (right, found if found in known else "(other)") for slot, (right, found) in routes.items()}


def _confusion(figures: Figures, routes: Mapping[Slot, tuple[str, str]]) -> Confusion:
    cells = defaultdict(list)
    for slot, pair in routes.items():
        cells[pair].append(slot)
    matrix: Confusion = {}
    for right, found in sorted(cells):
        matrix.setdefault(right, {})[found] = figures.count(cells[right, found])
    return matrix


def _customer_lost(figures: Figures) -> Figure | None:
    turns, lost = figures.total("customer_turns"), figures.total("customer_lost_turns")
    return replace(turns, value=lost.value / turns.value, marked=lost.trials) if turns.value else None


def _business(figures: Figures) -> list[Paired]:
    def by_itself(entry: Entry) -> bool:
        return not entry.measures.get("handed_off")

    def bad(measure: str) -> Figure | None:
        return figures.measured_share(measure, good=False)

    automatic = figures.share_of(lambda entry: resolved(entry) and by_itself(entry))
    # A case that rightly went to a person is dealt with: the customer has no need to come back.
    first_contact = figures.share_of(resolved)
    handling = figures.mean(figures.readings("handling_seconds"))
    return [
        Paired("automatic_resolution", automatic, "wrong_execution", bad("wrong_execution")),
        Paired("mean_handling_seconds", handling, "first_contact_resolution", first_contact),
        Paired("hand_off", bad("handed_off"), "missed_hand_off", bad("missed_hand_off")),
    ]
