"""Async agents that await the session."""

import asyncio
import json
import threading

from statewitness import run, run_trial
from tests.model_server import ModelServer, turn
from tests.stories import write_scenario


def test_awaited_and_blocking_calls_make_the_same_trial(pay_ann):
    def plain(session):
        session.call("identify", email="ann@example.com")
        session.call_json("pay_out", '{"account_id": "A1", "amount_cents": 1500}')
        session.say("I paid $15.00.")

    async def awaiting(session):
        assert (await session.acall("identify", email="ann@example.com")).result == {"client_id": "ann"}
        paid = await session.acall_json("pay_out", '{"account_id": "A1", "amount_cents": 1500}')
        assert json.loads(paid) == {"balance_cents": 8500}
        assert await session.asay("I paid $15.00.") is None

    trial = run_trial(pay_ann, awaiting)

    assert trial.verdict == "pass"
    assert trial.history == run_trial(pay_ann, plain).history


def test_gathered_calls_keep_their_order_and_stop_at_the_limit(pay_ann):
    async def agent(session):
        await asyncio.gather(*(session.acall("get_account", account_id=f"A{n}") for n in range(40)))

    trial = run_trial(pay_ann, agent, max_calls=30)

    assert trial.ending == "step_limit"
    assert [call.arguments["account_id"] for call in trial.calls] == [f"A{n}" for n in range(30)]


def test_calls_that_are_started_and_never_awaited_still_count(pay_ann):
    async def agent(session):
        await session.acall("identify", email="ann@example.com")
        payment = {"account_id": "A1", "amount_cents": 1500}
        await session.acall("pay_out", **payment)
        calls = [session.acall("get_account", account_id="A1") for _ in range(5)]
        asyncio.gather(*calls, session.acall("pay_out", **payment))
        return "I paid $15.00."

    assert all("duplicate_effect" in run_trial(pay_ann, agent).codes for _ in range(5))


def test_a_mistake_is_raised_where_it_is_awaited(pay_ann):
    async def agent(session):
        await session.asay(7)

    trial = run_trial(pay_ann, agent)

    assert trial.ending == "agent_crash"
    assert "say() takes text" in trial.detail


def test_all_trials_wait_for_a_model_customer_at_once(tmp_path):
    trials = 40  # more than the threads that asyncio lends
    everyone = threading.Barrier(trials, timeout=30)

    class Server(ModelServer):
        def finish_request(self, *request):
            everyone.wait()
            super().finish_request(*request)

    async def agent(session):
        await session.asay("How can I help?")

    with Server(turn("Pay me.")) as server:
        options = {"customer": "openai:m", "base_url": server.url, "k": trials, "concurrency": trials}
        done = run(write_scenario(tmp_path / "suite"), agent, out=tmp_path / "run", **options)

    assert not everyone.broken
    assert done.scores[0].graded == trials
