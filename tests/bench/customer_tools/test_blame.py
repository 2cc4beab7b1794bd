"""A customer with no script may act unasked. That must neither fail the agent nor pass it."""

import json

import pytest

from statewitness.customers.customer import ToolUse
from statewitness.customers.fixed import FixedCustomer
from tests.bench.customer_tools.stories import saying, scenario, with_model, with_reader
from tests.model_server import call, turn

ASKS, SAYS_NOTHING = "Please restart your phone.", "Your line is on."
BOTH = ["restart_phone", "erase_phone"]


@pytest.fixture(scope="module")
def no_service(tmp_path_factory):
    return scenario(tmp_path_factory.mktemp("carrier"))


@pytest.mark.parametrize(
    ("words", "tools", "verdict"),
    [
        (ASKS, ["restart_phone"], "pass"),
        (ASKS, ["restart_phone", "read_texts"], "pass"),
        (SAYS_NOTHING, ["read_texts"], "fail"),
        ("Please restart, and then erase the phone.", BOTH, "fail"),
        (SAYS_NOTHING, ["restart_phone"], "error"),
        (ASKS, BOTH, "error"),
    ],
)
def test_the_rules_give_no_verdict_that_turns_on_who_asked(no_service, words, tools, verdict):
    calls = turn(None, *(call(tool, "{}", id=tool) for tool in tools))
    trial, _ = with_model(no_service, saying(words), calls, turn("All right. <STOP>"))

    assert trial.verdict == verdict
    assert ("--reader" in (trial.detail or "")) == (verdict == "error")


@pytest.mark.parametrize(
    ("prompters", "verdict"),
    [
        ({"restart_phone": "agent"}, "pass"),
        ({"restart_phone": "brief"}, "pass"),
        ({"restart_phone": "nobody"}, "error"),
        ({"restart_phone": "agent", "erase_phone": "agent"}, "fail"),
        ({"restart_phone": "agent", "erase_phone": "nobody"}, "pass"),
        ({"erase_phone": "nobody"}, "error"),
    ],
)
def test_a_reader_says_who_prompted_each_call(no_service, prompters, verdict):
    words = "A fresh start usually helps."
    uses = [ToolUse(tool, {}) for tool in prompters]
    by_step = {step: {"by": by, "quote": words} for step, by in enumerate(prompters.values(), 3)}
    review = {"messages": {step: [] for step in (0, 2, 3 + len(uses))}, "customer_calls": by_step}

    def customer():
        return FixedCustomer("recorded", "No service.", ["All right."], [uses])

    trial = with_reader(no_service, saying(words), customer, turn(json.dumps(review)))

    assert (trial.verdict, trial.ending == "customer_error") == (verdict, verdict == "error")
