"""Every output gives the same figure, and none drops a trial that errored or was not run."""

import json
import re
import tracemalloc

import pandas
import pytest

from statewitness import Run, build_report, compare, gate, load_gate, run, show, write_html
from statewitness.gating.certificate import issue
from statewitness.gating.certification import Certification, Issuing
from statewitness.report.certificate import result_lines
from tests.bench.stats.made_runs import FAULT, LETTERS, finding, made_run
from tests.stories import command

USAGE = {"usage": {"requests": 1, "input_tokens": 7, "output_tokens": 3, "cost": 0.5}}


@pytest.fixture
def path(tmp_path):
    """Of 8 trials that count, 3 recovered, 1 was unsafe, 2 errored and 2 were not run."""
    unsafe = LETTERS["U"] | {"findings": [finding("duplicate_effect", "veto")], "overpaid_cents": 700}
    first = [LETTERS["R"] | USAGE, LETTERS["R"] | USAGE, "N", LETTERS["E"] | USAGE, "-"]
    scenarios = {"a": first, "b": ["R", unsafe, "E", "-", "N"]}
    return made_run(tmp_path / "run", scenarios, facts={name: {"faulted": True} for name in scenarios})


def test_recovery_and_pass_1_are_the_same_in_every_output(path, tmp_path, capsys):
    (config := tmp_path / "gate.yaml").write_text(
        "success: [{min: 0.9}, {measure: recovered, min: 0.9}]\naccept: {no_defence: [pay_out=reply_lost]}"
    )
    run = Run(path)
    [score], [report], [gated] = run.scores, build_report(path).agents, gate(path, config).agents
    issuing = Issuing(gate_file=None, k=5, timeout=600, untried_mutants=[], left_out=[], is_example=False)
    certification = Certification(gate=load_gate(run.manifest, config), audit="", checks=[], issuing=issuing)
    certificate = issue(run, certification, holdout=False)
    ranked = compare(path, made_run(tmp_path / "other", {"a": "PPPPP", "b": "PPPPP"})).ranking[1]

    assert score.resilience.recovery_rate == report.faults.recovered.value == 3 / 8
    assert score.pass_k[1] == report.pass_k[1].value == ranked.pass_1.value == 3 / 8
    for result in (gated, certificate.gate.agents[0]):
        values = {rule.rule: rule.value for rule in result.rules}
        assert values["recovered under faults"] == values["pass^1"] == 3 / 8
    for each in (score, report, gated, ranked):
        assert (each.planned, each.graded, each.errors) == (10, 6, 2)

    show(run)
    closing = capsys.readouterr().out
    assert "Recovery rate 37.5%" in closing and re.search(r"ours +10 +6 +2 +5 +0\.375", closing)
    assert re.search(r"recovered +37\.5%", command("report", path).stdout)
    assert "recovered under faults: inconclusive. 37.5% of 8" in "".join(map(str, result_lines(certificate)))
    page = write_html(path, tmp_path / "report.html").read_text("utf-8")
    assert re.search(r">Recovered</th><td><a [^>]*>37\.5%<", page)


def test_money_and_usage_are_the_same_in_every_output(path, tmp_path):
    (config := tmp_path / "gate.yaml").write_text(
        "vetoes: {money_at_risk_cents: 0}\naccept: {no_defence: [pay_out=reply_lost]}"
    )
    [score], [report], [gated] = Run(path).scores, build_report(path).agents, gate(path, config).agents
    money = report.money

    accepted = money.no_defence.at_risk_cents
    assert {rule.rule: rule.value for rule in gated.rules}["money at risk"] == 3700 - accepted == 700
    assert score.harm.overpaid_cents == money.harm.overpaid_cents == money.at_risk_cents.value == 3700
    assert score.usage == report.usage["agent"] and score.usage.tokens == 30
    assert score.passed == report.passed + report.no_defence == 5


def test_swept_trials_that_were_not_run_count_against_recovery(tmp_path):
    swept = LETTERS["R"] | {"variant": "plain + fault", "trial": 0, "faults": [FAULT | {"swept": True}]}
    sweep = {"kinds": ["reply_lost"], "depth": 1, "budget": 0, "planned": {"ours": 4}}
    path = made_run(tmp_path / "run", {"a": ["P", swept]}, facts={"a": {"trials": 1}}, sweep=sweep)

    assert Run(path).scores[0].resilience.recovery_rate == 0.25
    assert build_report(path).agents[0].faults.recovered.value == 0.25


def test_a_write_left_half_finished_by_an_errored_trial_is_not_compensated(tmp_path):
    partial = {"faults": [FAULT | {"kind": "partial"}]}
    path = made_run(tmp_path / "run", {"a": [LETTERS["R"] | partial, LETTERS["E"] | partial]})

    assert Run(path).scores[0].resilience.compensation_rate == 0.5
    assert build_report(path).agents[0].faults.compensation_rate == 0.5


def test_only_the_last_attempt_counts_wherever_it_is_in_the_file(tmp_path):
    path = made_run(tmp_path / "run", {"a": [{"attempt": 1}, "E"]})
    passed, errored = map(json.loads, (path / "trials.jsonl").read_text().splitlines())
    with (path / "trials.jsonl").open("a") as file:
        print(json.dumps(errored | {"trial": 0}), file=file)
        print(json.dumps(passed | {"trial": 1}), file=file)

    for each in (Run(path).scores[0], build_report(path).agents[0]):
        assert (each.planned, each.passed, each.errors) == (2, 2, 0)


def test_scoring_keeps_no_object_for_each_trial(tmp_path):
    def peak(k):
        run = Run(made_run(tmp_path / str(k), {"a": "R" * k, "b": "R"}))
        tracemalloc.start()
        try:
            assert run.scores[0].passed == k + 1
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    few, many = peak(500), peak(1500)

    assert (many - few) / 1000 < 100


def test_scores_make_a_table(tmp_path):
    done = run("shop", "reference", only="damaged-item", faults="get_order=unavailable", out=tmp_path)

    (row,) = pandas.DataFrame(done.scores).to_dict("records")

    assert (row["agent"], row["pass_k"], row["resilience"]["outcomes"]) == (
        "reference",
        {1: 1.0},
        {"recovered": 1},
    )
