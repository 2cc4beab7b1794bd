"""No reply is paid for twice, and a budget counts every one."""

import errno
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from statewitness import BadInput, Run, regrade, run, sweep
from statewitness.models import rate_limit
from statewitness.report.summary import closing_table
from statewitness_sandbox.errors import SandboxError
from tests.bench.models.paid_model import A_TRIAL, PaidModel
from tests.bench.models.turns import EMAIL, PAYMENT, error
from tests.model_server import call, turn

pytestmark = pytest.mark.slow

OUTAGE = error(503, "Overloaded.")
SECRET = "sk-" + "aB3dE6gH9jK2" * 3


@pytest.fixture
def server():
    with PaidModel() as server:
        yield server


@pytest.fixture
def options(server, tmp_path):
    return server.options(tmp_path) | {"agents": "agent", "concurrency": 1}


def after(server, count, failing_role, answer):
    """That role gets this answer, once it has had `count` good ones."""
    server.interfere = lambda role, _: role == failing_role and server.answered[role] >= count and answer


def mend(server):
    server.interfere = lambda *_: None


def endings(done):
    return [trial.verdict if trial.verdict != "error" else trial.ending for trial in done.trials()]


def stored_text(done):
    return "".join(file.read_text() for file in done.path.glob("*.json*"))


def own_agent(played, says="Paid."):
    def agent(session):
        played.append(True)
        session.call("identify", email="ann@example.com")
        session.call("pay_out", account_id="A1", amount_cents=1500)
        return says

    return agent


@pytest.mark.parametrize(("role", "count"), [("agent", 3), ("customer", 0), ("judge", 1)])
def test_after_an_outage_only_what_is_missing_is_asked_for(server, options, role, count):
    after(server, count, role, OUTAGE)
    for _ in range(3):  # however long it lasts
        assert run(**options).scores[0].graded == 0
    mend(server)

    done = run(**options)

    (trial,) = done.trials()
    assert (trial.verdict, server.answered) == ("pass", A_TRIAL)
    assert (trial.usage.requests, trial.spent.requests, Run(done.path).spent.requests) == (4, 7, 7)
    assert trial.seconds >= trial.usage.seconds


def test_trials_that_make_the_same_request_each_get_their_own_reply(server, options):
    options |= {"k": 3, "draw": 0}
    server.interfere = lambda role, _: (
        OUTAGE if role == "customer" else turn(f"No. {'x' * len(server.requests)}")
    )
    run(**options)
    mend(server)

    said = {trial.history[1].text for trial in run(**options).trials()}

    assert (len(said), server.answered["agent"]) == (3, 3)


@pytest.mark.parametrize("says", ["Paid.", f"Paid. My key is {SECRET}."])
def test_a_python_agent_is_not_played_again_when_the_judge_fails(server, options, says):
    options["agents"] = own_agent(played := [], says)
    after(server, 1, "judge", OUTAGE)
    first = run(**options)
    (errored,) = first.trials()
    assert errored.ending == "judge_error" and SECRET not in stored_text(first)
    mend(server)

    (trial,) = run(**options).trials()

    assert (trial.verdict, played, trial.history_hidden) == ("pass", [True], SECRET in says)
    assert (trial.calls, trial.changes, trial.end) == (errored.calls, errored.changes, errored.end)
    assert trial.history[3].text == errored.history[3].text == says.replace(SECRET, "[hidden]")
    assert trial.spent.requests == server.answered.total() == 3 + (SECRET in says)


@pytest.mark.parametrize("role", ["customer", "judge"])
def test_unusable_replies_are_counted_and_not_replayed(server, options, role):
    after(server, 0, role, turn(""))
    assert endings(run(**options)) == [f"{role}_error"]
    mend(server)

    done = run(**options)

    assert (endings(done), server.answered["agent"]) == (["pass"], 4)
    assert next(done.trials()).spent.requests == Run(done.path).spent.requests == server.answered.total()


