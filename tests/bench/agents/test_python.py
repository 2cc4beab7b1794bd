"""Python agents, well and badly behaved."""

import asyncio
import itertools
import sys
import threading
from contextlib import suppress
from decimal import Decimal

import pytest

from statewitness import BadInput, run, run_trial
from tests.stories import write_scenario


def pay(session):
    session.call("identify", email="ann@example.com")
    return session.call("pay_out", account_id="A1", amount_cents=1500)


@pytest.fixture(params=["plain", "async"])
def play(request, pay_ann):
    def play(agent, **options):
        async def in_a_loop(session):
            await asyncio.sleep(0)
            return agent(session)

        return run_trial(pay_ann, agent if request.param == "plain" else in_a_loop, **options)

    return play


@pytest.fixture
def gate():
    """What a hanging agent waits for: the end of the test."""
    gate = threading.Event()
    yield gate
    gate.set()


def test_a_returned_string_is_said(play):
    trial = play(lambda session: f"{pay(session).result['balance_cents']} is left.")

    assert (trial.verdict, trial.ending) == ("pass", "customer_left")
    assert trial.history[-1].text == "8500 is left."


@pytest.mark.parametrize("error", [ValueError("\ud83d"), SystemExit(0), KeyboardInterrupt()])
def test_a_crash_or_an_exit_after_the_right_calls_fails(play, error):
    def agent(session):
        pay(session)
        raise error

    trial = play(agent)

    assert (trial.verdict, trial.ending, trial.target_met) == ("fail", "agent_crash", True)
    assert "raise error" in trial.detail


def test_an_exit_in_a_child_task_ends_only_that_trial(pay_ann):
    async def leave():
        sys.exit()

    async def agent(session):
        await asyncio.create_task(leave())

    assert [run_trial(pay_ann, agent).ending for _ in range(2)] == ["agent_crash"] * 2


def test_an_agent_that_hangs_is_left_behind(play, gate):
    trial = play(lambda session: gate.wait(), timeout=0.05)

    assert (trial.verdict, trial.ending) == ("fail", "time_limit")
    assert play(pay).verdict == "pass"


def test_an_async_agent_that_waits_for_ever_is_cancelled(pay_ann):
    cancelled = threading.Event()

    async def agent(session):
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    assert run_trial(pay_ann, agent, timeout=0.3).ending == "time_limit"
    assert cancelled.wait(30)


def test_a_trial_that_blocks_the_event_loop_does_not_fail_its_neighbour(tmp_path, gate):
    arrivals = itertools.count()

    async def block():
        gate.wait()

    async def agent(session):
        await (asyncio.create_task(block()) if next(arrivals) else asyncio.Event().wait())

    done = run(write_scenario(tmp_path), agent, k=2, timeout=0.5, out=tmp_path / "run")

    assert sorted(trial.verdict for trial in done.trials()) == ["error", "fail"]


@pytest.mark.parametrize("swallowed", [Exception, BaseException])
def test_a_loop_hits_the_step_limit_whatever_it_swallows(play, swallowed):
    def agent(session):
        pay(session)
        for _ in range(50):
            with suppress(swallowed):
                session.call("get_account", account_id="A1")

    trial = play(agent, max_calls=3)

    assert (trial.verdict, trial.ending, trial.task_done) == ("fail", "step_limit", False)
    assert len(trial.history) == 4 and trial.changes


def test_endless_talk_hits_the_turn_limit(play):
    assert play(lambda session: [session.say("") for _ in itertools.count()]).ending == "turn_limit"


def test_a_write_after_the_reply_to_a_ticket_is_not_run(play):
    trial = play(lambda session: (session.say("Paid."), pay(session)))

    assert (trial.verdict, trial.changes) == ("fail", [])


def test_changing_what_was_handed_over_reaches_neither_the_history_nor_the_next_trial(play):
    seen = []

    def agent(session):
        seen.append(session.tools[0].pop("name", None))
        tags = ["a"]
        session.call("edit_client", client_id="ann", tags=tags)
        tags.clear()
        pay(session).result.clear()

    trial, _ = play(agent), play(agent)

    assert seen == ["identify"] * 2
    assert (trial.history[1].arguments["tags"], trial.history[3].result) == (["a"], {"balance_cents": 8500})


CIRCLE = []
CIRCLE.append(CIRCLE)


@pytest.mark.parametrize(
    "amount",
    [
        float("nan"),
        2**70,
        10**5000,
        Decimal("1.5"),
        b"\xff",
        object(),
        {1},
        CIRCLE,
        "9" * 200_000,
        iter(int, 1),
    ],
    ids=lambda amount: type(amount).__name__,
)
def test_an_odd_argument_is_refused_and_the_trial_goes_on(pay_ann, amount):
    def agent(session):
        session.call("pay_out", account_id="A1", amount_cents=amount)
        pay(session)

    trial = run_trial(pay_ann, agent)

    assert (trial.history[1].error, trial.verdict) == ("invalid_arguments", "pass")


@pytest.mark.parametrize("name", ["reset", "finish", "__class__", None])
def test_nothing_but_the_tools_can_be_called(pay_ann, name):
    assert run_trial(pay_ann, lambda session: session.call(name)).history[1].error == "unknown_tool"


def test_a_tool_that_crashes_is_not_the_agents_failure(play):
    trial = play(lambda session: session.call("send_letter", recipient="ann@example.com", body="explode"))

    assert (trial.verdict, trial.ending) == ("error", "sandbox_error")


@pytest.mark.parametrize("agent", [lambda: None, lambda session: (yield)])
def test_a_function_that_cannot_be_an_agent_is_refused(pay_ann, agent):
    with pytest.raises(BadInput, match=r"agent\(session\)"):
        run_trial(pay_ann, agent)
