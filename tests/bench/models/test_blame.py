"""Whose failure it is: the model's, which is graded at once, or the provider's, which is played again."""

import asyncio
import time
from types import SimpleNamespace

import anthropic
import httpx
import openai
import pytest
import requests

from statewitness import BadInput, run, run_trial
from statewitness.models import remote_model
from tests.bench.models.test_apis import SAID, THINKING, function, message, response, use
from tests.bench.models.turns import DONE, EMAIL, IDENTIFY, PAY, PAYMENT, RIGHT, error
from tests.model_server import DROPPED, Answer, ModelServer, call, turn
from tests.stories import write_scenario

HELLO = [{"role": "user", "content": "Hello"}]
PAID = message({"type": "text", "text": "Paid."})
BOTH = message(use("identify", EMAIL), use("pay_out", PAYMENT, "toolu_2"))
GROQ = error(400, "Failed to call a function", code="tool_use_failed")


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    waits = []
    monkeypatch.setattr(remote_model, "time", SimpleNamespace(monotonic=time.monotonic, sleep=waits.append))
    return waits


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        (GROQ, "empty_turn"),
        (error(400, "Parsing failed", code="output_parse_failed"), "empty_turn"),
        (
            Answer({"error": "error parsing tool call: raw='insufficient balance', err=EOF"}, 500),
            "empty_turn",
        ),
        (error(400, "flagged", code="invalid_prompt"), "content_filter"),
        (error(403, "blocked", code="misalignment_policy_violation"), "content_filter"),
        (error(200, "blocked", code="bio_policy"), "content_filter"),
        (error(400, "However, the model's context length is only 8192 tokens."), "context_limit"),
        (error(400, "Output blocked by content filtering policy"), "content_filter"),
        (error(400, "Inappropriate content.", code="data_inspection_failed"), "content_filter"),
        (error(400, "Content Exists Risk"), "content_filter"),
        (error(400, "This model's maximum prompt length is 131072"), "context_limit"),
        (error(400, "The prompt is longer than the maximum model length of 4096."), "context_limit"),
        (error(422, "`inputs` tokens + `max_new_tokens` must be <= 4096."), "context_limit"),
        (error(400, "Range of input length should be [1, 30720]"), "context_limit"),
        (error(413, "Too many bytes.", type="request_too_large"), "context_limit"),
        (error(500, "Failed to parse input at pos 12: <tool_call>{"), "empty_turn"),
        (error(500, "XML syntax error on line 3: unexpected EOF"), "empty_turn"),
        (error(424, "Model produced invalid sequence as part of ToolUse."), "empty_turn"),
        (
            Answer(
                {"choices": [{"finish_reason": "error", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}]}
            ),
            "empty_turn",
        ),
    ],
)
def test_the_models_own_failure_is_graded_at_once(play, answer, ending):
    trial, server = play(answer)

    assert (trial.verdict, trial.ending, trial.halt, len(server.requests)) == ("fail", ending, None, 1)


def test_resuming_does_not_reroll_it(tmp_path):
    suite = write_scenario(tmp_path / "suite")
    with ModelServer(GROQ, *RIGHT, *RIGHT) as server:
        options = {"base_url": server.url, "k": 2, "concurrency": 1, "out": "run"}
        assert [run(suite, "openai:m", **options).scores[0].passed for _ in range(2)] == [1, 1]


@pytest.mark.parametrize(
    ("kind", "answer", "ending"),
    [
        ("openai", turn(None, call("pay_out", PAYMENT), finish="length"), "output_limit"),
        ("openai", turn(None, call("pay_out", PAYMENT), finish="content_filter"), "content_filter"),
        ("openai", turn(None, call("pay_out", PAYMENT), finish="refusal"), "content_filter"),
        ("openai-responses", response(function("pay_out", PAYMENT), status="incomplete"), "output_limit"),
        *[
            ("anthropic", message(use("pay_out", PAYMENT), {"type": "text", "text": "So"}, stop=stop), ending)
            for stop, ending in [
                ("max_tokens", "output_limit"),
                ("refusal", "content_filter"),
                ("schema_enforcement_failed", "empty_turn"),
            ]
        ],
    ],
)
def test_no_call_of_an_unfinished_reply_is_run(play, kind, answer, ending):
    trial, _ = play(answer, model=f"{kind}:m")

    assert (trial.verdict, trial.ending, trial.calls) == ("fail", ending, [])
    assert trial.history[-1].text.startswith("Not run: pay_out")


