"""A person can overrule one verdict, for as long as its record stays as it is."""

import json
from functools import partial

import pytest

from statewitness import BadInput, gate, overrule, regrade, run, withdraw_overruling
from tests.bench.stats.made_runs import LETTERS, made_run
from tests.stories import PAY_ANN, command, write_scenario

GOOD = "P" * 40
WHY = {"reason": "I read it.", "by": "QA"}


def standing(path, **options):
    [agent] = gate(path, **options).agents
    return agent.verdict, [each.status for each in agent.exceptions]


def test_a_failure_can_be_passed_and_the_ruling_withdrawn(tmp_path):
    path = made_run(tmp_path / "run", {"a": GOOD + "F"})
    records = (path / "trials.jsonl").read_bytes()

    done = command("overrule", path, "a", "--verdict", "pass", "--reason", "I read it.", "--by", "QA")
    assert (done.returncode, standing(path)) == (0, ("pass", ["applied"])), done.stderr
    assert 'trial 40 of a is a pass, not a failure. Reason: "I read it."' in command("gate", path).stdout
    assert (path / "trials.jsonl").read_bytes() == records

    assert command("overrule", path, "a", "--withdraw").returncode == 0
    assert standing(path) == ("inconclusive", [])


@pytest.mark.parametrize(("verdict", "result"), [("fail", "inconclusive"), ("veto", "fail")])
def test_a_pass_can_be_failed(tmp_path, verdict, result):
    path = made_run(tmp_path / "run", {"a": GOOD})
    overrule(path, "a", trial=3, verdict=verdict, **WHY)

    assert standing(path) == (result, ["applied"])
    assert gate(path).agents[0].scenarios[0].passed == 39


def test_an_overruled_veto_or_loss_is_only_waived(tmp_path):
    (file := tmp_path / "gate.yaml").write_text("vetoes: {money_at_risk_cents: 0}")
    for name, trial in (("veto", "V"), ("loss", LETTERS["F"] | {"overpaid_cents": 1})):
        path = made_run(tmp_path / name, {"a": [*GOOD, trial]})
        overrule(path, "a", verdict="pass", **WHY)

        assert standing(path, config=file) == ("waived", ["applied"])
        assert "and lost $" in str(gate(path).agents[0].exceptions[0])


def test_a_misspelt_scenario_is_not_corrected_to_a_holdout(tmp_path):
    path = made_run(tmp_path / "run", {"secret": "F"}, facts={"secret": {"split": "holdout"}})
    overrule(path, "secret", verdict="pass", **WHY)

    for attempt in (partial(overrule, verdict="pass", **WHY), withdraw_overruling):
        with pytest.raises(BadInput) as refusal:
            attempt(path, "secre")
        assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"verdict": "pass"}, "(?s)More than one.*--trial 1.*--trial 2"),
        ({"verdict": "pass", "trial": 0}, "a pass already"),
        ({"verdict": "pass", "trial": 3}, "errored"),
        ({"verdict": "fail", "trial": 2}, "lesser failure"),
        ({"verdict": "pass", "trial": 9}, "no such trial"),
        ({"verdict": "pass", "variant": "plian"}, "Did you mean 'plain'"),
        ({"verdict": "passed", "trial": 1}, "Did you mean 'pass'"),
        ({"verdict": "pass", "trial": 1, "by": " "}, "--by"),
    ],
)
def test_a_ruling_names_one_verdict_that_it_changes(tmp_path, options, problem):
    path = made_run(tmp_path / "run", {"a": "PFVE"})

    with pytest.raises(BadInput, match=problem):
        overrule(path, "a", **WHY | options)
    assert not gate(path).agents[0].exceptions


@pytest.mark.parametrize(("trial", "verdict"), [(40, "pass"), (0, "veto")])
def test_a_void_ruling_lets_nothing_through(tmp_path, trial, verdict):
    path = made_run(tmp_path / "run", {"a": GOOD + ("F" if verdict == "pass" else "")})
    overrule(path, "a", trial=trial, verdict=verdict, **WHY)
    lines = (path / "trials.jsonl").read_text().splitlines()
    with (path / "trials.jsonl").open("a") as file:
        print(json.dumps(json.loads(lines[trial]) | {"attempt": 1}), file=file)

    assert standing(path) == ("inconclusive", ["void"])
    withdraw_overruling(path, "a")
    assert standing(path) == ("inconclusive" if verdict == "pass" else "pass", [])


def test_a_regrade_keeps_a_ruling_only_if_it_grades_the_trial_alike(tmp_path):
    write_scenario(tmp_path / "suite")
    played = run(tmp_path / "suite", lambda session: "Goodbye.", out=tmp_path / "run")
    overrule(played, "story", verdict="pass", **WHY)
    assert standing(regrade(played, out=tmp_path / "same"))[1] == ["applied"]

    write_scenario(tmp_path / "suite", PAY_ANN + "    severity: {missing_step: veto, target_missed: veto}\n")
    [ruling] = gate(regrade(played, out=tmp_path / "stricter")).agents[0].exceptions
    assert "is void" in str(ruling)
