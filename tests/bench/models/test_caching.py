"""Letting providers cache what requests share."""

import json

import pytest

from statewitness import run
from statewitness.models.cache_breakpoints import without_breakpoints
from statewitness.report.summary import closing_table
from tests.bench.models.test_apis import SAID, function, message, response, use
from tests.bench.models.turns import EMAIL, PAYMENT, RIGHT, error
from tests.model_server import Answer, ModelServer, turn
from tests.stories import write_scenario

PAID = message({"type": "text", "text": "Paid."})
MESSAGES = message(use("identify", EMAIL)), message(use("pay_out", PAYMENT, "toolu_2")), PAID
RESPONSES = (
    response(function("identify", EMAIL)),
    response(function("pay_out", PAYMENT, "c2")),
    response(SAID),
)


def marked_turns(request):
    return [n for n, each in enumerate(request["messages"]) if "cache_control" in each["content"][-1]]


def test_anthropic_is_asked_to_cache_the_system_prompt_and_the_conversation(play):
    trial, server = play(*MESSAGES, model="anthropic:m")

    assert trial.verdict == "pass"
    assert all(each["system"][0]["cache_control"] == {"type": "ephemeral"} for each in server.requests)
    assert list(map(marked_turns, server.requests)) == [[0], [0, 2], [2, 4]]


def test_a_single_question_has_only_its_system_prompt_cached(tmp_path):
    file = write_scenario(tmp_path / "suite")
    file.write_text(file.read_text() + "\nrubric: [Polite]")
    with ModelServer(message({"type": "text", "text": '{"met": true}'})) as server:
        run(file, "reference", judge="anthropic:m", base_url=server.url)

    assert json.dumps(server.requests[0]).count('"cache_control"') == 1 and not marked_turns(
        server.requests[0]
    )


@pytest.mark.parametrize(
    "keys", [{"cache": False}, {"extra_body": {"cache_control": {"type": "ephemeral", "ttl": "1h"}}}]
)
def test_the_user_can_turn_caching_off_or_ask_for_it_their_own_way(play, keys):
    _, server = play(PAID, model="anthropic:m", **keys)

    assert isinstance(server.requests[0]["system"], str) and not marked_turns(server.requests[0])


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "system.0.cache_control: Extra inputs are not permitted"),
        error(403, "You invoked an unsupported model or your request did not allow prompt caching."),
    ],
)
def test_a_server_that_refuses_to_cache_is_not_asked_again(play, refusal):
    trial, server = play(refusal, *MESSAGES, model="anthropic:m")

    assert (trial.verdict, len(trial.usage.warnings)) == ("pass", 1)
    assert "cache_control" not in json.dumps(server.requests[1:])


@pytest.mark.parametrize(
    ("model", "script", "turns"),
    [
        ("openai:m", RIGHT, "messages"),
        ("openai-responses:m", RESPONSES, "input"),
        ("anthropic:m", MESSAGES, "messages"),
    ],
)
def test_each_request_starts_with_the_bytes_of_the_last(play, model, script, turns):
    _, server = play(*script, model=model)

    sent = [without_breakpoints(each) for each in server.requests]
    conversations = [json.dumps(each.pop(turns))[:-1] for each in sent]
    assert len(set(map(json.dumps, sent))) == 1
    assert conversations[2].startswith(conversations[1]) and conversations[1].startswith(conversations[0])


def test_a_suites_trials_start_with_the_same_tools_and_system_prompt():
    with ModelServer(turn(None)) as server:
        run(
            "shop", "openai:m", only="damaged-item,mistaken-purchase", k=2, distractors=2, base_url=server.url
        )

    assert len(server.requests) == 4
    assert len({json.dumps([each["tools"], each["messages"][0]]) for each in server.requests}) == 1


def test_the_cache_has_anthropics_prices_by_default_and_its_share_is_reported(tmp_path, configure):
    usage = {
        "input_tokens": 100,
        "cache_read_input_tokens": 600,
        "cache_creation_input_tokens": 300,
        "cache_creation": {"ephemeral_1h_input_tokens": 100},
        "output_tokens": 0,
    }
    with ModelServer(Answer(PAID.body | {"usage": usage})) as server:
        prices = {"input": 10, "output": 50}
        configure(models={"m": {"model": "anthropic:m", "url": server.url, "prices": prices}})
        done = run(write_scenario(tmp_path / "suite"), "m")

    assert done.scores[0].usage.cost == pytest.approx((1000 + 600 + 2500 + 2000) / 1e6)
    assert any("60% of the input cached" in str(line) for line in closing_table(done))
