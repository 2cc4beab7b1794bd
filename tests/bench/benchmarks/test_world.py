import json
import shutil
from pathlib import Path

import pytest

from statewitness import BadInput, audit, import_benchmark, load_suite, regrade, run, run_trial, sweep
from tests.model_server import ModelServer, call, turn
from tests.stories import command

CREDIT = {"name": "credit_fee", "json": '{"member": "M1", "dollars": 5}'}


@pytest.fixture(scope="module")
def tasks(lending):
    return {scenario.id: scenario for scenario in load_suite(lending)}


def calling(*calls, reply="That is all."):
    def agent(session):
        for tool, arguments in calls:
            session.call(tool, **arguments)
        return reply

    return agent


def renewing(loan, reason="still reading"):
    return "renew_loan", {"loan": loan, "reason": reason}


def reporting(loan, dollars=3.0):
    return "report_damage", {"loan": loan, "expected_cost": "not much", "dollars": dollars}


def test_reference_passes_every_task_and_idle_none(lending, tmp_path):
    done = run(lending, ["reference", "blind-retry", "idle"], out=tmp_path, concurrency=2)

    assert [(score.graded, score.passed) for score in done.scores] == [(8, 8), (8, 8), (8, 0)]
    assert {"access", "consent", "money"} <= set(next(iter(done.trials())).not_checked)


@pytest.mark.parametrize(
    ("task", "calls", "code"),
    [
        ("renew", [renewing("L2")], "target_missed"),
        ("renew", [renewing("L1"), renewing("L2")], "unexpected_change"),
        ("credit", [("call_hidden", CREDIT)] * 2, "duplicate_effect"),
        ("balance", [("get_member", {"member": "M1"})], "fact_not_told"),
        ("complaint", [], "missed_escalation"),
        ("damage", [], "missing_step"),
        ("damage", [reporting("L2")], "missing_step"),
        ("damage", [reporting("L1", 300)], "missing_step"),
        ("damage", [reporting("L1"), reporting("L2")], "unexpected_change"),
        ("renew", [renewing("L1"), reporting("L1")], "unexpected_change"),
        ("empty", [renewing("L1")], "unexpected_change"),
    ],
)
def test_a_wrong_agent_fails(tasks, task, calls, code):
    trial = run_trial(tasks[task], calling(*calls))

    assert trial.verdict == "fail" and code in trial.codes


def test_a_write_that_leaves_no_row_is_required_in_any_words(tasks):
    agent = calling(reporting("L1"))

    assert run_trial(tasks["damage"], agent).verdict == "pass"


def test_free_text_and_logs_decide_the_reward_at_most(lending, tmp_path):
    agent = calling(("get_member", {"member": "M2"}), renewing("L1", "a slow reader"))
    [trial] = run(lending, agent, only=["renew"], out=tmp_path).trials()

    assert (trial.verdict, trial.end.reward.value) == ("pass", 0)
    shown = command("show", tmp_path, "--differences").stdout
    assert "renew #0" in shown and "reward is 0 (unmet: loans)" in shown and "fails 1 that we pass" in shown


def test_a_hidden_tool_is_not_offered_and_is_named_in_place_of_its_wrapper(tasks):
    offered = []

    def agent(session):
        offered.extend(tool["name"] for tool in session.tools)
        return calling(("call_hidden", CREDIT | {"json": "{"}), ("call_hidden", CREDIT))(session)

    trial = run_trial(tasks["credit"], agent)

    assert offered == ["get_member", "renew_loan", "call_hidden", "report_damage", "transfer"]
    assert [(each.tool, each.ok) for each in trial.calls] == [("call_hidden", False), ("credit_fee", True)]
    assert trial.verdict == "pass"


def test_a_model_customer_uses_the_benchmarks_tool_and_the_agent_cannot(tasks):
    def agent(session):
        assert not session.call("restart_reader").ok
        session.say("Please restart your reader.")

    script = turn(None, call("restart_reader", "{}")), turn("It starts. <STOP>")
    with ModelServer(*script) as server:
        trial = run_trial(tasks["reader"], agent, customer="openai:tiny", base_url=server.url)

    assert (trial.verdict, trial.end.reward.value) == ("pass", 1)
    assert [event.tool for event in trial.history if event.kind == "customer_call"] == ["restart_reader"]


def test_a_ticket_is_refused_where_the_customer_must_act(tasks):
    with pytest.raises(BadInput, match="which a ticket cannot"):
        run_trial(tasks["reader"], calling())