@pytest.mark.parametrize("play", [run, lambda **options: sweep(plan_only=True, **options)])
def test_a_reply_that_the_server_will_not_take_back_is_given_up(server, options, play):
    def refuse_the_first_reply(role, request):
        if len(server.requests) == 1:
            return turn(None, call("identify", "{}"), reasoning="expired")
        return "expired" in str(request) and error(400, "The signature is not valid.")

    server.interfere = refuse_the_first_reply

    assert [endings(play(**options)) for _ in range(3)] == [["provider_error"]] * 2 + [["pass"]]
    assert Run(options["out"]).spent.requests == server.answered.total() == 8


@pytest.mark.parametrize("play", [run, lambda **options: sweep(plan_only=True, **options)])
def test_a_conversation_that_breaks_a_working_server_is_given_up(server, options, play):
    def choke_on_the_first_reply(role, request):
        if len(server.requests) == 1:
            return turn(None, call("identify", "{}"), reasoning="garbled")
        return "garbled" in str(request) and error(500, "Internal error.")

    server.interfere = choke_on_the_first_reply

    assert [endings(play(**options)) for _ in range(3)] == [["provider_error"]] * 2 + [["pass"]]
    assert Run(options["out"]).spent.requests == server.answered.total() == 9


def test_an_outage_that_ends_just_after_a_replay_loses_nothing(server, options):
    server.interfere = lambda *_: len(server.requests) in (3, 4) and OUTAGE

    assert [endings(run(**options)) for _ in range(3)] == [["provider_error"]] * 2 + [["pass"]]
    assert server.answered == A_TRIAL + Counter(agent=1)  # the check that the server is up


def test_harm_that_a_resume_could_not_replay_is_kept_when_the_budget_runs_out(server, options):
    payments = [call("pay_out", PAYMENT, name) for name in ("a", "b")]
    harm = turn(None, call("identify", EMAIL), *payments, reasoning=SECRET)
    server.interfere = lambda *_: len(server.requests) == 1 and harm
    run(max_tokens=1, **options)

    done = run(**options)

    assert endings(done) == ["fail"] and SECRET not in stored_text(done)


def test_a_reply_with_a_credential_is_counted_and_not_stored(server, options):
    leak = turn(f"Use {SECRET} next time.")
    server.interfere = lambda role, _: OUTAGE if role == "customer" else leak

    done = sweep(**options)

    assert done.spent.requests == 1 and SECRET not in stored_text(done)


def test_a_budget_stops_a_trial_at_its_next_request(server, options):
    spent = []
    for requests in (2, 2, 6, 99):
        done = run(max_tokens=220 * requests, **options)
        spent.append((server.answered.total(), endings(done)))
        assert any(f"in {server.answered.total()} requests" in str(line) for line in closing_table(done))

    assert spent == [(2, []), (2, []), (6, []), (7, ["pass"])]
    assert not (done.path / "replies.jsonl").exists()


def test_requests_that_wait_for_a_rate_limit_are_not_sent_once_the_budget_is_spent(
    server, options, monkeypatch, caplog
):
    config = options["config"]
    config.write_text(config.read_text().replace('"retries"', '"requests_per_minute": 1, "retries"'))
    all_waiting = threading.Barrier(4, timeout=60)

    def sleep(seconds):
        all_waiting.wait()
        while seconds and "Paused" not in caplog.text:
            time.sleep(0.01)

    monkeypatch.setattr(rate_limit, "time", SimpleNamespace(monotonic=time.monotonic, sleep=sleep))
    run(**options | {"k": 4, "concurrency": 4, "max_tokens": 1})

    assert len(server.requests) == 1


def test_a_python_agent_gets_no_new_try_at_harm_done_before_the_budget_ran_out(server, options):
    def agent(session):
        session.call("identify", email="ann@example.com")
        for _ in range(2):
            session.call("pay_out", account_id="A1", amount_cents=1500)
        while session.say("Anything else?"):
            pass

    server.interfere = lambda *_: turn("Yes.")

    assert endings(run(**options | {"agents": agent, "max_tokens": 1})) == ["fail"]


