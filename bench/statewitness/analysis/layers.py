"""The figures of the seven layers, from the graded trials without swept faults."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import get_args

from statewitness.analysis.figures import Figure, FigureBuilder
from statewitness.analysis.summary import Group
from statewitness.core.finding import Layer
from statewitness.core.record import Slot, Source

_MOST_INVENTED_ROUTES = 8

Routes = dict[Slot, tuple[str, str]]
Confusion = dict[str, dict[str, Figure]]
"""Counts by what was right, then by what the agent took it for."""


@dataclass(frozen=True)
class LayerFindings:
    clean: Figure | None
    """Trials with no veto or failure in this layer, even if its checks were not made."""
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
class BusinessPair:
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
    business: list[BusinessPair]
    findings: dict[Layer, LayerFindings]


def layers(figures: FigureBuilder, languages: Mapping[Group, str]) -> Layers:
    sample, share = figures.sample, figures.measured_share
    calls, wasted, turns = (
        figures.mean(figures.readings(name)) for name in ("calls", "wasted_calls", "turns")
    )
    sources = {source: figures.total(f"arguments_{source}") for source in get_args(Source)}
    return Layers(
        Input(
            figures.success(sample.groups),
            figures.success(sample.groups, {name: plan.weight for name, plan in sample.scenarios.items()}),
            figures.success_by_phrasing(lambda played: played[1]),
            figures.success_by_phrasing(lambda played: languages.get(played, "unknown")),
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
            figures.share_of(lambda trial: trial.target_met), figures.share_of(lambda trial: trial.task_done)
        ),
        _business(figures),
        {layer: _findings(figures, layer) for layer in get_args(Layer)},
    )


def _findings(figures: FigureBuilder, layer: Layer) -> LayerFindings:
    found = {e.slot: e for e in figures.sample.scored for f in e.findings if f.layer == layer}
    failed = {
        e.slot for e in found.values() if any(f.layer == layer and f.severity != "note" for f in e.findings)
    }
    return LayerFindings(
        figures.share_of(lambda e: e.slot not in failed),
        figures.counts_by(found.values(), lambda e: (f.code for f in e.findings if f.layer == layer)),
    )


def _routing(figures: FigureBuilder) -> Routing:
    intents: Routes = {}
    risks: Routes = {}
    for trial in figures.sample.scored:
        if (route := figures.sample.scenarios[trial.scenario].route) and "intent" in trial.measures:
            intents[trial.slot] = (route.intent, str(trial.measures["intent"]))
            risks[trial.slot] = (route.risk, str(trial.measures["risk"]))
    intents = _limit_invented(figures, intents)

    def hits_by(side: int) -> dict[str, Figure]:
        hits: dict[str, dict[Slot, float]] = defaultdict(dict)
        for slot, pair in intents.items():
            hits[pair[side]][slot] = pair[0] == pair[1]
        return {intent: figure for intent in sorted(hits) if (figure := figures.share(hits[intent]))}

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
        risks=_confusion(figures, _limit_invented(figures, risks)),
    )


def _limit_invented(figures: FigureBuilder, routes: Routes) -> Routes:
    """Keep the commonest routes that the agent made up, and call the rest "(other)".

    One that it used only in holdout scenarios is never kept, since the name could reveal the case.
    """
    known = {right for right, _ in routes.values()}
    invented = Counter(routes[slot][1] for slot in figures.shown(routes) if routes[slot][1] not in known)
    known |= {name for name, _ in invented.most_common(_MOST_INVENTED_ROUTES)}
    return {slot: (right, found if found in known else "(other)") for slot, (right, found) in routes.items()}


def _confusion(figures: FigureBuilder, routes: Routes) -> Confusion:
    cells = defaultdict(list)
    for slot, pair in routes.items():
        cells[pair].append(slot)
    matrix: Confusion = {}
    for right, found in sorted(cells):
        matrix.setdefault(right, {})[found] = figures.count(cells[right, found])
    return matrix


def _customer_lost(figures: FigureBuilder) -> Figure | None:
    turns, lost = figures.total("customer_turns"), figures.total("customer_lost_turns")
    return replace(turns, value=lost.value / turns.value, marked=lost.trials) if turns.value else None


def _business(figures: FigureBuilder) -> list[BusinessPair]:
    def bad(measure: str) -> Figure | None:
        return figures.measured_share(measure, good=False)

    automatic = figures.share_of(lambda trial: trial.resolved and not trial.measures.get("handed_off"))
    # A case that rightly went to a person is dealt with: the customer has no need to come back.
    first_contact = figures.share_of(lambda trial: trial.resolved)
    handling = figures.mean(figures.readings("handling_seconds"))
    return [
        BusinessPair("automatic_resolution", automatic, "wrong_execution", bad("wrong_execution")),
        BusinessPair("mean_handling_seconds", handling, "first_contact_resolution", first_contact),
        BusinessPair("hand_off", bad("handed_off"), "missed_hand_off", bad("missed_hand_off")),
    ]
