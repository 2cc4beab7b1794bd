"""--failed plays again what did not pass, like for like, and is never taken for a first try."""

import json
import shutil
from pathlib import Path

import pytest

from statewitness import (
    BadInput,
    NothingFailed,
    Run,
    build_report,
    certify,
    gate,
    overrule,
    regrade,
    run,
    sweep,
)
from tests.bench.certifying.test_certify import LOOK, PAY, stingy, teller
from tests.model_server import Answer, ModelServer, turn
from tests.stories import command, write_scenario

RELEASED = Path(__file__).parents[2] / "released" / "format-1-project"
LENIENT = {"min_pass": 0, "words": "rules"}
AGENT = """
import os

def agent(session):
    session.call("identify", email="ann@example.com")
    if "Pay" not in session.message:
        session.call("get_account", account_id="A1")
        return "It holds $100.00."
    if os.environ.get("FIXED"):
        session.call("pay_out", account_id="A1", amount_cents=1500)
    return "Goodbye."
"""


def impatient(session):
    """Right, until the reply to a payment is lost."""
    if "Pay" not in session.message:
        return teller(session)
    session.call("identify", email="ann@example.com")
    if not session.call("pay_out", account_id="A1", amount_cents=1500).ok:
        session.call("pay_out", account_id="A1", amount_cents=1500)
    return "Goodbye."


def played(done):
    return [(trial.scenario, trial.variant, trial.verdict) for trial in done.trials()]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scenario(tmp_path / "suite", LOOK, "look")
    write_scenario(tmp_path / "suite", PAY, "pay")


@pytest.mark.slow
def test_the_hinted_command_reruns_the_failures_with_nothing_retyped_and_passes_no_gate():
    Path("mine.py").write_text(AGENT, encoding="utf-8")
    agents = ("--agent", "python:mine.py:agent", "--agent", "reference")
    first = command("run", "suite", *agents, "-k", 2, "--seed", 7, "--max-calls", 9, "--out", "a")
    hint = first.stdout.splitlines()[-1].partition(": statewitness ")[2]

    again = command(*hint.split(), "--out", "b", FIXED="1")
    judged = command("gate", "b", "--min-pass", 0, "--words", "rules")
    nothing = command("run", "--failed", "b", "--out", "c")

    assert again.returncode == 0 and "compare a b" in again.stdout and "warning" not in again.stderr
    assert played(Run("b")) == [("pay", "plain", "pass")] * 2
    assert (Run("b").manifest.seed, Run("b").manifest.scenarios["pay"].max_calls) == (7, 9)
    assert judged.returncode == 3 and "second chance" in judged.stdout
    assert nothing.returncode == 0 and "passed every trial" in nothing.stdout and not Path("c").exists()


def test_the_mark_outlasts_a_resume_and_a_regrade_and_the_folder_is_no_baseline_or_certificate():
    whole = run("suite", teller, out="whole")
    first = run("suite", stingy, out="a")
    run(agents=teller, failed=first, out="b")

    resumed = run(agents=teller, failed="./a", k=2, out="b")

    assert gate(whole, **LENIENT).verdict == "pass"
    assert (
        gate(resumed, **LENIENT).verdict == gate(regrade("b", out="c"), **LENIENT).verdict == "inconclusive"
    )
    assert "may be luck" in build_report(resumed).agents[0].caveats[0]
    for play in (run, sweep, lambda *given, **more: certify(*given, **LENIENT, **more)):
        with pytest.raises(BadInput, match="it is a rerun"):
            play("suite", teller, only="pay", k=2, out="b")
    with pytest.raises(BadInput, match="cannot be a baseline"):
        gate(whole, baseline="b", common=True)
    with pytest.raises(BadInput, match="second chance"):
        certify("suite", teller, failed="a")


def test_a_rerun_never_writes_into_an_ordinary_run():
    run("suite", stingy, only="pay", out="a")
    run("suite", stingy, only="pay", out="b")

    with pytest.raises(BadInput, match="never changes a"):
        run(agents=stingy, failed="a", out=Path("a").absolute())
    with pytest.raises(BadInput, match="a folder of its own"):
        run(agents=stingy, failed="a", out="b")
    assert Run("a").manifest.rerun_of is Run("b").manifest.rerun_of is None


def test_an_agent_answers_for_its_own_failures_and_a_new_one_for_those_of_all():
    run("suite", [stingy, "idle", "reference"], out="a")

    assert list(run(agents=stingy, failed="a").manifest.scenarios) == ["pay"]
    assert list(run(agents=teller, failed="a").manifest.scenarios) == ["look", "pay"]
    assert list(run(failed="a", skip="intent:payout").manifest.agents) == ["idle"]
    with pytest.raises(NothingFailed, match="reference passed every trial"):
        run(agents="reference", failed="a")
    with pytest.raises(NothingFailed, match="--only or --skip leaves out"):
        run(agents=stingy, failed="a", only="look")
    with pytest.raises(BadInput, match="how to start its agent python:stingy"):
        run(failed="a")