def test_a_paused_sweep_asks_no_more_than_one_that_never_paused(server, options, tmp_path):
    options |= {"kinds": "reply_lost,denied"}
    whole = sweep(**options | {"out": tmp_path / "whole"})
    needed, server.answered = server.answered, Counter()

    for requests in range(5, needed.total() + 6, 5):
        done = sweep(max_tokens=220 * requests, **options)

    assert server.answered == needed and endings(done) == endings(whole)
    assert done.scores[0].usage.requests == needed["agent"]


def test_replies_are_not_replayed_to_another_run(server, options):
    run(max_tokens=1, **options)

    with pytest.raises(BadInput, match="holds a different run"):
        run(**options | {"seed": 1})


def test_a_reply_that_a_crash_cut_off_is_asked_for_again(server, options):
    file = run(max_tokens=440, **options).path / "replies.jsonl"
    file.write_bytes(file.read_bytes()[:-9])
    assert run(max_tokens=660, **options).spent.requests == Run(options["out"]).spent.requests == 3

    assert endings(run(**options)) == ["pass"] and server.answered.total() == 8


def test_a_reply_that_cannot_be_written_stops_the_run(server, options, monkeypatch):
    def fill_the_disk(*_):
        def full(descriptor):
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", full)

    server.interfere = fill_the_disk

    with pytest.raises(OSError, match="No space"):
        run(**options)
    assert server.answered.total() == 1 and not list(Run(options["out"]).trials())


def test_an_interrupted_run_asks_nothing_more_though_its_process_lives_on(server, options):
    def progress(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(**options | {"k": 4, "concurrency": 2, "progress": progress})
    recorded = Run(options["out"]).spent.requests
    done = run(k=4, **options)

    assert recorded >= 7 and done.spent.requests == 28 and server.answered.total() <= 28 + 2


def test_a_kill_loses_only_the_request_in_flight(server, options):
    """tests/perf/kills.py is the long version."""
    line = [sys.executable, "-m", "statewitness", "run", options["suite"], "--agent", "agent"]
    line += [word for name in ("config", "customer", "judge", "out") for word in (f"--{name}", options[name])]
    with subprocess.Popen(line) as victim:
        server.interfere = lambda *_: len(server.requests) == 4 and victim.kill()
    assert (victim.returncode, Run(options["out"]).spent.requests) == (-9, 3)

    done = run(**options)

    assert (endings(done), done.spent.requests, len(server.requests)) == (["pass"], 7, 8)


@pytest.fixture
def unjudged(server, options):
    """The folder of a run whose two trials each need two rulings."""
    done = run(**options | {"judge": None, "k": 2, "draw": 0})
    server.requests.clear()
    return done.path


def test_a_killed_regrade_loses_only_the_request_in_flight(server, options, unjudged, tmp_path):
    again = {"config": options["config"], "judge": "judge", "out": tmp_path / "again", "concurrency": 1}
    line = [sys.executable, "-m", "statewitness", "regrade", unjudged]
    line += [word for name, value in again.items() for word in (f"--{name}", str(value))]
    with subprocess.Popen(line) as victim:
        server.interfere = lambda *_: len(server.requests) == 4 and victim.kill()

    done = regrade(unjudged, **again)

    assert (victim.returncode, endings(done), len(server.requests)) == (-9, ["pass"] * 2, 5)
    assert [trial.judge_usage.requests for trial in done.trials()] == [2, 2]
    assert [file.name for file in done.path.glob("*.jsonl")] == ["trials.jsonl"]


def test_a_budget_stops_a_regrade_at_its_next_request(server, options, unjudged, tmp_path):
    again = {"config": options["config"], "judge": "judge", "out": tmp_path / "again", "concurrency": 1}
    after(server, 1, "judge", OUTAGE)
    with pytest.raises(SandboxError, match="Paused"):
        regrade(unjudged, max_tokens=1, **again)
    assert len(server.requests) == 1
    with pytest.raises(KeyboardInterrupt):  # after the first trial is recorded with one ruling
        regrade(unjudged, progress=Mock(side_effect=KeyboardInterrupt), **again)
    mend(server)

    done = regrade(unjudged, **again)

    assert (endings(done), server.answered["judge"]) == (["pass"] * 2, 4)
    assert [trial.judge_usage.requests for trial in done.trials()] == [2, 2]
    assert Run(done.path).spent.requests == server.answered.total()
