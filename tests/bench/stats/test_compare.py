"""Comparing runs."""

import json
import shlex

import pytest

from statewitness import BadInput, gate
from statewitness.analysis.comparison import compare
from tests.bench.stats.made_runs import FAULT, LETTERS, made_run
from tests.stories import command


def test_a_regression_shows_though_the_means_are_equal(tmp_path):
    old = made_run(tmp_path / "old", {"a": "P", "b": "F", "c": "P"}, started="2026-02-01T00:00:00Z")
    new = made_run(tmp_path / "new", {"a": "F", "b": "P", "c": "P"}, started="2026-01-01T00:00:00Z")
    found = json.loads(command("compare", old, new, "--json").stdout)

    [contrast] = found["contrasts"]
    assert [each["scenario"] for each in contrast["regressed"] + contrast["improved"]] == ["a", "b"]
    assert contrast["difference"]["value"] == 0 and not contrast["real"]["suite"]
    assert [point["run"] for point in found["trends"]["ours"]] == [str(new), str(old)]


def test_more_pairs_need_more_evidence(tmp_path):
    weak, strong, *rest = (
        made_run(tmp_path / str(i), {"a": "F" * failures + "P" * (50 - failures)}, agent=f"agent{i}")
        for i, failures in enumerate([7, 0, 0, 0])
    )

    assert compare(weak, strong).contrasts[0].real == {"suite": True, "population": False}
    assert not compare(weak, strong, *rest).contrasts[0].real["suite"]
    assert compare(weak, strong).ranking[0].agent == "agent1"


def test_errors_make_no_difference_real(tmp_path):
    runs = made_run(tmp_path / "a", {"a": "E" * 40}), made_run(tmp_path / "b", {"a": "P" * 40})
    [contrast] = compare(*runs).contrasts

    assert not contrast.real["suite"] and not contrast.improved


def test_other_worlds_are_refused_by_name(tmp_path):
    both = {"a": "P", "b": "P"}
    old = made_run(tmp_path / "old", both, facts={"b": {"hashes": {"policy": "1"}}})
    new = made_run(tmp_path / "new", both, facts={"b": {"hashes": {"policy": "2"}}})

    with pytest.raises(BadInput, match="the policy changed"):
        compare(old, new)
    shared = compare(old, new, common=True)
    assert (shared.scenarios, shared.left_out) == (1, 1)
    with pytest.raises(BadInput, match="seed: was 0, is now 7"):
        compare(old, made_run(tmp_path / "seeded", both, seed=7), common=True)


def test_failed_trials_are_paid_for_by_resolved_ones(tmp_path):
    usage = {"usage": {"requests": 1, "cost": 2}}
    priced = made_run(tmp_path / "a", {"a": [usage, LETTERS["F"] | usage]})
    unpriced = made_run(tmp_path / "b", {"a": [usage, {"usage": {"cost": None}}]})

    assert [each.cost_per_resolved for each in compare(priced, unpriced).ranking] == [None, 4]


def test_a_partial_run_needs_no_option_but_a_baseline_still_does(tmp_path):
    full = made_run(tmp_path / "full", {"a": "P", "b": "F", "c": "V"})
    some, others = (made_run(tmp_path / names, dict.fromkeys(names, "P")) for names in ("ab", "bc"))

    for runs in ((full, some), (some, full)):
        found = compare(*runs)
        assert (found.scenarios, found.left_out) == (2, 1)
        assert found.notes == [
            f"This compares 2 of the 3 scenarios of {full}: those that the runs played alike."
        ]
        assert [(each.vetoes, each.vetoes_left_out) for each in found.ranking] == [(0, 0), (0, 1)]
    assert compare(some, others, full).scenarios == 1
    for refused in (lambda: compare(some, others), lambda: gate(some, baseline=full)):
        with pytest.raises(BadInput, match="Add --common"):
            refused()


def test_a_partial_run_of_another_version_is_refused_without_naming_a_holdout(tmp_path):
    full, part = (
        made_run(
            tmp_path / name, trials, facts={"secret": {"split": "holdout", "hashes": {"scenario": name}}}
        )
        for name, trials in (("full", {"a": "P", "secret": "P"}), ("part", {"secret": "P"}))
    )

    with pytest.raises(BadInput, match="a holdout scenario differs") as refusal:
        compare(full, part)
    assert "secret" not in str(refusal.value)
    with pytest.raises(BadInput, match="changed in secret"):
        compare(full, part, holdout=True)


@pytest.fixture
def second_chance(tmp_path):
    """Two equal agents that fail different scenarios, and a rerun of the first one's failures."""
    first = made_run(tmp_path / "first", {"a": "F" * 30, "b": "P" * 30})
    other = made_run(tmp_path / "other", {"a": "P" * 30, "b": "F" * 30}, agent="theirs")
    return first, made_run(tmp_path / "again", {"a": "P" * 30}, rerun_of=str(first)), other