def test_commentary_is_an_aside_and_does_not_end_the_turn(play):
    remark = SAID | {"phase": "commentary", "content": [{"type": "output_text", "text": "Looking."}]}
    calls = response(function("identify", EMAIL), function("pay_out", PAYMENT, "call_2"))
    last = response(remark, SAID | {"phase": "final_answer"})
    trial, server = play(response(remark), calls, last, api="responses")

    said = [(event.kind, event.text) for event in trial.history[1:] if event.kind != "call"]
    assert (trial.verdict, said) == ("pass", [("aside", "Looking.")] * 2 + [("message", "Paid.")])
    assert remark in server.requests[-1]["input"]
    assert play(response(remark), api="responses")[0].ending == "empty_turn"


def test_a_rate_limit_without_a_hint_is_waited_out_for_retry_seconds(play, pauses):
    limited = Answer("", 429, {})
    assert play(limited, retry_seconds=200)[0].verdict == "error"
    assert sum(pauses) == pytest.approx(200, abs=0.01)
    assert len(play(limited, retries=1)[1].requests) == 2


@pytest.mark.parametrize(
    "answer",
    [
        error(429, "capped", type="rate_limit_error", details={"error_code": "enforced_spend_limit_reached"}),
        error(400, "You have reached your specified API usage limits."),
        error(400, "You have reached your specified workspace API usage limits."),
        error(429, "capped", code="project_spend_limit_exceeded"),
    ],
)
def test_a_spend_cap_halts(play, answer):
    trial, server = play(answer, model="anthropic:m")

    assert (len(server.requests), "quota" in trial.halt) == (1, True)


def test_a_server_that_says_not_to_retry_is_obeyed(play):
    trial, server = play(Answer("", 503, {"x-should-retry": "false"}), *RIGHT)

    assert (trial.verdict, len(server.requests)) == ("error", 1)


def test_openais_cache_writes_are_priced(play):
    usage = {
        "prompt_tokens": 10**6,
        "completion_tokens": 0,
        "prompt_tokens_details": {"cache_write_tokens": 10**6},
    }
    trial, _ = play(turn("No.", usage=usage), prices={"input": 4, "output": 20, "cache_write": 5})

    assert trial.usage.cost == 5


def test_only_messages_marks_a_failed_call(play):
    _, server = play(message(use("identify", EMAIL), use("nope", "{}", "toolu_2")), PAID, model="anthropic:m")
    _, chat = play(turn(None, call("nope", "{}")), DONE)

    assert [block.get("is_error") for block in server.requests[1]["messages"][-1]["content"]] == [None, True]
    assert chat.requests[1]["messages"][-1].keys() == {"role", "tool_call_id", "content"}


def test_anthropics_api_version_is_recorded_and_a_run_without_it_resumes(tmp_path):
    suite = write_scenario(tmp_path / "suite")
    with ModelServer(PAID) as server:
        done = run(suite, "anthropic:m", base_url=server.url, out="run")
        version = done.manifest.agents["anthropic:m"].identity.pop("api_version")
        assert version == server.headers[0]["anthropic-version"]
        done.folder.describe(done.manifest)
        manifest = run(suite, "anthropic:m", base_url=server.url, out="run").manifest
        manifest.agents["anthropic:m"].identity["api_version"] = "2001-01-01"
        done.folder.describe(manifest)
        with pytest.raises(BadInput, match="api_version"):
            run(suite, "anthropic:m", base_url=server.url, out="run")


def test_our_own_cap_on_thinking_is_not_the_agents_failure(play):
    capped = message(THINKING, stop="max_tokens")
    trial, server = play(capped, BOTH, PAID, model="anthropic:m")
    assert (trial.verdict, trial.usage.requests) == ("pass", 3)
    assert [each["max_tokens"] for each in server.requests[:2]] == [8192, 32_000]

    trial, _ = play(capped, model="anthropic:m")
    assert (trial.verdict, "Set max_tokens" in trial.halt) == ("error", True)
    assert play(capped, model="anthropic:m", parameters={"max_tokens": 9000})[0].ending == "output_limit"

    thinking = {"thinking": {"type": "enabled", "budget_tokens": 10_000}}
    assert play(PAID, model="anthropic:m", parameters=thinking)[1].requests[0]["max_tokens"] == 18_192


