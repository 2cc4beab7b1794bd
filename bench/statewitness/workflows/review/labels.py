"""A sample of the judge's rulings goes out for people to label, and their labels come back."""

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
from statewitness.analysis.run import Run
from statewitness.checks.judge.items import evidence
from statewitness.core.record import Slot, Trial
from statewitness.workflows.review.sheet import Row, read_sheet, write_sheet
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class Sample:
    rows: int
    """One for each statement about each trial."""
    trials: int
    priority: int
    """How many of those trials are high-risk or uncertain."""
    judged: int
    """How many trials the judge ruled on."""


def export_review(run: Run | str | Path, out: str | Path, *, share: float = 0.2, seed: int = 0) -> Sample:
    """Write every high-risk or uncertain trial, and a share of the rest, with no sign of any ruling."""
    if not 0 <= share <= 1:
        raise BadInput(f"--share is a fraction from 0 to 1, not {share}.")
    run = _judged(run)
    priority: list[Slot] = []
    rest: list[Slot] = []
    for trial in run.trials():
        if trial.rulings:
            (priority if _is_priority(run, trial) else rest).append(trial.slot)
    if not priority and not rest:
        raise BadInput(f"The judge made no ruling in {run.path}. It needs a rubric, or retrieved articles.")
    chance = random.Random(f"review/{seed}")
    chosen = {*priority, *chance.sample(rest, math.ceil(round(share * len(rest), 9)))}
    if not chosen:
        raise BadInput(f"{run.path} has no high-risk or uncertain trial. Give a --share above 0.")
    groups = [_rows(trial) for trial in run.trials() if trial.slot in chosen]
    chance.shuffle(groups)  # or a row's place would tell whose trial it is
    rows = [row for group in groups for row in group]
    write_sheet(Path(out), rows)
    return Sample(len(rows), len(chosen), len(priority), len(priority) + len(rest))


def import_labels(run: Run | str | Path, file: str | Path) -> Calibration:
    """Keep a labelled file's labels in the run folder. They replace earlier ones for the same rows."""
    run = _judged(run)
    labels = read_sheet(Path(file), {key for trial in run.trials() for key in rulings_by_id(trial)})
    store_labels(run, stored_labels(run) | labels)
    calibration = calibration_of(run)
    assert calibration
    return calibration


def _judged(given: Run | str | Path) -> Run:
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


def _rows(trial: Trial) -> list[Row]:
    lines = []
    for seen in evidence(trial.history):
        if "speaker" in seen:
            # On one line, so that nobody's words can pose as another's turn.
            lines.append(f"{seen['speaker'].capitalize()}: {' '.join(seen['text'].split())}")
        else:
            arguments, result = (json.dumps(seen[key], ensure_ascii=False) for key in ("arguments", "result"))
            lines.append(f"Call: {' '.join(seen['tool'].split())} {arguments} → {result}")
    transcript = "\n".join(lines)
    return [Row(key, trial.scenario, ruling.item, transcript) for key, ruling in rulings_by_id(trial).items()]
