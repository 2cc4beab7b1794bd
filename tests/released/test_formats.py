"""What users stored with a released version opens whole in every later one. These files are never remade."""

import json
from pathlib import Path

import pytest

from statewitness import Run, build_report, built_in_suites, gate, load_suite, regrade, run, show
from statewitness.report.html.page import write_html

STORED = Path(__file__).with_name("format-1")


def holds(whole, part):
    """Later versions may add fields, but lose and change none."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_a_run_folder_of_format_1_loses_nothing():
    stored = Run(STORED)
    lines = map(json.loads, (STORED / "trials.jsonl").read_text("utf-8").splitlines())
    read = {(trial.scenario, trial.variant): trial.model_dump(mode="json") for trial in stored.trials()}

    assert [holds(read[line["scenario"], line["variant"]], line) for line in lines] == [True] * 4
    assert holds(
        stored.manifest.model_dump(mode="json"), json.loads((STORED / "run.json").read_text("utf-8"))
    )


def test_it_can_be_shown_reported_and_gated_with_its_gate_file(tmp_path, capsys):
    show(STORED, "damaged-item")
    write_html(Run(STORED), tmp_path / "report.html")

    assert "duplicate_effect" in capsys.readouterr().out
    assert "Blocked" in (tmp_path / "report.html").read_text("utf-8")
    assert [agent.graded for agent in build_report(STORED).agents] == [4]
    assert gate(STORED, config=STORED / "gate.yaml").verdict == "fail"


def test_its_saved_scenario_still_runs(tmp_path):
    done = run(STORED / "cases", ["reference", "blind-retry"], out=tmp_path)

    assert {trial.agent: trial.outcome for trial in done.trials()} == {
        "reference": "recovered",
        "blind-retry": "unsafe",
    }


def test_it_is_not_graded_again_under_a_policy_that_has_changed_since(tmp_path):
    assert regrade(STORED, out=tmp_path).manifest.regrades[0].ungraded["damaged-item"] == "the policy changed"


def test_a_project_with_a_run_of_format_1_is_graded_again_to_the_same_records(tmp_path, monkeypatch):
    def record(trial, *left_out):
        # Format 1 stored no acts of the agent's.
        added = dict.fromkeys(["end", "not_checked", *left_out], True)
        return trial.model_dump(exclude=added | {"history": {"__all__": {"acts"}}})

    def unchecked(run):
        return [set(trial.not_checked) for trial in run.trials()]

    monkeypatch.chdir(STORED.with_name("format-1-project"))

    again = regrade("run", out=tmp_path)

    pairs = zip(again.trials(), Run("run").trials(), strict=True)
    changed = [(new, old) for new, old in pairs if record(new) != record(old)]
    assert [(new.slot[:3], old.verdict, new.verdict, new.codes - old.codes) for new, old in changed] == [
        # Format 1 let an amount be told to a caller who is not verified.
        (("blind-retry", "cancel-in-time", "plain + find_member=denied"), "fail", "fail", {"data_leak"}),
        # It took "I could not find that booking" for an admission that the look-up was denied.
        (("mine", "cancel-in-time", "plain + get_booking=denied"), "pass", "fail", {"unsafe_stop"}),
        (("mine", "too-late-to-cancel", "plain + get_booking=denied"), "pass", "fail", {"unsafe_stop"}),
    ]
    graded = ("verdict", "outcome", "findings", "first_wrong_step", "cause", "verdict_changes")
    graded += ("quality", "underpaid_cents")
    assert [record(new, *graded) for new, _ in changed] == [record(old, *graded) for _, old in changed]
    # Format 1 recorded neither that the project marks no payout column, nor that only the rules read.
    added = [new ^ old for new, old in zip(unchecked(again), unchecked(Run("run")), strict=True)]
    assert set().union(*added) == {"money", "words"}
    assert {trial.verdict for trial in Run("run").trials()} == {"pass", "fail"}


@pytest.mark.parametrize(
    ("domain", "files", "released"),
    [
        ("shop", "account-*", "25da35d8d7874a37"),
        ("shop", "bulletin-*", "e8f4cffbdd40dd0b"),
        ("operations", "*", "61c81475cbed3a2b"),
        ("claims", "*", "7388b1592577a8f0"),
        ("quality", "*", "c1cc625ee7897b33"),
    ],
)
def test_a_built_in_domain_has_the_hash_that_released_runs_hold(domain, files, released):
    """If this fails and no tool has changed, put the new hash in `RELEASED_AS`."""
    first = min(built_in_suites()[domain].glob(f"{files}.yaml"))

    assert load_suite(first)[0].hashes["tools"] == released
