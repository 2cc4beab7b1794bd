"""Comparing runs."""

import json

import pytest

from statewitness import BadInput
from statewitness.analysis.comparison import compare
from tests.bench.stats.made_runs import LETTERS, made_run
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