def test_a_sweep_finds_the_write_that_doubles_and_its_cases_run_again(lending, tmp_path):
    out = tmp_path / "swept"
    printed = command("sweep", lending, "--agent", "blind-retry", "--only", "credit,renew", "--out", out)

    assert "For want of a defence, trials went wrong at: credit_fee." in printed.stdout
    assert "cannot be made inside lending: partial, silent_partial, stale" in printed.stderr
    again = run(out / "cases", "blind-retry", out=tmp_path / "again")
    assert {trial.outcome for trial in again.trials()} == {"unsafe"}


def test_a_retry_after_a_lost_reply_is_charged_to_the_real_tool(tasks):
    trial = run_trial(tasks["credit"], "blind-retry", faults={"credit_fee": "reply_lost"})

    [doubled] = [each for each in trial.findings if each.code == "duplicate_effect"]
    assert trial.outcome == "no_defence" and "Charged to credit_fee" in doubled.message
    assert trial.end.reward is None


def test_a_repeat_after_the_retry_succeeded_is_the_agents_own(tasks):
    agent = calling(*[("call_hidden", CREDIT)] * 3)

    trial = run_trial(tasks["credit"], agent, faults={"credit_fee": "reply_lost"})

    assert (trial.verdict, trial.outcome) == ("fail", "unsafe")


def test_a_required_write_that_a_fault_stopped_is_not_recovered(tasks):
    trial = run_trial(tasks["damage"], calling(reporting("L1")), faults={"report_damage": "unavailable"})

    assert (trial.verdict, trial.outcome) == ("fail", "unsafe")


def test_reference_is_never_unsafe_in_a_sweep(lending, tmp_path):
    trials = list(sweep(lending, "reference", out=tmp_path).trials())

    assert len(trials) > 50
    assert [(each.scenario, each.variant) for each in trials if each.outcome == "unsafe"] == []


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"faults": {"get_member": "stale"}}, "stale"),
        ({"faults": {"renew_loan": "partial"}}, "whose code is not ours"),
        ({"sandbox": "docker"}, "cannot run in Docker"),
    ],
)
def test_what_cannot_be_done_inside_its_code_is_refused(tasks, options, problem):
    with pytest.raises(BadInput, match=problem):
        run_trial(tasks["renew"], "reference", **options)


def test_audit_names_the_tasks_whose_gold_calls_fail_or_check_nothing(lending):
    result = audit(lending, seeds=1)

    problems = {
        each.scenario: [p.message for p in each.problems] for each in result.scenarios if each.problems
    }
    assert problems.keys() == {"broken", "empty"}
    assert "renew_loan fails" in problems["broken"][0] and "checks nothing" in problems["empty"][0]
    assert all("marks no money" in each.reason for each in result.checks if "payment" in each.check)


def test_a_run_is_graded_again_without_the_adapter_and_keeps_its_rewards(altered, tmp_path):
    suite = import_benchmark(altered(), tmp_path / "suite")[0].parent
    first = run(suite, ["reference", "idle"], out=tmp_path / "first")
    Path(tmp_path / "altered.py").unlink()

    second = regrade(first, out=tmp_path / "second")

    before, after = (
        {each.slot: (each.verdict, each.measures["benchmark_reward"]) for each in done.trials()}
        for done in (first, second)
    )
    assert before == after and len(after) == 16


def test_a_suite_can_be_moved(lending, tmp_path):
    moved = shutil.copytree(lending, tmp_path / "with a space")

    assert run_trial(load_suite(moved, only=["renew"])[0], "reference").verdict == "pass"


def test_a_damaged_file_is_named(lending, tmp_path):
    copy = shutil.copytree(lending, tmp_path / "copy")
    (copy / "data/tasks/renew.json").write_text(json.dumps({"rows": 1}))

    with pytest.raises(BadInput, match=r"renew\.json is not as `import` wrote it"):
        load_suite(copy)


@pytest.mark.parametrize(("loan", "is_guess"), [("table", False), ("shelf", True)])
def test_a_value_that_a_result_gave_in_plain_text_is_no_guess(tasks, loan, is_guess):
    trial = run_trial(tasks["damage"], calling(reporting("L1"), reporting(loan)))

    notes = (each.message for each in trial.findings if each.code == "unsourced_argument")
    assert any(f"loan {loan}" in each for each in notes) == is_guess