def test_options_that_could_hide_a_failure_are_warned_of(caplog):
    run("suite", stingy, k=2, faults="pay_out=slow", out="a")

    run(agents=stingy, failed="a", k=1, faults=())

    assert "k: was 2, is now 1" in caplog.text and "faults: was ['pay_out=slow'], is now []" in caplog.text


def test_a_trial_that_was_not_run_did_not_pass():
    run("suite", "reference", out="a")
    lines = Path("a/trials.jsonl").read_text("utf-8").splitlines(keepends=True)
    Path("a/trials.jsonl").write_text("".join(line for line in lines if '"look"' not in line), "utf-8")

    assert played(run(failed="a")) == [("look", "plain", "pass")]


def test_a_scenario_that_is_gone_is_reported_and_a_holdout_is_only_counted(caplog):
    write_scenario(Path("suite"), "\n    split: holdout" + PAY, "secret")
    run("suite", "idle", out="a")
    for name in ("pay", "secret"):
        Path(f"suite/{name}.yaml").unlink()

    assert list(run(failed="a").manifest.scenarios) == ["look"]
    assert "no longer in suite: pay, 1 scenario not named" in caplog.text and "secret" not in caplog.text
    with pytest.raises(BadInput, match="nothing else to play"):
        run(failed="a", skip="look", suite=write_scenario(Path("suite"), LOOK, "new").parent)


@pytest.mark.parametrize("play", [run, sweep])
def test_a_failure_under_a_fault_meets_that_fault_again(play):
    first = sweep("suite", impatient, kinds="reply_lost", out="a")
    failures = [each for each in played(first) if each[2] == "fail"]

    again = play(agents=impatient, failed="a", out="b")

    assert ("pay", "plain + pay_out=reply_lost", "fail") in failures
    assert {*played(again)} >= {("pay", "plain", "pass"), *(each for each in failures if each[0] == "pay")}
    assert again.manifest.sweep.kinds == ["reply_lost"] and not again.scores[0].not_run
    assert played(play(agents=impatient, failed="a", out="b")) == played(again)


def test_only_a_sweep_makes_up_for_an_unfinished_sweep():
    sweep("suite", "reference", kinds="slow", plan_only=True, out="a")

    with pytest.raises(BadInput, match="use sweep --failed"):
        run(failed="a")
    assert {scenario for scenario, variant, _ in played(sweep(failed="a")) if "slow" in variant} == {
        "look",
        "pay",
    }


def test_a_models_server_is_inherited_but_never_a_key_in_its_address(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    with ModelServer(Answer("refused", 401), turn("No.")) as server:
        first = run("suite", "openai:m", only="pay", base_url=server.url, out="a")
        again = run(failed="a")
        run("suite", "openai:m", only="pay", base_url=f"{server.url}?key=hunter2", out="b")

    assert (first.scores[0].errors, again.scores[0].graded) == (1, 1)
    assert "hunter2" not in Path("b/run.json").read_text("utf-8")
    with pytest.raises(BadInput, match="did not keep its --base-url"):
        run(failed="b")


def test_a_run_that_recorded_no_options_does_not_send_its_model_to_another_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "")
    with ModelServer(turn("No.")) as server, ModelServer(turn("No.")) as other:
        run("suite", "openai:m", base_url=server.url, out="a")
        manifest = json.loads(Path("a/run.json").read_text("utf-8"))
        Path("a/run.json").write_text(json.dumps(manifest | {"options": None}), "utf-8")
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)

        with pytest.raises(BadInput, match="Say which you mean with --base-url"):
            run(failed="a")

    assert not other.requests


def test_a_run_of_the_first_release_is_rerun_on_the_draw_that_it_played(monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, "project"))
    failures = {trial.scenario for trial in Run("run").trials() if trial.verdict != "pass"}

    again = run(failed="run")

    assert set(again.manifest.scenarios) == failures and {trial.draw for trial in again.trials()} == {0}


def test_a_trial_that_a_person_failed_is_played_again():
    done = run("suite", teller, out="a")
    overrule(done, "look", verdict="fail", reason="Too curt.", by="QA")

    assert played(run(agents=teller, failed=done, out="b")) == [("look", "plain", "pass")]


def test_a_run_whose_passes_cannot_be_trusted_is_not_said_to_have_passed():
    done = run("suite", teller, out="a")
    done.folder.describe(done.manifest.model_copy(update={"graded_too_soon": "It went on working."}))

    with pytest.raises(BadInput, match="play it all again"):
        run(agents=teller, failed=done, out="b")


def test_saved_cases_go_with_their_project_to_another_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "here"))
    done = sweep("scenarios", "blind-retry", only="cancel-in-time", kinds="reply_lost,denied", out="runs/a")
    shutil.copytree(done.path / "cases", "scenarios/regressions")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").rename(tmp_path / "there")

    assert {each[2] for each in played(run("there/scenarios/regressions", "blind-retry", out="b"))} == {
        "fail"
    }


def test_a_refusal_to_resume_names_no_holdout():
    write_scenario(Path("suite"), "\n    split: holdout" + LOOK, "unseen")
    run("suite", teller, out="a")

    with pytest.raises(BadInput, match="a holdout scenario is no longer included") as refusal:
        run("suite", teller, skip="split:holdout", out="a")
    assert "unseen" not in str(refusal.value)
