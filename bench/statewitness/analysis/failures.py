"""What went wrong, grouped by cause; what to fix first; and what faults cost."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from statewitness.analysis.figures import Figure, FigureBuilder
from statewitness.analysis.readers import NAME_A_READER
from statewitness.analysis.resilience import GOOD_OUTCOMES, GridCell, grid_faults
from statewitness.analysis.stops import UNFINISHED, WAIT_AND_RETRY, gave_up
from statewitness.analysis.summary import TrialSummary
from statewitness.core.record import Harm, Slot, Trial
from statewitness.store.folder import RunFolder
from statewitness.store.manifest import Manifest

FailureSeverity = Literal["veto", "fail", "error"]

_RERUN = "These are not the agent's doing. Fix the cause, and the same command runs them again."
_NEEDS_READER = f"The rules could not follow the agent, so these count as not passed. {NAME_A_READER}"


@dataclass(frozen=True)
class FailureGroup:
    """The trials that share their worst finding, or the way that they errored."""

    code: str
    severity: FailureSeverity
    advice: str
    count: Figure
    scenarios: int
    at_risk_cents: int
    harm: Harm
    example: str | None
    """The message from one of the trials. None if all are holdouts."""
    example_trial: Slot | None
    under_faults: int
    """How many of the trials met a fault."""


@dataclass(frozen=True)
class GridCellFigures:
    tool: str
    kind: str
    lacking: str | None
    outcomes: dict[str, Figure]
    failed: Figure
    """A trial can reach its target, and so have recovered, and still fail another check."""


@dataclass(frozen=True)
class Faults:
    outcomes: dict[str, Figure]
    recovered: Figure | None
    safe: Figure | None
    """Recovered, or stopped safely."""
    compensation_rate: float | None
    half_finished: int
    not_fired: int
    sampled: int | None
    """After a covering sweep, the trials drawn at random. The rates are of those alone."""
    grid: list[GridCellFigures]


@dataclass(frozen=True)
class Money:
    at_risk_cents: Figure
    """Overpaid, overcharged or misdirected, over all trials, whoever is to blame."""
    harm: Harm
    no_defence: Harm
    """The part of `harm` that is charged to tools that left the agent no defence."""
    underpaid_cents: Figure
    """Owed and not paid. It is no part of `at_risk_cents`."""
    measured: bool
    """False if no trial was graded, or money could have moved uncounted. Nothing lost then proves nothing."""


def failure_groups(
    folder: RunFolder, figures: FigureBuilder, trials: Iterable[TrialSummary]
) -> list[FailureGroup]:
    """Vetoes first, then by money paid wrongly or still owed, then by scenarios and trials. Errors last."""
    groups: dict[tuple[FailureSeverity, str], dict[Slot, TrialSummary]] = defaultdict(dict)
    for trial in trials:
        if trial.verdict != "pass":
            groups["veto" if trial.vetoes else trial.verdict, trial.failure][trial.slot] = trial
    found, advice = [], folder.manifest.advice
    for (severity, code), members in groups.items():
        count, example = figures.count(list(members)), None
        for first in folder.read_at((members[s].offset for s in count.trials[:1]), Trial.model_validate_json):
            example = first.findings[0].message if first.findings else (first.detail or "").partition("\n")[0]
        harm = Harm.total(trial.harm for trial in members.values())
        found.append(
            FailureGroup(
                code=code,
                severity=severity,
                advice=_error_advice(members.values())
                if severity == "error"
                else _retry_advice(folder, code, members.values())
                or advice.get(code, "Read the finding on the trial."),
                count=count,
                scenarios=len({trial.scenario for trial in members.values()}),
                at_risk_cents=harm.at_risk_cents,
                harm=harm,
                example=example,
                example_trial=next(iter(count.trials), None),
                under_faults=sum(any(each.fired for each in trial.faults) for trial in members.values()),
            )
        )
    order = get_args(FailureSeverity)
    return sorted(
        found, key=lambda p: (order.index(p.severity), -p.harm.lost_cents, -p.scenarios, -p.count.n, p.code)
    )


def _retry_advice(folder: RunFolder, code: str, trials: Collection[TrialSummary]) -> str | None:
    """Only if it fits every one of the trials."""
    if code not in UNFINISHED or not all(trial.outcome for trial in trials):
        return None
    records = folder.read_at((trial.offset for trial in trials), Trial.model_validate_json)
    return WAIT_AND_RETRY if all(map(gave_up, records)) else None


def _error_advice(trials: Iterable[TrialSummary]) -> str:
    return " ".join(dict.fromkeys(_NEEDS_READER if trial.needs_reader else _RERUN for trial in trials))


def faults(figures: FigureBuilder) -> Faults | None:
    if not (resilience := figures.sample.score.resilience):
        return None
    faulted = [trial for trial in figures.sample.trials if trial.outcome and trial.graded]
    by_cell = defaultdict(list)
    for trial in faulted:
        for fault in grid_faults(trial):
            by_cell[fault.tool, fault.kind].append(trial)

    def outcomes(trials: list[TrialSummary]) -> dict[str, Figure]:
        return figures.counts_by(trials, lambda trial: [str(trial.outcome)])

    def share(name: str) -> Figure | None:
        if (rate := resilience.rate(name)) is None:
            return None
        counted = {
            trial.slot: trial.outcome for trial in faulted if not trial.excused and resilience.is_rated(trial)
        }
        marked = figures.shown(slot for slot in counted if counted[slot] not in GOOD_OUTCOMES[name])
        return Figure(rate.value, rate.n, rate.estimate(), figures.shown(counted), marked)

    def cell_figures(cell: GridCell) -> GridCellFigures:
        trials = by_cell[cell.tool, cell.kind]
        failed = figures.count([trial.slot for trial in trials if not trial.passed])
        return GridCellFigures(cell.tool, cell.kind, cell.lacking, outcomes(trials), failed)

    return Faults(
        outcomes=outcomes(faulted),
        recovered=share("recovered"),
        safe=share("safe"),
        compensation_rate=resilience.compensation_rate,
        half_finished=resilience.half_finished,
        not_fired=resilience.not_fired,
        sampled=resilience.sampled,
        grid=list(map(cell_figures, resilience.grid)),
    )


def money(figures: FigureBuilder, manifest: Manifest) -> Money:
    sample, harm = figures.sample, figures.sample.score.harm
    at_risk = figures.count([trial.slot for trial in sample.paid_wrongly], sample.at_risk_cents)
    owing = [trial.slot for trial in sample.trials if trial.harm.has("underpaid")]
    undefended = Harm.total(trial.harm for trial in sample.trials if trial.excused)
    measured = (
        sample.score.graded > 0
        and any(domain.payouts is not False for domain in manifest.domains.values())
        and not any("money" in trial.not_checked for trial in sample.trials)
    )
    return Money(at_risk, harm, undefended, figures.count(owing, harm.underpaid_cents), measured)
