"""Exporting a sample of the judge's rulings for people to label, and importing their labels."""

import json
import math
import random
from dataclasses import dataclass
from pathlib import Path

from statewitness.analysis.judge_calibration import (
    Calibration,
    calibration_of,
    rulings_by_id,
    store_labels,
    stored_labels,
)
from statewitness.analysis.run import Run, RunLike
from statewitness.core.record import Slot, Trial
from statewitness.language.review_task import evidence
from statewitness.workflows.review.sheet import SheetRow, read_sheet, write_sheet
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class ExportedSample:
    rows: int
    """One for each statement about each trial."""
    trials: int
    priority: int
    """How many of those trials are high-risk or uncertain."""
    judged: int
    """How many trials the judge ruled on."""


def export_review(run: RunLike, out: str | Path, *, share: float = 0.2, seed: int = 0) -> ExportedSample:
    """Write every high-risk or uncertain trial, and a share of the rest, without the judge's rulings."""
    if not 0 <= share <= 1:
        raise BadInput(f"--share is a fraction from 0 to 1, not {share}.")
    run = _open_judged(run)
    priority: list[Slot] = []
    rest: list[Slot] = []
    for trial in run.trials():
        if trial.rulings:
            (priority if _is_priority(run, trial) else rest).append(trial.slot)
    if not priority and not rest:
        raise BadInput(f"The judge made no ruling in {run.path}. It needs a rubric, or retrieved articles.")
    rng = random.Random(f"review/{seed}")
    chosen = {*priority, *rng.sample(rest, math.ceil(round(share * len(rest), 9)))}
    if not chosen:
        raise BadInput(f"{run.path} has no high-risk or uncertain trial. Give a --share above 0.")
    groups = [_rows(trial) for trial in run.trials() if trial.slot in chosen]
    rng.shuffle(groups)  # otherwise a row's position would reveal its agent
    rows = [row for group in groups for row in group]
    write_sheet(Path(out), rows)
    return ExportedSample(len(rows), len(chosen), len(priority), len(priority) + len(rest))


def import_labels(run: RunLike, file: str | Path, *, encoding: str | None = None) -> Calibration:
    """Store a labelled file's labels in the run folder. They replace earlier ones for the same rows."""
    run = _open_judged(run)
    labels = read_sheet(Path(file), {key for trial in run.trials() for key in rulings_by_id(trial)}, encoding)
    store_labels(run, stored_labels(run) | labels)
    calibration = calibration_of(run)
    assert calibration
    return calibration


def _open_judged(given: RunLike) -> Run:
    run = Run.of(given)
    if run.manifest.judge is None:
        raise BadInput(f"{run.path} was run without --judge, so there are no rulings to review.")
    return run


def _is_priority(run: Run, trial: Trial) -> bool:
    route = run.manifest.scenarios[trial.scenario].route
    return (
        (route is not None and route.risk == "high")
        or any(finding.severity == "veto" for finding in trial.findings)
        or not all(ruling.certain for ruling in trial.rulings)
    )


def _rows(trial: Trial) -> list[SheetRow]:
    lines = []
    for seen in evidence(trial.history):
        if "speaker" in seen:
            # On one line, so that nobody's words can look like another speaker's turn.
            lines.append(f"{seen['speaker'].capitalize()}: {' '.join(seen['text'].split())}")
        else:
            arguments, result = (json.dumps(seen[key], ensure_ascii=False) for key in ("arguments", "result"))
            who, tool = (
                ("Call", seen["tool"]) if "tool" in seen else ("Customer's call", seen["customer_used"])
            )
            lines.append(f"{who}: {' '.join(tool.split())} {arguments} → {result}")
    transcript = "\n".join(lines)
    return [
        SheetRow(key, trial.scenario, ruling.item, transcript) for key, ruling in rulings_by_id(trial).items()
    ]
