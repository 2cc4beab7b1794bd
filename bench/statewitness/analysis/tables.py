"""A run as flat tables, for pandas and for spreadsheets."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields

from pydantic import BaseModel

from statewitness.analysis.run import Run
from statewitness.analysis.sample import Row, counts, is_graded, passed
from statewitness.analysis.traffic import CallFacts, Outline, calls_of
from statewitness.core.finding import Finding
from statewitness.store.manifest import ScenarioEntry
from statewitness_sandbox.errors import BadInput, unknown

Table = tuple[list[str], Iterable[list[object]]]
"""The columns, and the rows."""

_SLOT = ["agent", "scenario", "variant", "trial"]
_FACTS = ["split", "level", "intent", "risk", "tags", "information", "weight"]
_AS_KEPT = [
    "phrasing",
    "verdict",
    "ending",
    "outcome",
    "target_met",
    "task_done",
    "quality",
    "likely_cause",
    "seconds",
]
_MONEY = ["overpaid_cents", "underpaid_cents", "misdirected_cents"]


class _Findings(BaseModel):
    findings: list[Finding]


def _facts(plan: ScenarioEntry) -> list[object]:
    route = (plan.route.intent, plan.route.risk) if plan.route else (None, None)
    return [plan.split, plan.level, *route, ", ".join(plan.tags), plan.information, plan.weight]


def _rows(run: Run, agent: str | None, holdout: bool) -> list[Row]:
    samples = run.samples(agent).values()
    slots = (slot for sample in samples for slot in sample.shown((slot for slot, _ in sample.rows), holdout))
    return [(slot, run.folder.entries[slot]) for slot in slots]


def _trials(run: Run, agent: str | None, holdout: bool) -> Table:
    rows = _rows(run, agent, holdout)
    measures = sorted({name for _, entry in rows for name in entry.measures})

    def lines() -> Iterator[list[object]]:
        for slot, entry in rows:
            usage = entry.usage
            yield [
                *slot,
                run.manifest.agents[slot[0]].calibration,
                *_facts(run.manifest.scenarios[slot[1]]),
                *(getattr(entry, name) for name in _AS_KEPT),
                slot[2] != entry.phrasing,
                ", ".join(dict.fromkeys(flag.code for flag in entry.flags)),
                len(entry.vetoes),
                ", ".join(entry.not_checked),
                *(getattr(entry.harm, name) for name in _MONEY),
                *((usage.tokens, usage.cost) if usage else (None, None)),
                *(entry.measures.get(name) for name in measures),
            ]

    columns = [*_SLOT, "calibration", *_FACTS, *_AS_KEPT, "swept", "codes", "vetoes", "not_checked", *_MONEY]
    columns += ["tokens", "cost"]
    return columns + [f"measured_{name}" if name in columns else name for name in measures], lines()


def _scenarios(run: Run, agent: str | None, holdout: bool) -> Table:
    def lines() -> Iterator[list[object]]:
        for sample in run.samples(agent).values():
            for (name, phrasing), group in sample.groups.items():
                if holdout or sample.scenarios[name].split != "holdout":
                    run_ones = [entry for entry in group if entry]
                    graded, excused = sum(map(is_graded, group)), sum(not counts(each) for each in group)
                    passes = sum(passed(each) and counts(each) for each in run_ones)
                    totals = [len(group), graded, len(run_ones) - graded, excused, passes]
                    yield [sample.agent, name, phrasing, *_facts(sample.scenarios[name]), *totals]

    totals = ["planned", "graded", "errors", "no_defence", "passed"]
    return ["agent", "scenario", "phrasing", *_FACTS, *totals], lines()


def _findings(run: Run, agent: str | None, holdout: bool) -> Table:
    slots = [slot for slot, entry in _rows(run, agent, holdout) if entry.flags]
    names = ["code", "layer", "severity", "step", "message"]
    records = zip(slots, run.folder.read_as(_Findings, slots), strict=True)
    return _SLOT + names, (
        [*slot, *(getattr(each, name) for name in names)]
        for slot, record in records
        for each in record.findings
    )


def _calls(run: Run, agent: str | None, holdout: bool) -> Table:
    slots = [slot for slot, _ in _rows(run, agent, holdout)]
    records = zip(slots, run.folder.read_as(Outline, slots), strict=True)
    lines = ([*slot, *vars(call).values()] for slot, outline in records for call in calls_of(outline))
    return _SLOT + [each.name for each in fields(CallFacts)], lines


_TABLES: dict[str, Callable[[Run, str | None, bool], Table]] = {
    "trials": _trials,
    "scenarios": _scenarios,
    "findings": _findings,
    "calls": _calls,
}


def tabulate(run: Run, table: str, *, agent: str | None = None, holdout: bool = False) -> Table:
    if table not in _TABLES:
        raise BadInput(unknown("table", table, _TABLES))
    return _TABLES[table](run, agent, holdout)
