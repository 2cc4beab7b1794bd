"""A run as flat tables, for pandas and for spreadsheets."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields

from statewitness.analysis.sample import Sample
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.tool_calls import CallSummary, RecordedHistory, calls_of
from statewitness.store.folder import RunFolder, without_history
from statewitness.store.manifest import Manifest, ScenarioEntry
from statewitness_sandbox.errors import BadInput, unknown

Table = tuple[list[str], Iterable[list[object]]]
"""The columns, and the rows."""

_SLOT = ["agent", "scenario", "variant", "trial"]
_SCENARIO = ["split", "level", "intent", "risk", "tags", "information", "weight"]
_RESULT = ["phrasing", "verdict", "ending", "outcome", "target_met", "task_done", "quality", "likely_cause"]
_MONEY = ["overpaid_cents", "underpaid_cents", "misdirected_cents", "currency", "overcharged_cents"]


def tabulate(table: str, folder: RunFolder, samples: Sequence[Sample], holdout: bool) -> Table:
    shown = [sample.where(lambda plan: holdout or plan.split != "holdout") for sample in samples]
    trials = [trial for sample in shown for trial in sample.trials]
    tables = {
        "trials": lambda: _trials(folder.manifest, trials),
        "scenarios": lambda: _scenarios(folder.manifest, shown),
        "findings": lambda: _findings(folder, [trial for trial in trials if trial.findings]),
        "calls": lambda: _calls(folder, trials),
    }
    if table not in tables:
        raise BadInput(unknown("table", table, tables))
    return tables[table]()


def _scenario_cells(plan: ScenarioEntry) -> list[object]:
    route = (plan.route.intent, plan.route.risk) if plan.route else (None, None)
    return [plan.split, plan.level, *route, ", ".join(plan.tags), plan.information, plan.weight]


def _trials(manifest: Manifest, trials: Sequence[TrialSummary]) -> Table:
    measures = sorted({name for trial in trials for name in trial.measures})

    def row(trial: TrialSummary) -> list[object]:
        usage, others = trial.usage, trial.other_currencies
        return [
            *trial.slot,
            manifest.agents[trial.slot[0]].calibration,
            *_scenario_cells(manifest.scenarios[trial.scenario]),
            *(getattr(trial, name) for name in (*_RESULT, "seconds", "swept", "draw")),
            ", ".join(dict.fromkeys(finding.code for finding in trial.findings)),
            len(trial.vetoes),
            ", ".join(trial.not_checked),
            *(getattr(trial, name) for name in _MONEY),
            json.dumps([{name: getattr(h, name) for name in _MONEY} for h in others]) if others else None,
            *((usage.tokens, usage.cost) if usage else (None, None)),
            *(trial.measures.get(name) for name in measures),
        ]

    columns = [*_SLOT, "calibration", *_SCENARIO, *_RESULT, "seconds", "swept", "draw", "codes", "vetoes"]
    columns += ["not_checked", *_MONEY, "other_currencies", "tokens", "cost"]
    return columns + [f"measured_{name}" if name in columns else name for name in measures], map(row, trials)


def _scenarios(manifest: Manifest, samples: Sequence[Sample]) -> Table:
    def rows() -> Iterator[list[object]]:
        for sample in samples:
            for (name, phrasing), each in sample.score.groups.items():
                counts = [each.planned, each.graded, each.errors, each.excused, each.passed]
                cells = _scenario_cells(sample.scenarios[name])
                yield [sample.agent, name, phrasing, *cells, *counts, manifest.words_checked]

    counts = ["planned", "graded", "errors", "no_defence", "passed"]
    return ["agent", "scenario", "phrasing", *_SCENARIO, *counts, "words_checked"], rows()


def _findings(folder: RunFolder, trials: Sequence[TrialSummary]) -> Table:
    names = ["code", "layer", "severity", "step", "message"]
    records = folder.read_at((trial.offset for trial in trials), without_history)
    rows = ([*each.slot, *(getattr(f, name) for name in names)] for each in records for f in each.findings)
    return _SLOT + names, rows


def _calls(folder: RunFolder, trials: Sequence[TrialSummary]) -> Table:
    histories = folder.read_at((trial.offset for trial in trials), RecordedHistory.model_validate_json)
    pairs = zip(trials, histories, strict=True)
    rows = ([*trial.slot, *vars(call).values()] for trial, history in pairs for call in calls_of(history))
    return _SLOT + [each.name for each in fields(CallSummary)], rows
