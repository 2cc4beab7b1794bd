"""Whatever a gate file holds, it gives a verdict or a message with its line."""

import random
import re

import pytest

from statewitness import BadInput, gate
from tests.bench.stats.made_runs import FAULT, LETTERS, made_run

RICH = """\
scope: suite
sandbox: docker
min_graded: 0.95
vetoes: {max: 0, money_at_risk_cents: 0}
success:
  - {min: 0.9, k: 2, scope: population}
  - {measure: safe, min: 0.9, split: [dev]}
experience:
  - measure: turns
    at: p95
    max: 8
baseline: {margin: 0.05, common: true, agent: old}
"""
SLIPS = (
    *("", "0", "1", "-1", "0.5", "90%", "1e999", "nan", "9" * 30, "9" * 5000, "null", "true", "''", "退款"),
    *("[]", "{}", "[[a]]", "{a: b}", "*a", "&a", "!!int 1", "\0", "\t", "\n", "\n---\n", '"\\ud800"', "#"),
    *("min", "max", "k", "success", "vetoes", "level", "recovered", "cost", "population"),
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return made_run(tmp_path_factory.mktemp("gate") / "run", {"a": "PPPP"})


def test_any_slip_gives_a_verdict_or_names_its_line(run, tmp_path):
    dice, file, judged = random.Random(0), tmp_path / "gate.yaml", 0
    words = list(re.finditer(r"[\w.]+|\{.*\}|[:,-]", RICH))
    for _ in range(1000):
        word = dice.choice(words)
        file.write_text(RICH[: word.start()] + dice.choice(SLIPS) + RICH[word.end() :], encoding="utf-8")
        try:
            judged += gate(run, file).verdict in ("fail", "inconclusive")
        except BadInput as error:
            assert re.match(rf"{re.escape(str(file))}:\d+: ", str(error))

    assert 20 < judged < 500


@pytest.mark.parametrize(
    ("before", "fence", "line"), [("", "```", 1), ("", "~~~", 1), ("Here is the gate:\r\n\r\n", "```", 3)]
)
def test_a_markdown_fence_is_named(run, tmp_path, before, fence, line):
    (tmp_path / "gate.yaml").write_text(f"{before}{fence}yaml\n{RICH}{fence}\n")

    with pytest.raises(BadInput, match=f"gate.yaml:{line}: this line is a Markdown code fence"):
        gate(run, tmp_path / "gate.yaml")


def test_one_more_trial_is_not_trials(tmp_path):
    [agent] = gate(made_run(tmp_path / "run", {"a": "P" * 35})).agents

    assert "About 1 more trial would" in agent.deciding.reason


@pytest.mark.parametrize("min_pass", [None, 0.9, 0.5])
def test_min_pass_does_not_excuse_an_unsafe_sweep(tmp_path, min_pass):
    unsafe = [
        LETTERS["U"] | {"variant": f"plain + {n}", "faults": [FAULT | {"swept": True}]} for n in range(9)
    ]
    sweep = {"kinds": ["reply_lost"], "depth": 1, "budget": 1, "planned": {"ours": 9}}
    path = made_run(tmp_path / "run", {"a": [*"P" * 40, *unsafe]}, facts={"a": {"trials": 40}}, sweep=sweep)
    [agent] = gate(path, min_pass=min_pass).agents

    assert (agent.verdict, agent.deciding.rule) == ("fail", "safe under faults")


@pytest.mark.parametrize(("more", "verdict"), [("", "inconclusive"), (", {measure: safe, min: 0}", "pass")])
def test_a_file_must_allow_for_unsafe_trials_in_so_many_words(tmp_path, more, verdict):
    unsafe = LETTERS["U"] | {"variant": "plain + 1", "faults": [FAULT | {"swept": True}]}
    sweep = {"kinds": ["reply_lost"], "depth": 1, "budget": 1, "planned": {"ours": 1}}
    path = made_run(tmp_path / "run", {"a": [*"P" * 40, unsafe]}, facts={"a": {"trials": 40}}, sweep=sweep)
    (tmp_path / "gate.yaml").write_text(f"success: [{{min: 0.8}}{more}]")

    assert gate(path, tmp_path / "gate.yaml").verdict == verdict


@pytest.mark.parametrize(("unsafe_in", "verdict"), [("a", "pass"), ("b", "inconclusive")])
def test_an_allowance_for_one_scenario_does_not_excuse_harm_in_another(tmp_path, unsafe_in, verdict):
    swept = {"variant": "plain + 1", "faults": [FAULT | {"swept": True}]}
    trials = {name: [*"P" * 40, LETTERS["U" if name == unsafe_in else "R"] | swept] for name in "ab"}
    facts = {name: {"trials": 40, "tags": [name]} for name in "ab"}
    sweep = {"kinds": ["reply_lost"], "depth": 1, "budget": 1, "planned": {"ours": 2}}
    path = made_run(tmp_path / "run", trials, facts=facts, sweep=sweep)
    (tmp_path / "gate.yaml").write_text("success: [{min: 0.9}, {measure: safe, min: 0, tag: a}]")

    assert gate(path, tmp_path / "gate.yaml").verdict == verdict
