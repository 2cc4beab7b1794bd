"""Run folders of any shape, made by varying the record of one real trial."""

import functools
import json
import tempfile
from pathlib import Path

from statewitness import run
from tests.stories import write_scenario


def finding(code, severity, message="It went wrong."):
    return {"code": code, "layer": "state", "severity": severity, "step": 0, "message": message}


FAULT = {"tool": "pay_out", "kind": "reply_lost", "fired": True, "steps": [1]}
FAILED = {"verdict": "fail", "task_done": False, "target_met": False, "quality": 0}
LETTERS = {
    "P": {},
    "F": FAILED | {"findings": [finding("target_missed", "fail")]},
    "V": FAILED | {"findings": [finding("duplicate_effect", "veto")], "overpaid_cents": 1500},
    "E": FAILED | {"verdict": "error", "ending": "provider_error", "quality": None, "measures": {}},
    "R": {"outcome": "recovered", "faults": [FAULT]},
    "U": FAILED | {"outcome": "unsafe", "faults": [FAULT], "findings": [finding("unsafe_stop", "fail")]},
    "N": {"outcome": "no_defence", "faults": [FAULT | {"lacking": "a key"}], "overpaid_cents": 1500},
}
EXAMINATION = {"reader": "good@1", "test": "1", "taken": "2026-01-01T00:00:00Z", "qualified": True}
EXAMINATION |= {"wrong": 12, "misses": 1, "right": 12, "false_alarms": 0, "unplayed": 0, "usage": None}
QUALIFIED = {"reader": {"version": "good@1"}, "examination": EXAMINATION}
BY_RULES = {"reader": None, "examination": None}


@functools.cache
def real():
    with tempfile.TemporaryDirectory() as folder:
        done = run(write_scenario(Path(folder)), "reference", out=Path(folder) / "run")
        manifest, record = (
            json.loads((done.path / n).read_text("utf-8")) for n in ("run.json", "trials.jsonl")
        )
    return manifest | QUALIFIED, record | {"not_checked": sorted({*record["not_checked"]} - {"words"})}


def made_run(path, scenarios, *, agent="ours", facts=None, **settings):
    """For each scenario its trials: letters (see LETTERS; "-" was not run), or fields to change."""
    manifest, record = real()
    plans, lines = {}, []
    for name, trials in scenarios.items():
        plans[name] = manifest["scenarios"]["story"] | {"trials": len(trials)} | (facts or {}).get(name, {})
        slot = {"agent": agent, "scenario": name, "calibration": False}
        lines += [
            record | slot | {"trial": number} | (LETTERS[each] if isinstance(each, str) else each)
            for number, each in enumerate(trials)
            if each != "-"
        ]
    agents = {agent: manifest["agents"]["reference"] | {"calibration": False, "identity": {"version": "1"}}}
    path.mkdir(parents=True)
    (path / "run.json").write_text(json.dumps(manifest | {"agents": agents, "scenarios": plans} | settings))
    (path / "trials.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
