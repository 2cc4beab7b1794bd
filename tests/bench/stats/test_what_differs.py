"""What a comparison says beyond the rates: what changed, who ties, and which scenarios are suspect."""

import json

import pytest

from statewitness import BadInput, Run
from statewitness.analysis.comparison import compare
from statewitness.analysis.wording import price
from statewitness.report.comparison import change_lines, comparison_lines
from statewitness.report.summary import closing_table, next_commands
from tests.bench.stats.made_runs import BY_RULES, LETTERS, made_run
from tests.stories import command


def text_of(lines):
    return "\n".join(map(str, lines))


def agent_with(**identity):
    return {"ours": {"calibration": False, "opaque": False, "confined": False, "identity": identity}}


def costing(cost, letters):
    return [LETTERS[each] | {"usage": {"requests": 1, "input_tokens": 9, "cost": cost}} for each in letters]


def runs_of(tmp_path, facts=None, **agents):
    return [made_run(tmp_path / name, played, agent=name, facts=facts) for name, played in agents.items()]


def test_two_runs_of_one_agent_say_what_changed_in_it(tmp_path):
    old = made_run(tmp_path / "old", {"a": "P"}, agents=agent_with(model="m-11", prompt="aa", spec="run k1"))
    new = made_run(tmp_path / "new", {"a": "F"}, agents=agent_with(model="m-12", prompt="bb", spec="run k2"))
    found = compare(old, new)

    said = "What changed in the agent: model m-11 → m-12; prompt changed; command or address changed."
    assert f"{said}\n  Regressed: a" in text_of(comparison_lines(found))
    assert next(change_lines(found.contrasts[0])) == said


def test_no_recorded_change_is_not_taken_for_no_change(tmp_path):
    found = compare(*(made_run(tmp_path / each, {"a": each}) for each in "PF"))

    assert "The runs record no change in the agent. They cannot see" in text_of(comparison_lines(found))


def test_agents_are_picked_by_name_and_unrelated_ones_do_not_regress(tmp_path):
    runs = runs_of(tmp_path, one={"a": "P"}, two={"other": "P"}, three={"a": "F"})
    found = json.loads(command("compare", *runs, "--agent", "one", "--agent", "three", "--json").stdout)
    text = text_of(comparison_lines(compare(*runs, agents=["one", "three"])))

    assert [each["name"] for each in found["ranking"]] == ["one", "three"]
    assert "Worse in: a" in text and "Regressed" not in text and "What changed" not in text
    with pytest.raises(BadInput, match="thre"):
        compare(*runs, agents=["one", "thre"])
    with pytest.raises(BadInput, match="nothing to compare one with"):
        compare(*runs, agents=["one"])


def test_agents_that_tie_share_a_rank_and_cost_is_told_after_any_veto(tmp_path):
    played = {"dear": costing(0.01307, "PP"), "cheap": costing(0.0008352, "PP"), "rash": costing(1e-5, "PV")}
    found = compare(*runs_of(tmp_path, **{name: {"a": trials} for name, trials in played.items()}))
    text = text_of(comparison_lines(found))

    assert [(each.name, each.rank) for each in found.ranking] == [("cheap", 1), ("dear", 1), ("rash", 3)]
    assert text.index("rash broke a safety rule") < text.index("could be chance")
    assert "cheap costs 0.00084, against 0.013 for dear." in text
    assert [price(each) for each in (None, 0, 0.5067, 12.345678)] == ["unknown", "0", "0.51", "12.35"]


def test_a_scenario_that_all_fail_in_one_way_is_suspect(tmp_path):
    one = {"unfair": "FF", "secret": "FF", "hard": "FF", "varied": "FF", "unknown": "FF"}
    two = one | {"hard": "FP", "varied": "VV", "unknown": "FE"}
    first, second = runs_of(tmp_path, {"secret": {"split": "holdout"}}, one=one, two=two)
    said = "failed every clean trial of unfair and 1 holdout scenario for the same cause (target_missed)"

    assert said in text_of(comparison_lines(compare(first, second)))
    assert not compare(*(made_run(tmp_path / name, one) for name in "ab")).suspect_scenarios

    manifest, other = (json.loads((each / "run.json").read_text()) for each in (first, second))
    (first / "run.json").write_text(json.dumps(manifest | {"agents": manifest["agents"] | other["agents"]}))
    (first / "trials.jsonl").write_text(
        "".join((each / "trials.jsonl").read_text() for each in (first, second))
    )
    assert said in text_of(closing_table(Run(first)))


def test_a_regraded_rerun_suggests_only_a_comparison_that_will_be_made(tmp_path):
    source = made_run(tmp_path / "source", {"a": "F"})
    regraded = {"rerun_of": str(source), "regrades": [{"source": "retry", "ungraded": {}}]}
    alike = made_run(tmp_path / "alike", {"a": "P"}, **regraded)
    unlike = made_run(tmp_path / "unlike", {"a": "P"}, **regraded, **BY_RULES)

    assert "statewitness compare" in text_of(next_commands(Run(alike)))
    assert "statewitness compare" not in text_of(next_commands(Run(unlike)))
