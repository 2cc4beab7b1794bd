"""A domain's own checks and finding codes."""

import shutil

import pytest

from statewitness import BadInput, build_report, gate, load_suite, run, run_trial
from tests.stories import BANK, PAY_ANN, write_scenario

DOMAIN = """
from dataclasses import replace
from statewitness import Finding, History, NotChecked, Scenario, check
from statewitness_sandbox.loading import load_object

@check({codes})
def memo_is_given(scenario: Scenario, history: History):
    for step, call in history.calls:
        if call.tool == "pay_out" and call.arguments.get("memo") == "lol":
            {body}

bank = replace(load_object({bank!r}), checks=[memo_is_given])
"""
FINDS = 'yield Finding(code="flippant", layer="business", severity="veto", step=step, message="No jokes.")'


def suite_with(folder, body=FINDS, codes='flippant="Write a sober memo."', more=""):
    (folder / "domain.py").write_text(DOMAIN.format(body=body, codes=codes, bank=BANK))
    path = write_scenario(folder, PAY_ANN + more)
    path.write_text(path.read_text().replace(BANK, "domain.py:bank"))
    return path


def joker(session):
    session.call("identify", email="ann@example.com")
    session.call("pay_out", account_id="A1", amount_cents=1500, memo="lol")


def test_its_veto_fails_the_trial_and_the_gate_and_the_report_gives_its_advice(tmp_path):
    done = run(suite_with(tmp_path), [joker, "reference"], out=tmp_path / "run")

    found = {trial.agent: (trial.verdict, trial.codes) for trial in done.trials()}
    assert found == {"python:joker": ("fail", {"flippant"}), "reference": ("pass", set())}
    assert gate(done, agent="python:joker").verdict == "fail"
    assert [each.advice for each in build_report(done).agents[0].problems] == ["Write a sober memo."]


def test_a_scenario_can_change_its_severity(tmp_path):
    (scenario,) = load_suite(suite_with(tmp_path, more="    severity: {flippant: note}\n"))

    trial = run_trial(scenario, joker)

    assert (trial.verdict, trial.codes) == ("pass", {"flippant"})


def test_it_can_say_that_it_could_not_check(tmp_path):
    (scenario,) = load_suite(suite_with(tmp_path, 'yield NotChecked(check="memos")'))

    assert "memos" in run_trial(scenario, joker).not_checked


def test_it_cannot_hide_anything_from_the_other_checks(tmp_path):
    (scenario,) = load_suite(suite_with(tmp_path, "call.changes.clear(); yield from ()"))

    trial = run_trial(scenario, joker)

    assert (trial.verdict, len(trial.changes), len(trial.history[2].changes)) == ("pass", 3, 3)


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("yield 1 / 0", "ZeroDivisionError"),
        ("yield 'flippant'", "neither a Finding nor a NotChecked"),
        ("yield from (); return [1]", "both yields and returns"),
        ("return False", "It must yield its findings"),
        (FINDS.replace('code="flippant"', 'code="flipant"'), "does not declare the code 'flipant'"),
        (FINDS.replace("step=step", "step=99"), "step 99"),
    ],
)
def test_a_check_that_goes_wrong_is_an_error_and_never_a_pass(tmp_path, body, complaint):
    (scenario,) = load_suite(suite_with(tmp_path, body))

    try:
        trial = run_trial(scenario, joker)
    except BadInput as refusal:  # it went wrong on the solution already
        assert complaint in str(refusal)
    else:
        assert (trial.verdict, complaint in trial.detail) == ("error", True)


def test_a_built_in_code_cannot_be_taken(tmp_path):
    with pytest.raises(BadInput, match="target_missed is built in"):
        load_suite(suite_with(tmp_path, codes='target_missed="Mine."'))


@pytest.mark.docker
def test_the_domain_still_loads_in_a_container(tmp_path):
    path = suite_with(tmp_path)
    own = (tmp_path / "domain.py").read_text().replace(f"load_object({BANK!r})", "plain")
    (tmp_path / "domain.py").write_text(f"from plain_bank import bank as plain\n{own}")
    shutil.copyfile(BANK.rpartition(":")[0], tmp_path / "plain_bank.py")

    assert run_trial(load_suite(path)[0], joker, sandbox="docker").codes == {"flippant"}
