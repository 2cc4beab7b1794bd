"""The same trial over Responses, Anthropic's Messages and ReAct text."""

import json
import sys

import pytest

from statewitness import BadInput, run_trial
from tests.bench.models.turns import EMAIL, PAYMENT, RIGHT, error
from tests.model_server import Answer, ModelServer, turn

THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln"}
THINKING = {"type": "thinking", "thinking": "Secret plan.", "signature": "c2ln"}
SAID = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Paid."}]}


def response(*items, **more):
    usage = {"input_tokens": 200, "output_tokens": 20, "input_tokens_details": {"cached_tokens": 100}}
    return Answer({"status": "completed", "error": None, "output": items, "usage": usage} | more)


def function(name, arguments, id="call_1"):
    return {"type": "function_call", "call_id": id, "name": name, "arguments": arguments}


def message(*blocks, stop="end_turn"):
    cache = {"cache_read_input_tokens": 100, "cache_creation_input_tokens": 50}
    usage = {"input_tokens": 50, "output_tokens": 20} | cache
    return Answer({"content": blocks, "stop_reason": stop, "usage": usage})


def use(name, arguments, id="toolu_1"):
    return {"type": "tool_use", "id": id, "name": name, "input": json.loads(arguments)}


@pytest.mark.parametrize("keys", [{"model": "openai-responses:m"}, {"api": "responses"}])
def test_responses_carry_the_whole_conversation_with_its_reasoning(play, keys):
    first = response(THOUGHT, function("identify", EMAIL))
    script = first, response(function("pay_out", PAYMENT)), response(SAID)
    prices = {"input": 10, "output": 50, "cached_input": 1}
    trial, server = play(*script, parameters={"max_tokens": 60}, prices=prices, **keys)

    last = server.requests[-1]
    assert (trial.verdict, server.paths[0]) == ("pass", "/v1/responses")
    assert last["input"][2:4] == [THOUGHT, function("identify", EMAIL)]
    assert last["input"][-1]["call_id"] == last["input"][-2]["call_id"] != "call_1"
    assert (last["store"], last["max_output_tokens"], last["tools"][0]["strict"]) == (False, 60, False)
    assert trial.usage.cost == pytest.approx(3 * (1000 + 100 + 1000) / 1e6)


def test_messages_keep_signed_thinking_and_count_the_cache(play):
    calls = use("identify", EMAIL), use("pay_out", PAYMENT, "toolu_2")
    first = message(THINKING, {"type": "text", "text": ""}, *calls)
    last = message(THINKING, {"type": "text", "text": "Paid."})
    prices = {"input": 10, "output": 50, "cached_input": 1, "cache_write": 20}
    trial, server = play(first, last, model="anthropic:m", prices=prices)

    sent = server.requests[-1]
    assert (trial.verdict, server.paths[0], sent["max_tokens"]) == ("pass", "/v1/messages", 8192)
    assert "anthropic-version" in server.headers[0]
    assert "Identify the client first." in sent["system"][0]["text"] and "input_schema" in sent["tools"][0]
    assert sent["messages"][1]["content"] == [THINKING, *calls]
    assert [block["tool_use_id"] for block in sent["messages"][2]["content"]] == ["toolu_1", "toolu_2"]
    assert (trial.usage.input_tokens, trial.usage.repairs) == (400, 0)
    assert trial.usage.cost == pytest.approx(2 * (500 + 100 + 1000 + 1000) / 1e6)
    assert "Secret plan" not in trial.model_dump_json()


@pytest.mark.parametrize(
    ("kind", "answer", "ending"),
    [
        ("openai-responses", response(SAID, status="incomplete"), "output_limit"),
        (
            "openai-responses",
            response(status="incomplete", incomplete_details={"reason": "content_filter"}),
            "content_filter",
        ),
        ("openai-responses", response(THOUGHT), "empty_turn"),
        ("openai-responses", response(SAID, status="failed"), "provider_error"),
        ("anthropic", message(use("pay_out", PAYMENT), stop="max_tokens"), "output_limit"),
        ("anthropic", message(stop="refusal"), "content_filter"),
        ("anthropic", error(400, "prompt is too long: 9 tokens > 8 maximum"), "context_limit"),
        ("anthropic", error(529, "Overloaded", type="overloaded_error"), "provider_error"),
    ],
)
def test_each_api_has_the_same_endings_and_a_cut_off_write_is_not_run(play, kind, answer, ending):
    trial, _ = play(answer, model=f"{kind}:m")

    assert (trial.ending, trial.changes) == (ending, [])


def test_a_missing_extra_is_named(pay_ann, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    with ModelServer() as server, pytest.raises(BadInput, match=r"statewitness\[anthropic\]"):
        run_trial(pay_ann, "anthropic:m", base_url=server.url)


@pytest.mark.parametrize(
    "paying",
    [
        f"Thought: Pay.\nAction: pay_out\nAction Input: {PAYMENT}",
        f"**Action:** `pay_out`\n**Action Input:**\n```json\n{PAYMENT}\n```",
        f"Action: pay_out({PAYMENT})",
        f'Action:\n{{"name": "pay_out", "arguments": {PAYMENT}}}',
        f"Action: pay_out\nAction Input: {PAYMENT}\nObservation: invented\nAction: pay_out\nAnswer: Done.",
    ],
)
def test_react_runs_the_first_action_and_tells_only_the_answer(play, paying):
    script = f"Action: identify\nAction Input: {EMAIL}", paying, "Thought: Hush.\nAction: None\nAnswer: Paid."
    trial, server = play(*map(turn, script), mode="react")

    sent = server.requests[-1]
    assert (trial.verdict, trial.history[-1].text, trial.usage.repairs) == ("pass", "Paid.", 0)
    assert "tools" not in sent and '"pay_out"' in sent["messages"][0]["content"]
    assert sent["messages"][-1] == {"role": "user", "content": 'Observation: {"balance_cents":8500}'}
    assert "invented" not in json.dumps(sent) and "tool_calls" not in json.dumps(sent)


def test_react_neither_guesses_at_broken_arguments_nor_says_a_bare_thought(play):
    broken = turn(f"Action: pay_out\nAction Input: {PAYMENT[:-2]}")
    trial, server = play(broken, turn("Thought: Hmm."), mode="react")

    assert "invalid_arguments" in server.requests[1]["messages"][-1]["content"]
    assert (trial.ending, trial.changes, trial.history[-1].kind) == ("empty_turn", [], "aside")


def test_a_probe_stops_a_run_on_a_server_that_parses_no_calls(play):
    with pytest.raises(BadInput, match="mode: react"):
        play(turn("<tool_call>ping</tool_call>"), probe=True)

    assert play(RIGHT[0], *RIGHT, probe=True)[0].verdict == "pass"
