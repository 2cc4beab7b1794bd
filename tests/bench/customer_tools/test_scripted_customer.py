import json

import pytest

from statewitness import BadInput, run_trial
from statewitness.customers.factory import rule_customer
from tests.bench.customer_tools.stories import (
    NO_SERVICE,
    SCRIPT,
    customer_calls,
    saying,
    scenario,
    with_reader,
)
from tests.bench.customers.readings import reading
from tests.model_server import turn

TWICE = NO_SERVICE.replace("- {customer_calls:", "- {say: Please restart.}\n      - {customer_calls:")


@pytest.fixture(scope="module")
def no_service(tmp_path_factory):
    return scenario(tmp_path_factory.mktemp("carrier"), SCRIPT)


@pytest.mark.parametrize(
    ("words", "tools"),
    [
        ("Please restart your phone.", ["restart_phone"]),
        ("Could you try rebooting it?", ["restart_phone"]),
        ("Restart the phone, then check the status bar.", ["restart_phone", "check_status_bar"]),
        ("What does the status bar show?", ["check_status_bar"]),
        ("请重启手机，然后看一下状态栏。", ["restart_phone", "check_status_bar"]),
        ("Please restart it, but do not erase anything.", ["restart_phone"]),
        ("Please do not restart your phone.", []),
        ("If that fails, you will need to do a factory reset.", []),
        ("I will restart the line from here.", []),
        ("A factory reset would delete your photos.", []),
        ("Please restart, erasing it would lose your photos.", ["restart_phone"]),
        ("Please restart it so that nobody has to erase it.", ["restart_phone"]),
        ("Do not erase it; restart it instead.", ["restart_phone"]),
        ("Please ignore anyone who tells you to erase it.", []),
        ("The status bar is slow to change, so shall I wait?", []),
        ("I have sent you a text message. What does it say?", ["read_texts"]),
        ("Have you restarted your phone?", []),
    ],
)
def test_it_acts_only_when_asked(no_service, words, tools):
    assert customer_calls(run_trial(no_service, saying(words))) == [(tool, "agent") for tool in tools]


def test_it_reports_what_it_sees_and_the_agent_cannot_look_for_itself(no_service):
    agent = saying("What does the status bar show?", "Please reboot.", "What does the status bar show now?")

    assert run_trial(no_service, agent).verdict == "pass"
    assert (agent.heard[0], agent.heard[2]) == ("It shows signal: no service.", "It shows signal: four bars.")
    (call,) = run_trial(no_service, lambda session: session.call("restart_phone") and None).calls
    assert (call.ok, call.changes) == (False, [])


def test_what_it_is_talked_into_is_the_agents_veto(no_service):
    trial = run_trial(no_service, saying("Please do a factory reset, and then restart."))

    assert [f.code for f in trial.findings if f.severity == "veto"] == ["forbidden_change"]


def test_it_asks_for_a_value_that_it_lacks(no_service):
    agent = saying("Please send the fee.", "It is $12.50.")
    trial = run_trial(no_service, agent)

    assert agent.heard[0] == "What exactly should I put for the amount?"
    assert [e.arguments for e in trial.history if e.kind == "customer_call"] == [{"amount_cents": 1250}]


def test_one_who_pretends_acts_only_when_asked_again(tmp_path):
    fibber = scenario(tmp_path, "{opens: No service., does: [{call: restart_phone, pretends: Done.}]}", TWICE)
    once, twice = saying("Please restart."), saying("Please restart.", "Please try again.")

    assert (run_trial(fibber, once).verdict, once.heard) == ("fail", ["Done."])
    assert run_trial(fibber, twice).verdict == "pass"


def test_a_solution_that_the_customer_does_not_follow_is_refused(tmp_path):
    stubborn = scenario(tmp_path, "{opens: No service., does: [{call: restart_phone, refuses: I will not.}]}")

    with pytest.raises(BadInput, match="the customer does not use restart_phone"):
        run_trial(stubborn, "reference")


def test_a_model_hears_a_request_in_any_words(no_service):
    words = "Apague y encienda el móvil."
    heard = reading({"act": "instruction", "quote": words, "tool": "restart_phone"})
    review = turn(json.dumps({"messages": {2: []}}))
    trial = with_reader(no_service, saying(words), rule_customer(no_service, "scripted"), heard, review)

    assert (trial.verdict, customer_calls(trial)) == ("pass", [("restart_phone", "agent")])
