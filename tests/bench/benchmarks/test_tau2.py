"""τ²-bench itself. These take a quarter of an hour."""

import functools
import os

import pytest

from statewitness import import_tau2, load_suite, replay, run, run_trial

pytestmark = pytest.mark.tau2

DEPEND_ON_ITEM_ORDER = {"20", "21", "36", "37", "100"}
"""τ²-bench gives every modified item the price and options of the last."""


@pytest.fixture(scope="module")
def suite_of(tmp_path_factory):
    @functools.cache
    def imported(domain):
        python = os.environ["STATEWITNESS_TEST_TAU2_PYTHON"]
        return import_tau2(domain, tmp_path_factory.mktemp(domain), python=python)[0].parent

    return imported


@pytest.mark.parametrize(("domain", "tasks"), [("banking_knowledge", 97), ("telecom", 114)])
def test_reference_passes_every_task_and_idle_none(suite_of, tmp_path, domain, tasks):
    done = run(suite_of(domain), ["reference", "idle"], out=tmp_path)

    assert [(score.graded, score.passed) for score in done.scores] == [(tasks, tasks), (tasks, 0)]
    unrewarded = {each.scenario for each in done.trials(agent="reference") if each.end.reward.value < 1}
    assert unrewarded <= {"task_083"}  # which compares JSON as text


def test_banking_warns_of_the_gold_calls_that_fail(suite_of):
    warned = {each.id for each in load_suite(suite_of("banking_knowledge")) if each.file.warnings}

    assert warned == {"task_051", "task_083"}


def test_a_blind_retry_doubles_a_credit_that_is_made_through_the_wrapper(suite_of):
    tool = "apply_savings_account_credit_6831"
    tasks = load_suite(suite_of("banking_knowledge"))
    task = next(each for each in tasks if any(call.tool == tool for call in each.outcomes[0].calls))

    trial = run_trial(task, "blind-retry", faults={tool: "reply_lost"})

    assert trial.outcome == "no_defence"
    assert any(f"Charged to {tool}" in finding.message for finding in trial.findings)


@pytest.mark.tau
@pytest.mark.parametrize("recording", ["retail-gpt-4.1.json", "retail-grok-3.json"])
def test_on_retail_its_code_and_ours_agree_on_the_target(suite_of, retail, tau, tmp_path, recording):
    theirs, ours = (
        {
            (trial.scenario, trial.trial): trial.target_met
            for trial in replay(suite, tau / "recorded" / recording, out=tmp_path / name).trials()
            if trial.verdict != "error"
        }
        for name, suite in {"theirs": suite_of("retail"), "ours": retail}.items()
    )

    both = theirs.keys() & ours.keys()
    assert len(both) > 30
    assert {task for task, trial in both if theirs[task, trial] != ours[task, trial]} <= DEPEND_ON_ITEM_ORDER
