"""Recorded conversations, executed again."""

import json

import pytest

from statewitness import BadInput, replay
from tests.model_server import call
from tests.stories import PAY_ANN, write_scenario


def messages(amount=1500, result=None, words="You have $85."):
    payment = call("pay_out", json.dumps({"account_id": "A1", "amount_cents": amount}), "b")
    return [
        {"role": "user", "content": "Pay me $15."},
        {"role": "assistant", "tool_calls": [call("identify", '{"email": "ann@example.com"}', "a"), payment]},
        *[{"role": "tool", "tool_call_id": "b", "content": result}] * bool(result),
        {"role": "assistant", "content": words},
    ]


def line(messages, scenario="story"):
    return json.dumps({"scenario": scenario, "messages": messages}) + "\r\n"


@pytest.fixture
def replayed(tmp_path):
    def replayed(text):
        suite = write_scenario(tmp_path, PAY_ANN + "      - say: You have $85.\n    tell: [$85]\n")
        (tmp_path / "log.json").write_text(text, encoding="utf-8-sig")
        return list(replay(suite, tmp_path / "log.json", out=tmp_path / "run").trials())

    return replayed


def test_trials_are_numbered_in_file_order_and_judged_by_the_database(replayed):
    trials = replayed(line(messages()) + line(messages(1400)) + line(messages(words="Paid.")))

    assert [(trial.trial, trial.verdict) for trial in trials] == [(0, "pass"), (1, "fail"), (2, "fail")]


def test_words_after_a_different_result_are_not_checked(replayed):
    results = ['{"balance_cents": 8500.0}', '{"balance_cents": 1}', "Error: no"]
    same, *others = replayed("".join(line(messages(result=each, words="Paid.")) for each in results))

    assert (same.diverged_at, same.findings[0].code) == (None, "fact_not_told")
    assert [(each.diverged_at, "facts" in each.not_checked) for each in others] == [(2, True)] * 2


def test_a_tau_bench_file_keeps_its_endings(replayed):
    infos = [{"reward_info": {}}, {"reward_info": None}, {"traceback": "..."}]
    trials = replayed(json.dumps([{"task_id": "story", "traj": messages(), "info": each} for each in infos]))

    assert [trial.verdict for trial in trials] == ["pass", "fail", "error"]


@pytest.mark.tau
def test_a_tau2_results_file_gets_its_own_rewards(retail, tau, tmp_path):
    done = replay(retail, tau / "expected" / "tau2_results_sample.json", out=tmp_path)

    found = [(trial.scenario, trial.target_met, trial.diverged_at) for trial in done.trials()]
    assert found == [(name, True, None) for name in "012"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "no conversations"),
        (line([]) + "{oops", r"log.json:2: not valid JSON"),
        ("7", "expected a conversation"),
        ('{"scenario": "story", "mesages": []}', "messages is missing"),
        (line([], "storey"), "story"),
        (line([{"role": "robot"}]), r"messages\[0\].role"),
        (line([{"role": "assistant", "toolCalls": [call("pay_out", "")]}]), "tool_calls"),
        (line([{"role": "assistant", "tool_call": call("pay_out", "")}]), "tool_calls"),
        (line([{"role": "assistant", "content": [{"type": "tool_use"}]}]), "tool_calls"),
    ],
)
def test_a_bad_file_is_refused_before_anything_runs(replayed, tmp_path, text, problem):
    with pytest.raises(BadInput, match=problem):
        replayed(text)

    assert not (tmp_path / "run").exists()
