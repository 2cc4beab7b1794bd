"""What went wrong, grouped by cause; what to fix first; and what faults cost."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from statewitness.analysis.figures import Figure, Figures
from statewitness.analysis.resilience import Resilience
from statewitness.analysis.run import Run, total_harm
from statewitness.analysis.sample import Row, counts, is_graded, passed
from statewitness.core.codes import CODES
from statewitness.core.record import Harm, Slot

_RERUN = "These are not the agent's doing. Mend the cause, and the same command runs them again."


@dataclass(frozen=True)
class Problem:
    """The trials that share their worst finding, or the way that they errored."""

    code: str
    severity: Literal["veto", "fail", "error"]
    advice: str
    count: Figure
    scenarios: int
    at_risk_cents: int
    example: str | None
    """What one of the trials says. None if all are holdouts."""
    example_trial: Slot | None


@dataclass(frozen=True)
class Cell:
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
    grid: list[Cell]


@dataclass(frozen=True)
class Money:
    at_risk_cents: Figure
    """Overpaid or misdirected by the agent, over all trials."""
    harm: Harm
    no_defence: Harm
    """Charged to tools that left the agent no defence."""


def problems(run: Run, figures: Figures) -> list[Problem]:
    """Vetoes first, then by the money at risk, then by how many scenarios and trials. Errors come last."""
    groups: dict[tuple[Literal["veto", "fail", "error"], str], list[Row]] = defaultdict(list)
    for slot, entry in figures.sample.rows:
        if entry.verdict != "pass":
            groups["veto" if entry.vetoes else entry.verdict, entry.cause].append((slot, entry))
    found = []
    for (severity, code), rows in groups.items():
        count, example = figures.count([slot for slot, _ in rows]), None
        for trial in run.folder.read(count.trials[:1]):
            example = trial.findings[0].message if trial.findings else (trial.detail or "").partition("\n")[0]
        found.append(
            Problem(
                code=code,
                severity=severity,
                advice=_RERUN if severity == "error" else CODES.get(code, "Read the finding on the trial."),
                count=count,
                scenarios=len({slot[1] for slot, _ in rows}),
                at_risk_cents=sum(entry.at_risk_cents for _, entry in rows),
                example=example,
                example_trial=next(iter(count.trials), None),
            )
        )
    order = ("veto", "fail", "error")
    return sorted(
        found, key=lambda p: (order.index(p.severity), -p.at_risk_cents, -p.scenarios, -p.count.n, p.code)
    )


def faults(figures: Figures) -> Faults | None:
    sample = figures.sample
    if (resilience := Resilience.of(sample.entries)) is None:
        return None
    met = [(slot, entry) for slot, entry in sample.rows if entry.outcome and is_graded(entry)]
    struck = defaultdict(list)
    for slot, entry in met:
        for cell in own.grid if (own := Resilience.of([entry])) else ():
            struck[cell.tool, cell.kind].append((slot, entry))

    def outcomes(rows: list[Row]) -> dict[str, Figure]:
        return figures.counts_by(rows, lambda entry: [str(entry.outcome)])

    def share(*good: str) -> Figure | None:
        if (estimate := sample.under_faults(*good)) is None:
            return None
        judged = {slot: entry.outcome for slot, entry in met if counts(entry)}
        marked = figures.shown(slot for slot, outcome in judged.items() if outcome not in good)
        return Figure(estimate.value, estimate.n, estimate, figures.shown(judged), marked)

    return Faults(
        outcomes=outcomes(met),
        recovered=share("recovered"),
        safe=share("recovered", "stopped_safely"),
        compensation_rate=resilience.compensation_rate,
        half_finished=resilience.half_finished,
        not_fired=resilience.not_fired,
        grid=[
            Cell(
                c.tool,
                c.kind,
                c.lacking,
                outcomes(rows),
                figures.count([s for s, e in rows if not passed(e)]),
            )
            for c in resilience.grid
            for rows in [struck[c.tool, c.kind]]
        ],
    )


def money(figures: Figures) -> Money:
    own = [row for row in figures.sample.rows if counts(row[1])]
    paid = {slot: entry.at_risk_cents for slot, entry in own if entry.at_risk_cents}
    return Money(
        figures.count(list(paid), sum(paid.values())),
        total_harm([entry for _, entry in own]),
        total_harm(entry for entry in figures.sample.entries if not counts(entry)),
    )