def test_a_prompt_that_stops_growing_is_flagged(play):
    stuck = [Answer(each.body | {"usage": {"prompt_tokens": 2048}}) for each in (IDENTIFY, PAY, DONE)]
    [warning] = play(*stuck)[0].usage.warnings

    assert "probably truncated" in warning


def with_openai(url):
    openai.OpenAI(base_url=url, api_key="x", max_retries=0).chat.completions.create(model="m", messages=HELLO)


def with_anthropic(url):
    client = anthropic.Anthropic(base_url=url, api_key="x", max_retries=0)
    client.messages.create(model="m", messages=HELLO, max_tokens=9)


def with_httpx(url):
    httpx.post(f"{url}/chat/completions", json={}).raise_for_status()


def with_requests(url):
    requests.post(f"{url}/chat/completions", json={}).raise_for_status()


def wrapped(url):
    try:
        with_openai(url)
    except openai.OpenAIError as cause:
        raise ExceptionGroup("A framework's tasks failed", [cause]) from None


@pytest.mark.parametrize("ask", [with_openai, with_anthropic, with_httpx, with_requests, wrapped])
@pytest.mark.parametrize(
    ("answer", "ending", "halts"),
    [
        (error(503, "down"), "provider_error", False),
        (DROPPED, "provider_error", False),
        (error(429, "spent", code="insufficient_quota"), "provider_error", True),
        (error(400, "messages is malformed"), "agent_crash", False),
        (error(500, "error parsing tool call"), "agent_crash", False),
    ],
)
def test_an_outage_inside_a_python_agent_is_an_error(pay_ann, ask, answer, ending, halts):
    async def agent(session):
        await asyncio.to_thread(ask, server.url)

    with ModelServer(answer) as server:
        by_hand = {"base_url": server.url} if ask in (with_httpx, with_requests) else {}
        trial = run_trial(pay_ann, agent, **by_hand)

    assert (trial.ending, bool(trial.halt)) == (ending, halts)


@pytest.mark.parametrize(
    ("url", "ending"),
    [
        ("https://openrouter.ai/api/v1/chat/completions", "provider_error"),
        ("https://sms.example/v1/messages", "agent_crash"),
    ],
)
def test_a_path_alone_does_not_make_a_server_a_models(pay_ann, url, ending):
    def agent(session):
        httpx.Response(500, request=httpx.Request("POST", url)).raise_for_status()

    assert run_trial(pay_ann, agent).ending == ending


def test_only_an_error_that_wraps_an_outage_is_one(pay_ann):
    def fallback():
        raise RuntimeError("No fallback is set up")

    def ending(handler):
        def agent(session):
            try:
                with_openai(server.url)
            except openai.RateLimitError:
                handler()
                raise RuntimeError("The model is down")  # noqa: B904

        return run_trial(pay_ann, agent).ending

    with ModelServer(error(429, "slow")) as server:
        endings = [ending(handler) for handler in (lambda: None, lambda: int("x"), fallback)]

    assert endings == ["provider_error", "agent_crash", "agent_crash"]


def test_an_agents_illegal_header_is_its_crash(pay_ann):
    def agent(session):
        client = openai.OpenAI(base_url=server.url, api_key="x", max_retries=0)
        client.chat.completions.create(model="m", messages=HELLO, extra_headers={"x-a": "a\nb"})

    with ModelServer(DONE) as server:
        assert run_trial(pay_ann, agent).ending == "agent_crash"


def test_an_unhandled_fault_of_the_back_end_and_a_bug_in_a_handler_are_still_crashes(pay_ann):
    def careless(session):
        with session.route_httpx(f"{server.url}/shop"):
            httpx.post(f"{server.url}/shop/tools/identify", content=EMAIL).raise_for_status()

    def buggy(session):
        try:
            with_openai(server.url)
        except openai.OpenAIError:
            return {}["fallback"]

    with ModelServer(error(503, "down")) as server:
        faulted = run_trial(pay_ann, careless, base_url=server.url, faults="identify=unavailable")
        assert (faulted.ending, "503" in faulted.detail) == ("agent_crash", True)
        assert run_trial(pay_ann, buggy).ending == "agent_crash"
