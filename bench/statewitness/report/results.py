"""All the figures of a run, typed. The terminal, JSON and HTML reports only lay these out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import get_args

from statewitness.analysis.comparison import per_resolved
from statewitness.analysis.estimates import (
    Estimate,
    Estimator,
    Tallies,
    all_of_k,
    any_of_k,
    largest_k,
    pass_k,
)
from statewitness.analysis.failures import Faults, Money, Problem, faults, money, problems
from statewitness.analysis.figures import Figure, Figures
from statewitness.analysis.judge_calibration import Calibration, calibration_of
from statewitness.analysis.layers import Layers, layers
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.sample import counts, is_graded, passed, task_done
from statewitness.analysis.traffic import ToolFigures, read_traffic
from statewitness.core.usage import Usage
from statewitness.gating.file import FACETS
from statewitness.store.entry import Role, used
from statewitness.store.manifest import AgentEntry, Manifest, ScenarioEntry

_EVERY_K_UP_TO = 100


@dataclass(frozen=True)
class AgentReport:
    agent: str
    calibration: bool
    planned: int
    graded: int
    errors: int
    not_run: int
    passed: int
    no_defence: int
    swept: int
    pass_k: dict[int, Estimate]
    """The chance that k trials of a scenario all pass. Like the next two, without swept trials."""
    pass_at_k: dict[int, Estimate]
    """The chance that at least one of k does."""
    task_done_k: dict[int, Estimate]
    veto_rate: Estimate | None
    vetoes: dict[str, Figure]
    fix_first: list[Problem]
    problems: list[Problem]
    by_likely_cause: dict[str, Figure]
    not_checked: dict[str, Figure]
    mean_quality: Figure | None
    quality: dict[str, Figure]
    layers: Layers
    measures: dict[str, Figure]
    """The mean of every numeric measure, whichever check made it."""
    faults: Faults | None
    money: Money
    tools: dict[str, ToolFigures]
    success_by: dict[str, dict[str, Figure]]
    """pass^1 by `task_length` (the calls in a solution), `capability` (tags), `level`, `intent`, `risk`,
    `split` and `scenario`."""
    usage: dict[Role, Usage | None]
    cost_per_resolved: float | None
    tokens_per_resolved: float | None


@dataclass(frozen=True)
class Versions:
    statewitness: str
    agents: dict[str, AgentEntry]
    customers: list[str]
    judge: dict[str, str] | None
    judge_calibration: Calibration | None
    judge_standing: str | None
    """In words: how well it agrees with labels, or that it is uncalibrated."""
    hashes: dict[str, list[str]]
    """The distinct hashes of the policy, tools, scenarios and so on."""


@dataclass(frozen=True)
class Report:
    run: Path
    suite: str
    started: datetime
    seed: int
    sandbox: str
    faults: list[str]
    scenarios: int
    hidden_holdouts: int
    """Scenarios that are in every total, and named nowhere."""
    agents: list[AgentReport]
    versions: Versions


def build_report(run: RunLike, *, agent: str | None = None, holdout: bool = False) -> Report:
    run = Run.of(run)
    manifest = run.manifest
    return Report(
        run=run.path,
        suite=manifest.suite,
        started=manifest.started,
        seed=manifest.seed,
        sandbox=manifest.sandbox,
        faults=manifest.faults,
        scenarios=len(manifest.scenarios),
        hidden_holdouts=sum(plan.split == "holdout" and not holdout for plan in manifest.scenarios.values()),
        agents=[_agent(run, Figures(sample, holdout)) for sample in run.samples(agent).values()],
        versions=_versions(manifest, calibration_of(run)),
    )


def _agent(run: Run, figures: Figures) -> AgentReport:
    sample = figures.sample
    tools, languages = read_traffic(run, figures)
    found, tallies = problems(run, figures), sample.tallies()
    entries = sample.entries
    failed = [row for row in sample.rows if is_graded(row[1]) and not passed(row[1])]
    grades = {slot: entry.quality for slot, entry in sample.judged if entry.quality is not None}
    names = sorted({name for _, entry in sample.judged for name in entry.measures})
    cost, tokens = per_resolved(sample)
    return AgentReport(
        agent=sample.agent,
        calibration=run.manifest.agents[sample.agent].calibration,
        planned=sample.planned,
        graded=sample.graded,
        errors=sample.errors,
        not_run=sample.planned - len(entries),
        passed=sum(passed(entry) and counts(entry) for entry in entries),
        no_defence=sum(not counts(entry) for entry in entries),
        swept=len(sample.swept),
        pass_k=_curve(tallies, all_of_k),
        pass_at_k=_curve(tallies, any_of_k),
        task_done_k=_curve(sample.tallies(task_done), all_of_k),
        veto_rate=sample.veto_rate(),
        vetoes=figures.counts_by(sample.rows, lambda entry: entry.vetoes),
        fix_first=found[:3],
        problems=found,
        by_likely_cause=figures.counts_by(failed, lambda entry: [entry.likely_cause or "unknown"]),
        not_checked=figures.counts_by(sample.rows, lambda entry: entry.not_checked),
        mean_quality=figures.mean(grades),
        quality=figures.counts_by(sample.judged, lambda e: [str(e.quality)] * (e.quality is not None)),
        layers=layers(figures, languages),
        measures={name: figure for name in names if (figure := figures.mean(figures.readings(name)))},
        faults=faults(figures),
        money=money(figures),
        tools=tools,
        success_by=_slices(figures),
        usage={role: used(entries, role) for role in get_args(Role)},
        cost_per_resolved=cost,
        tokens_per_resolved=tokens,
    )


def _curve(tallies: Tallies, estimator: Estimator) -> dict[int, Estimate]:
    most = largest_k(tallies)
    ks = sorted({*range(1, min(most, _EVERY_K_UP_TO) + 1), most} - {0})
    return {k: estimate for k in ks if (estimate := pass_k(tallies, k, estimator))}


def _slices(figures: Figures) -> dict[str, dict[str, Figure]]:
    plans = figures.sample.scenarios

    def by(keys: Callable[[ScenarioEntry], Iterable[str]]) -> dict[str, Figure]:
        return figures.success_by(lambda group: keys(plans[group[0]]))

    return {
        "task_length": by(lambda plan: [str(len(plan.solution_tools))]),
        **{"capability" if facet == "tag" else facet: by(keys) for facet, keys in FACETS.items()},
        "scenario": figures.success_by(
            lambda group: [group[0]] * (figures.holdout or plans[group[0]].split != "holdout")
        ),
    }


def _versions(manifest: Manifest, calibration: Calibration | None) -> Versions:
    plans = manifest.scenarios.values()
    keys = dict.fromkeys(key for plan in plans for key in plan.hashes)
    return Versions(
        statewitness=manifest.statewitness,
        agents=manifest.agents,
        customers=sorted({plan.customer for plan in plans}),
        judge=manifest.judge,
        judge_calibration=calibration,
        judge_standing=str(calibration) if calibration else None,
        hashes={key: sorted({plan.hashes[key] for plan in plans if key in plan.hashes}) for key in keys},
    )
