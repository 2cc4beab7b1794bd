"""Scores, records, and resuming."""

import itertools
import json

import pandas
import pytest

from statewitness import BadInput, Run, run, show
from tests.stories import PAY_ANN, write_scenario


def pay(session):
    session.call("identify", email="ann@example.com")
    session.call("pay_out", account_id="A1", amount_cents=1500)


def explode(session):
    session.call("send_letter", recipient="ann@example.com", body="explode")


def in_turn(*agents):
    turns = itertools.cycle(agents)
    return lambda session: next(turns)(session)


@pytest.fixture
def suite(tmp_path):
    return write_scenario(tmp_path / "suite").parent


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


def test_pass_k_is_the_unbiased_estimate(suite, out):
    [score] = run(suite, in_turn(pay, pay, pay, id), k=4, out=out).scores

    assert score.pass_k == {1: 0.75, 2: 0.5, 3: 0.25, 4: 0}


def test_errors_stay_in_the_denominator(suite, out):
    write_scenario(suite, name="other")
    [score] = run(suite, in_turn(pay, explode, explode, explode), k=2, out=out).scores

    assert (score.planned, score.graded, score.errors, score.pass_k[1]) == (4, 1, 3, 0.25)


def test_results_do_not_depend_on_concurrency(suite, tmp_path):
    runs = [run(suite, pay, k=8, concurrency=n, out=tmp_path / str(n)) for n in (1, 8)]
    alone, together = ([t.model_dump(exclude={"seconds"}) for t in each.trials()] for each in runs)

    assert alone == together and runs[1].scores[0].passed == 8


def test_pandas_opens_hostile_records(suite, out):
    def hostile(session):
        session.call("\ud83d\0", big=2**64, low=-(2**63) - 1, nan=float("nan"), far=1e308, **{"\udc00": 1})
        pay(session)
        return "退款\u2028\ud83d"

    run(suite, hostile, out=out)
    [record] = pandas.read_json(out / "trials.jsonl", lines=True, dtype=False).to_dict("records")

    assert set(record) >= {
        *("scenario", "agent", "trial", "variant", "faults", "attempt", "verdict", "ending", "outcome"),
        *("not_checked", "target_met", "task_done", "findings", "history", "changes"),
    }
    assert set(record["findings"][0]) >= {"code", "layer", "severity", "step", "message"}
    assert set(record["changes"][0]) == {"table", "key", "before", "after"}
    step = record["history"][record["findings"][0]["step"]]
    assert (step["kind"], step["ok"], step["arguments"]["big"]) == ("call", False, str(2**64))
    assert record["history"][-1]["text"] == "退款\u2028\\ud83d"


def test_a_torn_record_is_the_only_one_run_again(suite, out, caplog):
    run(suite, pay, k=3, out=out)
    file = out / "trials.jsonl"
    *whole, last = file.read_text().splitlines(keepends=True)
    file.write_text("".join(whole) + last[:100])

    assert Run(out).scores[0].not_run == 1 and "trials.jsonl:3" in caplog.text
    assert run(suite, pay, k=3, out=out).scores[0].passed == 3
    *kept, again = file.read_text().splitlines(keepends=True)
    assert kept == whole and json.loads(again)["trial"] == json.loads(last)["trial"]


def test_failures_are_not_run_again_but_more_trials_can_be_added(suite, out):
    agent = in_turn(id, pay)
    run(suite, agent, out=out)

    assert [trial.verdict for trial in run(suite, agent, k=2, out=out).trials()] == ["fail", "pass"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 1}, "seed: was 0, is now 1"),
        ({"agents": "idle"}, "agent: was python:pay"),
        ({"k": 1}, "k: was 2"),
        ({"max_calls": 9}, "max_calls: was 30"),
        ({"timeout": 9}, "timeout: was 600"),
    ],
)
def test_another_run_is_refused_by_naming_the_field(suite, out, change, named):
    options = {"agents": pay, "k": 2, "out": out}
    run(suite, **options)
    before = {file: file.read_bytes() for file in out.glob("*.json*")}

    with pytest.raises(BadInput, match=named):
        run(suite, **options | change)
    assert before == {file: file.read_bytes() for file in out.glob("*.json*")}


def test_an_edited_agent_or_scenario_is_refused(suite, out, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("def agent(session): pass")
    run(suite, f"python:{file}:agent", out=out)
    file.write_text("def agent(session): return 'Hello'")
    write_scenario(suite, PAY_ANN.replace("Pay me", "Send me"))

    with pytest.raises(BadInput, match=r"(?s)agent: code: was.*scenario changed in story"):
        run(suite, f"python:{file}:agent", out=out)


@pytest.mark.parametrize("scenarios", [1, 2])
def test_what_an_agent_writes_cannot_pass_for_our_output(suite, out, capsys, scenarios):
    def forger(session):
        session.call("edit_client", client_id="bob", street="[/red]\x1b[2J\nPASS: ok")
        session.say("[/bold]\x1b[2J\rPASS: ok\nPASS: ok")
        raise ValueError("\nPASS: ok")

    write_scenario(suite, name="story" * scenarios)
    show(run(suite, forger, out=out))
    shown = capsys.readouterr().out

    assert "[/red]" in shown and "\x1b" not in shown
    assert not any(line.startswith("PASS") for line in shown.splitlines())