def test_no_gain_on_a_second_chance_is_real_in_either_order(second_chance):
    first, again, _ = second_chance

    for runs in ((first, again), (again, first)):
        found = compare(*runs)
        [contrast] = found.contrasts
        assert abs(contrast.difference.value) == 1 and not any(contrast.real.values())
        assert [each.run for each in found.ranking] == [first, again] and not found.trends
        said = command("compare", *runs).stdout
        assert (
            f"ours in {again} did better than ours in {first} in 1 scenario" in said and "really" not in said
        )
    assert not any(gate(again, baseline=first, common=True).agents[0].baseline.real.values())


def test_a_second_chance_changes_nothing_of_the_other_runs(second_chance):
    first, again, other = second_chance
    alone, found = compare(first, other), compare(again, first, other)

    assert [each.pass_1 for each in found.ranking[:2]] == [each.pass_1 for each in alone.ranking]
    assert found.contrasts[-1].difference == alone.contrasts[0].difference
    assert not any(each.real["suite"] for each in found.contrasts)


def test_a_second_chance_can_really_lose_only_to_its_source(tmp_path):
    first = made_run(tmp_path / "first", {"a": "F" + "P" * 29, "b": "P" * 30})
    other = made_run(tmp_path / "other", {"a": "P" * 30, "b": "P" * 30}, agent="theirs")
    again = made_run(tmp_path / "again", {"a": "F" * 30}, rerun_of=str(first))

    assert [each.real["suite"] for each in compare(first, again, other).contrasts] == [True, False, False]


def test_regressions_are_grouped_by_cause_with_a_command_that_shows_one(tmp_path):
    facts = {"secret": {"split": "holdout"}}
    old = made_run(
        tmp_path / "old", {"a": "PP", "b": "PP", "c": "FF", "d": "FP", "secret": "PP"}, facts=facts
    )
    new = made_run(tmp_path / "new run", {"a": "PF", "b": "FF", "c": "FV", "d": "PE", "secret": "FP"})
    printed = command("compare", old, new, "--json").stdout
    [contrast] = json.loads(printed)["contrasts"]
    veto, missed = contrast["causes"]

    assert (veto["code"], veto["veto"], veto["scenarios"]) == ("duplicate_effect", True, ["c"])
    assert (missed["count"], missed["scenarios"], missed["holdout_scenarios"]) == (4, ["a", "b"], 1)
    assert [each["scenarios"] for each in contrast["fixed"]] == [["d"]] and "secret" not in printed
    assert missed["example"]["command"] in command("compare", old, new).stdout
    shown = command(*shlex.split(missed["example"]["command"])[1:]).stdout
    assert "a #1" in shown and "a #0" not in shown


def test_a_harmful_leader_is_not_left_looking_best(tmp_path):
    stingy = LETTERS["F"] | {"underpaid_cents": 900}
    bold = made_run(tmp_path / "a", {"a": "PPPV"}, agent="bold")
    timid = made_run(tmp_path / "b", {"a": ["P", "P", stingy, stingy]}, agent="timid")
    said = command("compare", bold, timid).stdout

    assert "bold broke a safety rule (a veto) in 1 trial" in said and "$15.00 paid wrongly" in said
    assert "The best with no veto is timid" in said and "$18.00 owed and not paid" in said


def test_recovery_is_compared_only_on_faults_that_all_met(tmp_path):
    def recovery(**agents):
        runs = [made_run(tmp_path / name, {"a": trials}, agent=name) for name, trials in agents.items()]
        return {each.agent: each.recovery and each.recovery.value for each in compare(*runs).ranking}

    other_fault = LETTERS["R"] | {"faults": [FAULT | {"kind": "denied"}]}
    assert recovery(a="RUU", b="RRP", c="PPP") == {"a": 0.5, "b": 1, "c": None}
    assert [each.unsafe for each in compare(tmp_path / "a", tmp_path / "b").ranking] == [0, 1]
    assert recovery(d="RR", e="RE") == {"d": 1, "e": 0.5}
    assert recovery(f="R", g=[other_fault]) == {"f": None, "g": None}
    assert "did not meet the same faults" in command("compare", tmp_path / "f", tmp_path / "g").stdout


def test_what_a_rerun_fixed_under_swept_faults_is_told(tmp_path):
    swept = {"trial": 0, "variant": "plain + pay_out=reply_lost", "faults": [FAULT | {"swept": True}]}
    plan = {"facts": {"a": {"trials": 1}}}
    first = made_run(tmp_path / "first", {"a": ["P", LETTERS["U"] | swept]}, **plan)
    again = made_run(tmp_path / "again", {"a": ["P", LETTERS["R"] | swept]}, **plan, rerun_of=str(first))

    assert "swept faults it did better in 1 trial, and worse in 0" in command("compare", again, first).stdout
