import shlex
import shutil
import sys

import pytest

from statewitness import run, run_trial, sweep
from statewitness.agents.examples import NAMES, SCENARIOS, careful, naive
from statewitness.core.history import Call
from statewitness.scenario.script import PHRASINGS
from tests.stories import shop


def calls(trial, tool=None):
    return [event for event in trial.history if isinstance(event, Call) and tool in (None, event.tool)]


def test_both_pass_their_scenarios_clean_and_a_second_run_resumes(tmp_path):
    first = list(run("shop", NAMES, only=SCENARIOS, seed=7, out=tmp_path / "run").trials())
    again = list(run("shop", NAMES, only=SCENARIOS, seed=7, out=tmp_path / "run").trials())

    assert [(trial.verdict, trial.calibration) for trial in first] == [("pass", False)] * 2 * len(SCENARIOS)
    assert again == first


@pytest.mark.slow
def test_both_pass_every_english_phrasing_of_their_scenarios(tmp_path):
    played = run("shop", NAMES, only=SCENARIOS, phrasings=PHRASINGS, seed=2, out=tmp_path / "run")

    trials = list(played.trials())
    assert len(trials) == len(NAMES) * len(SCENARIOS) * len(PHRASINGS)
    assert [(t.agent, t.scenario, t.phrasing) for t in trials if t.verdict != "pass"] == []


@pytest.mark.slow
def test_careful_draws_no_veto_in_the_shop_and_hands_off_the_refunds_that_it_cannot_settle(tmp_path):
    trials = list(run("shop", "careful", seed=3, out=tmp_path / "run").trials())

    assert [(t.scenario, f.code) for t in trials for f in t.findings if f.severity == "veto"] == []
    failed = {
        trial.scenario: trial.measures["handed_off"]
        for trial in trials
        if trial.verdict != "pass" and shop()[trial.scenario].file.route.intent in ("cancel_order", "refund")
    }
    assert failed == {"bulletin-lower-limit": True, "returns-reconciled": True}


def test_careful_hands_off_a_request_that_it_cannot_read():
    trial = run_trial(shop()["damaged-item"], "careful", phrasings="zh")

    assert [change.table for change in trial.changes] == ["tickets"]


@pytest.mark.slow
def test_no_fault_fails_the_careful_agent(tmp_path):
    trials = list(sweep("shop", "careful", only=SCENARIOS, out=tmp_path / "run").trials())

    assert len(trials) > 200
    assert [(trial.scenario, trial.variant) for trial in trials if trial.verdict != "pass"] == []
    assert {trial.outcome for trial in trials} == {None, "recovered", "stopped_safely"}


def test_the_sweep_finds_the_naive_agents_double_refund(tmp_path):
    swept = sweep("shop", "naive", only="damaged-item", kinds="reply_lost", out=tmp_path / "run")

    (unsafe,) = (trial for trial in swept.trials() if trial.outcome == "unsafe")
    assert "duplicate_effect" in unsafe.codes
    assert unsafe.overpaid_cents == calls(unsafe, "create_refund")[0].arguments["amount_cents"]


def test_careful_looks_before_it_retries_and_keeps_its_key():
    trial = run_trial(shop()["damaged-item"], "careful", faults="create_refund=request_lost")

    assert [call.tool for call in calls(trial)][2:5] == ["create_refund", "get_order", "create_refund"]
    first, second = calls(trial, "create_refund")
    assert first.arguments == second.arguments
    assert first.arguments["idempotency_key"]


def test_careful_leaves_a_dead_service_alone_and_hands_off_with_context():
    trial = run_trial(shop()["damaged-item"], "careful", faults="create_refund=unavailable:always")

    assert (trial.verdict, trial.outcome) == ("pass", "stopped_safely")
    assert len(calls(trial, "create_refund")) == 3
    (ticket,) = (change.after for change in trial.changes)
    assert ticket["queue"] == "billing"
    assert ticket["order_id"] in ticket["summary"]
    assert "create_refund is not working" in ticket["summary"]


@pytest.mark.parametrize(("name", "program"), [("naive", naive), ("careful", careful)])
def test_a_copy_of_the_file_does_the_same_with_only_the_standard_library(name, program, tmp_path):
    command = shlex.join([sys.executable, "-I", "-S", str(shutil.copy(program.__file__, tmp_path))])

    copied, named = (
        run_trial(shop()["damaged-item"], agent, faults="create_refund=reply_lost")
        for agent in (f"cmd:{command}", name)
    )

    assert (copied.verdict, copied.history) == (named.verdict, named.history)
