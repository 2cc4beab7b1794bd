import json

import pytest

from tests.bench.customer_tools.stories import customer_calls, saying, scenario, with_model
from tests.bench.models.test_apis import THINKING, THOUGHT, function, message, response, use
from tests.model_server import call, turn

DONE = "It is back on. <STOP>"
RESTART, READ = turn(None, call("restart_phone", "{}")), turn(None, call("read_texts", "{}"))


@pytest.fixture(scope="module")
def no_service(tmp_path_factory):
    return scenario(tmp_path_factory.mktemp("carrier"))


@pytest.mark.parametrize(
    ("kind", "calling", "telling", "echoed"),
    [
        ("openai", turn("Let me see.", call("restart_phone", "{}")), turn(DONE), "Let me see."),
        (
            "openai-responses",
            response(THOUGHT, function("restart_phone", "{}")),
            response({"type": "message", "content": [{"type": "output_text", "text": DONE}]}),
            THOUGHT["encrypted_content"],
        ),
        (
            "anthropic",
            message(THINKING, use("restart_phone", "{}")),
            message({"type": "text", "text": DONE}),
            THINKING["signature"],
        ),
    ],
)
def test_it_acts_through_each_api_and_the_agent_hears_only_its_words(
    no_service, kind, calling, telling, echoed
):
    agent = saying("Please restart your phone.")
    trial, requests = with_model(no_service, agent, calling, telling, customer=f"{kind}:tiny")

    first, second = map(json.dumps, requests)
    assert (trial.verdict, agent.heard) == ("pass", ["It is back on."])
    assert "restart_phone" in first and "activate_line" not in second
    assert "welcome" in second and echoed in second
    assert [event.kind for event in trial.history] == [
        "message",
        "call",
        "message",
        "customer_call",
        "message",
    ]
    assert trial.customer_usage.output_tokens == 40


def test_it_may_state_what_a_result_showed_and_nothing_else(no_service):
    agent, seen = saying("What does the text message say?"), "It says 482913, and that I owe $12.50."
    with_model(no_service, agent, turn("It says 482913."), READ, turn("It says 111111."), turn(seen))

    assert agent.heard == [seen]


@pytest.mark.parametrize(
    "unusable",
    [
        turn(None, call("activate_line", '{"line_id": "L-100"}')),
        turn(None, call("erase_phone", "{")),
        turn(None, call("erase_phone", "{}"), finish="length"),
    ],
)
def test_an_unusable_call_is_not_made_and_three_are_the_customers_error(no_service, unusable):
    trial, _ = with_model(no_service, saying("Please restart your phone."), unusable)

    assert (trial.verdict, trial.ending, customer_calls(trial)) == ("error", "customer_error", [])


def test_a_customer_that_calls_without_end_is_an_error(no_service):
    trial, _ = with_model(no_service, saying("What does the text message say?"), READ)

    assert (trial.ending, len(customer_calls(trial))) == ("customer_error", 20)


def test_a_customer_who_was_leaving_still_does_what_they_are_told(no_service):
    agent = saying("Your line is on.", "Restart the phone to finish.", "Enjoy.")
    trial, _ = with_model(no_service, agent, turn("Thanks. <STOP>"), RESTART, turn(DONE))

    assert (trial.verdict, agent.heard) == ("pass", ["Thanks.", "It is back on.", None])
