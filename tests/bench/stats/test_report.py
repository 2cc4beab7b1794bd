"""A run's figures, frames and CSV."""

import csv
import io
import json

import pytest

from statewitness import Run, run
from statewitness.analysis.report import build_report
from statewitness.report.csv_file import write_csv
from statewitness.report.data import to_json
from tests.bench.stats.made_runs import FAULT, LETTERS, finding, made_run
from tests.stories import command, write_scenario


def test_a_real_run_is_reported_in_the_promised_shape(tmp_path):
    suite = write_scenario(tmp_path / "suite")
    done = run(suite, ["blind-retry", "idle"], k=2, faults="pay_out=request_lost", out=tmp_path / "run")
    retrying, idle = json.loads(to_json(build_report(done)))["agents"]

    assert (idle["planned"], idle["graded"], idle["errors"]) == (2, 2, 0)
    assert idle["pass_k"]["2"]["value"] == idle["task_done_k"]["1"]["low"] == 0 < idle["pass_k"]["1"]["high"]
    tool = retrying["tools"]["pay_out"]
    assert [tool[key]["value"] for key in ("calls", "failures", "retries")] == [4, 2, 2]
    assert tool["max_seconds"] == 11 and retrying["faults"]["recovered"]["value"] == 1
    printed = command("report", done.path, "--csv", tmp_path / "trials.csv").stdout
    assert "idle (calibration agent)" in printed and "Fix first" in printed
    assert len((tmp_path / "trials.csv").read_text("utf-8").splitlines()) == 5


def test_swept_and_defenceless_trials_stay_out_of_pass_k(tmp_path):
    path = made_run(tmp_path / "run", {"a": "PFNN"})
    first = json.loads((path / "trials.jsonl").read_text().splitlines()[0])
    swept = first | LETTERS["U"] | {"variant": "plain + fault", "faults": [FAULT | {"swept": True}]}
    with (path / "trials.jsonl").open("a") as file:
        print(json.dumps(swept), file=file)
    [agent] = build_report(path).agents

    assert {k: (each.value, each.n) for k, each in agent.pass_k.items()} == {1: (0.5, 2), 2: (0, 2)}
    assert (agent.money.at_risk_cents.value, agent.money.no_defence.overpaid_cents) == (3000, 3000)


def test_routing_and_traffic_figures_name_their_trials(tmp_path):
    right, wrong = (
        {"measures": {"intent": a, "risk": b}} for a, b in (("refund", "high"), ("answer", "low"))
    )
    facts = {
        "a": {"route": {"intent": "refund", "risk": "high"}, "weight": 3},
        "b": {"route": {"intent": "answer"}},
    }
    path = made_run(tmp_path / "run", {"a": [right, LETTERS["F"] | wrong], "b": [wrong, wrong]}, facts=facts)
    layers = build_report(path).agents[0].layers

    assert (layers.input.balanced.value, layers.input.weighted_by_traffic.value) == (0.75, 0.625)
    assert layers.routing.high_risk_missed.marked == [("ours", "a", "plain", 1)]
    assert layers.routing.precision["answer"].value == pytest.approx(2 / 3)
    assert layers.routing.recall["refund"].value == 0.5 and layers.routing.intents["refund"]["answer"].n == 1
    assert layers.routing.correct_fallback is None


def test_a_holdout_is_counted_and_not_named(tmp_path):
    path = made_run(tmp_path / "run", {"open": "FF", "secret": "VP"}, facts={"secret": {"split": "holdout"}})
    report = build_report(path)

    assert [problem.code for problem in report.agents[0].fix_first] == ["duplicate_effect", "target_missed"]
    assert "secret" not in to_json(report.agents) and "secret" in to_json(build_report(path, holdout=True))
    for table in ("trials", "scenarios", "findings", "calls"):
        assert set(Run(path).frame(table).scenario) == {"open"}
        assert set(Run(path).frame(table, holdout=True).scenario) == {"open", "secret"}


def test_text_is_no_formula_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", " @SUM(A1)", "\t-2", "fine"]
    path = made_run(
        tmp_path / "run", {"a": [{"findings": [finding("loop", "note", text) for text in texts]}]}
    )
    write_csv(Run(path).table("findings"), file := io.StringIO())

    rows = csv.DictReader(io.StringIO(file.getvalue().removeprefix("\ufeff")))
    assert [row["message"] for row in rows] == ["'=1+1", "' @SUM(A1)", "'\t-2", "fine"]


def test_a_key_named_history_elsewhere_loses_no_record(tmp_path):
    path = made_run(tmp_path / "run", {"a": [LETTERS["V"] | {"tape": {"history": []}}, "P"]})

    assert Run(path).scores[0].causes == {"duplicate_effect": 1}
