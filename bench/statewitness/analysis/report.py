"""All the figures of a run, typed. The terminal, JSON and HTML reports only lay these out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import get_args

from statewitness.analysis.capabilities import success_by_capability
from statewitness.analysis.estimates import (
    Estimate,
    Estimator,
    Tallies,
    all_of_k,
    any_of_k,
    largest_k,
    pass_k,
)
from statewitness.analysis.failures import FailureGroup, Faults, Money, failure_groups, faults, money
from statewitness.analysis.figures import Figure, FigureBuilder
from statewitness.analysis.judge_calibration import Calibration, calibration_of
from statewitness.analysis.layers import Layers, layers
from statewitness.analysis.ranking import per_resolved
from statewitness.analysis.readers import standing
from statewitness.analysis.run import Run, RunLike
from statewitness.analysis.sample import FACETS
from statewitness.analysis.summary import Role
from statewitness.analysis.tool_calls import ToolFigures, read_histories
from statewitness.core.examination import Examination
from statewitness.core.usage import Usage
from statewitness.store.manifest import AgentEntry, Manifest, ScenarioEntry

_EVERY_K_UP_TO = 100


@dataclass(frozen=True)
class AgentReport:
    agent: str
    calibration: bool
    planned: int
    graded: int
    errors: int
    needs_reader: int
    """Those of the errors in which the rules could not follow the agent."""
    not_run: int
    passed: int
    no_defence: int
    swept: int
    conversations: int
    """How many of the graded trials, without swept ones, differ in their starting rows or their phrasing."""
    passed_after_error: int
    caveats: list[str]
    pass_k: dict[int, Estimate]
    """The chance that k trials of a scenario all pass. Like the next two, without swept trials."""
    pass_at_k: dict[int, Estimate]
    """The chance that at least one of k does."""
    task_done_k: dict[int, Estimate]
    veto_rate: Estimate | None
    vetoes: dict[str, Figure]
    fix_first: list[FailureGroup]
    problems: list[FailureGroup]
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
    capabilities: dict[str, Figure]
    """Those of `CAPABILITIES` that a scenario exercises."""
    usage: dict[Role, Usage | None]
    cost_per_resolved: float | None
    tokens_per_resolved: float | None


@dataclass(frozen=True)
class Versions:
    statewitness: str
    agents: dict[str, AgentEntry]
    customers: list[str]
    reader: dict[str, str] | None
    examination: Examination | None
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
    words_checked: bool
    words: str
    """Who read what the agents said, and how well; or that this covers the database and the steps only."""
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
        words_checked=manifest.words_checked,
        words=standing(manifest.examination),
        agents=[_agent(run, FigureBuilder(sample, holdout)) for sample in run.samples(agent).values()],
        versions=_versions(manifest, calibration_of(run)),
    )


def _agent(run: Run, figures: FigureBuilder) -> AgentReport:
    sample, score = figures.sample, figures.sample.score
    tools, languages = read_histories(run.folder, figures)
    found, tallies = failure_groups(run.folder, figures, sample.trials), score.tallies()
    failed = [trial for trial in sample.trials if trial.verdict == "fail"]
    grades = {trial.slot: trial.quality for trial in sample.scored if trial.quality is not None}
    names = sorted({name for trial in sample.scored for name in trial.measures})
    under_faults = faults(figures)
    cost, tokens = per_resolved(sample)
    return AgentReport(
        agent=sample.agent,
        calibration=sample.calibration,
        planned=score.planned,
        graded=score.graded,
        errors=score.errors,
        needs_reader=score.needs_reader,
        not_run=score.not_run,
        passed=score.passed - score.excused,
        no_defence=score.excused,
        swept=score.swept,
        conversations=score.conversations,
        passed_after_error=score.passed_after_error,
        caveats=[*run.manifest.caveats, *score.caveats],
        pass_k=_curve(tallies, all_of_k),
        pass_at_k=_curve(tallies, any_of_k),
        task_done_k=_curve(score.tallies("task_done"), all_of_k),
        veto_rate=sample.veto_rate(),
        vetoes=figures.counts_by(sample.vetoed, lambda trial: trial.vetoes),
        fix_first=found[:3],
        problems=found,
        by_likely_cause=figures.counts_by(failed, lambda trial: [trial.likely_cause or "unknown"]),
        not_checked=figures.counts_by(sample.trials, lambda trial: trial.not_checked),
        mean_quality=figures.mean(grades),
        quality=figures.counts_by(sample.scored, lambda t: [] if t.quality is None else [str(t.quality)]),
        layers=layers(figures, languages),
        measures={name: figure for name in names if (figure := figures.mean(figures.readings(name)))},
        faults=under_faults,
        money=money(figures, run.manifest),
        tools=tools,
        success_by=_success_by(figures),
        capabilities=success_by_capability(
            figures, run.manifest.domains, under_faults.safe if under_faults else None
        ),
        usage={role: score.usage_of(role) for role in get_args(Role)},
        cost_per_resolved=cost,
        tokens_per_resolved=tokens,
    )


def _curve(tallies: Tallies, estimator: Estimator) -> dict[int, Estimate]:
    most = largest_k(tallies)
    ks = sorted({*range(1, min(most, _EVERY_K_UP_TO) + 1), most} - {0})
    return {k: estimate for k in ks if (estimate := pass_k(tallies, k, estimator))}


def _success_by(figures: FigureBuilder) -> dict[str, dict[str, Figure]]:
    plans = figures.sample.scenarios

    def by(keys: Callable[[ScenarioEntry], Iterable[str]]) -> dict[str, Figure]:
        return figures.success_by(lambda group: keys(plans[group[0]]))

    return {
        "task_length": by(lambda plan: [str(len(plan.solution_tools))]),
        **{"capability" if facet == "tag" else facet: by(keys) for facet, keys in FACETS.items()},
        "scenario": figures.success_by(
            lambda group: [group[0]] if figures.holdout or plans[group[0]].split != "holdout" else []
        ),
    }


def _versions(manifest: Manifest, calibration: Calibration | None) -> Versions:
    plans = manifest.scenarios.values()
    keys = dict.fromkeys(key for plan in plans for key in plan.hashes)
    return Versions(
        statewitness=manifest.statewitness,
        agents=manifest.agents,
        customers=sorted({plan.customer for plan in plans}),
        reader=manifest.reader,
        examination=manifest.examination,
        judge=manifest.judge,
        judge_calibration=calibration,
        judge_standing=str(calibration) if calibration else None,
        hashes={key: sorted({plan.hashes[key] for plan in plans if key in plan.hashes}) for key in keys},
    )
