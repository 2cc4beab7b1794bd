"""Refused parameters, outages, and what stops a run."""

import json
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from statewitness import BadInput, run, run_trial
from statewitness.models import rate_limit, remote_model
from tests.bench.models.turns import DONE, IDENTIFY, PAY, RIGHT, error
from tests.model_server import DROPPED, Answer, ModelServer, turn
from tests.stories import write_scenario

NO_CAP = error(400, "use max_completion_tokens instead", param="max_tokens", code="unsupported_parameter")
NO_NEW_CAP = error(400, "Unrecognized request argument supplied: max_completion_tokens")
NO_HEAT = error(400, "only the default temperature is supported", code="unsupported_value")


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The waits between tries, which are noted and not slept."""
    waits = []
    monkeypatch.setattr(remote_model, "time", SimpleNamespace(monotonic=time.monotonic, sleep=waits.append))
    return waits


def test_refused_parameters_are_adapted_once_for_the_whole_run(tmp_path, configure, caplog):
    with ModelServer(NO_CAP, NO_HEAT, *RIGHT, *RIGHT) as server:
        parameters = {"max_tokens": 60, "temperature": 0}
        configure(models={"prod": {"model": "openai:m", "url": server.url, "parameters": parameters}})
        trials = list(run(write_scenario(tmp_path / "suite"), "prod", k=2, concurrency=1).trials())

    assert [(trial.verdict, len(trial.usage.warnings)) for trial in trials] == [("pass", 2)] * 2
    assert server.requests[-1].keys() == {"model", "messages", "tools", "max_completion_tokens"}
    assert (len(server.requests), caplog.text.count("refuses")) == (8, 2)


def test_the_cap_is_renamed_the_other_way_too_but_never_back(play):
    trial, server = play(NO_NEW_CAP, NO_CAP, parameters={"max_completion_tokens": 60})

    assert (len(server.requests), server.requests[1]["max_tokens"]) == (2, 60)
    assert trial.halt


def test_null_content_and_long_ids_are_adapted(play):
    nil = error(400, "invalid message content type: <nil>")
    ids = Answer({"object": "error", "message": "tool call id must have a length of 9", "code": "3280"}, 400)
    trial, server = play(IDENTIFY, nil, ids, PAY, DONE)

    asked, result = server.requests[-1]["messages"][2:4]
    assert (trial.verdict, asked["content"], len(result["tool_call_id"])) == ("pass", "", 9)
    assert asked["tool_calls"][0]["id"] == result["tool_call_id"]
    assert play(*RIGHT, null_content=False)[1].requests[1]["messages"][2]["content"] == ""


def test_a_demand_for_reasoning_is_not_taken_for_a_refusal_of_it(play):
    thinking = turn(None, *IDENTIFY.body["choices"][0]["message"]["tool_calls"], reasoning_content="Hm.")
    trial, server = play(
        thinking, error(400, "reasoning_content must be passed back"), parameters={"temperature": 0}
    )

    assert (trial.verdict, len(server.requests)) == ("error", 2)
    assert "ignore the temperature" in trial.usage.warnings[0]


@pytest.mark.parametrize(
    ("headers", "body", "least", "most"),
    [
        ({"retry-after-ms": "750", "Retry-After": "9"}, "", 0.75, 1),
        ({"Retry-After": "1.5"}, "", 1.5, 2),
        ({"Retry-After": lambda: formatdate(time.time() + 100, usegmt=True)}, "", 40, 120),
        ({}, [{"error": {"code": 429, "details": [{"retryDelay": "12s"}]}}], 12, 15),
        *[({"Retry-After": odd}, "", 0.25, 0.5) for odd in ("-5", "nan", "inf", "soon")],
    ],
)
def test_a_hint_is_honoured_if_it_can_be_read(play, pauses, headers, body, least, most):
    headers = {name: value() if callable(value) else value for name, value in headers.items()}
    trial, _ = play(Answer(body, 429, headers), *RIGHT)

    [pause] = pauses
    assert (trial.verdict, trial.usage.retries) == ("pass", 1)
    assert least <= pause <= most


@pytest.mark.parametrize(
    "outage",
    [
        DROPPED,
        Answer("<html>", 503),
        error(408, "late"),
        error(200, "upstream failed", code=502),
        Answer({"choices": None}),
        turn("", finish="aborted"),
    ],
)
def test_an_outage_is_retried_in_one_layer_and_zero_means_zero(play, outage):
    assert play(outage, *RIGHT)[0].verdict == "pass"
    for retries in (0, 2):
        trial, server = play(outage, retries=retries)
        assert (trial.verdict, trial.halt, len(server.requests)) == ("error", None, retries + 1)


def test_waits_stay_within_their_budget(play, pauses):
    trial, _ = play(Answer("", 429, {"Retry-After": "4"}), retry_seconds=11)

    assert (trial.verdict, trial.halt, len(pauses)) == ("error", None, 2)


@pytest.mark.parametrize("status", [200, 400])
def test_endless_blank_lines_meet_the_deadline(play, status):
    trial, server = play(Answer(DONE.body, status, blank_lines=1000), timeout=0.5)

    assert trial.verdict == "error" and "--timeout" in trial.detail
    assert len(server.requests) <= 1


@pytest.mark.parametrize(
    "answer",
    [error(500, "too long", type="exceed_context_size_error"), error(500, "no user query found in messages")],
)
def test_a_full_context_is_not_retried_even_as_a_500(play, answer):
    assert len(play(answer)[1].requests) == 1


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (error(401, "who?"), "No key was sent"),
        (Answer([{"error": {"code": 400, "message": "API key not valid"}}], 400), "key_env"),
        (error(429, "no credit left", code="insufficient_quota"), "quota"),
        (error(200, "no credit", code=402), "quota"),
        (Answer("", 429, {"Retry-After": "86400"}), "86,400 s"),
        (Answer({"error": "model 'm' not found"}, 404), "model's name"),
        (error(400, "Invalid model: m"), "model's name"),
        (Answer("", 307, {"Location": "/elsewhere"}), "URL"),
        (
            error(400, "tools with reasoning_effort are not supported here; use /v1/responses"),
            "api: responses",
        ),
        (error(400, "reasoning_effort is not supported"), "remove reasoning_effort"),
        (error(400, "enable_thinking must be set to false for non-streaming calls"), "extra_body"),
        (error(400, "auto tool choice requires --enable-auto-tool-choice"), "mode: react"),
    ],
)
def test_what_no_retry_can_cure_halts(play, answer, advice):
    trial, server = play(answer, parameters={"reasoning_effort": "high"})

    assert (trial.verdict, len(server.requests)) == ("error", 1)
    assert advice in trial.halt


def test_a_halt_stops_only_that_agent_and_the_run_resumes(tmp_path, configure, caplog):
    suite, options = write_scenario(tmp_path / "suite"), {"k": 3, "concurrency": 1, "out": "run"}
    with ModelServer(error(401, "who?")) as server:
        first = run(suite, ["openai:m", "reference"], base_url=server.url, **options)
        assert {score.passed for score in first.scores} == {0, 3}
        assert (len(server.requests), caplog.text.count("Stopped openai:m")) == (1, 1)
        server.script = [*RIGHT] * 3
        second = run(suite, ["openai:m", "reference"], base_url=server.url, **options)

    assert {score.passed for score in second.scores} == {3}


@pytest.mark.parametrize(("name", "tight"), [("max_tokens", 1000), ("max_cost", 0.001)])
def test_a_budget_pauses_counts_earlier_sessions_and_resumes(tmp_path, configure, name, tight):
    suite = write_scenario(tmp_path / "suite")
    with ModelServer(*RIGHT * 4) as server:
        configure(models={"m": {"model": "openai:m", "url": server.url, "prices": {"input": 1, "output": 1}}})
        passed = [
            run(suite, "m", k=4, concurrency=1, out="run", **{name: limit}).scores[0].passed
            for limit in (tight, tight, tight * 9)
        ]

    assert passed == [1, 1, 4] and len(server.requests) == 12


def test_a_budget_is_refused_without_a_price_and_pauses_without_usage(tmp_path, pay_ann, caplog):
    with ModelServer(turn("No.", usage=None)) as server:
        with pytest.raises(BadInput, match="has no prices"):
            run_trial(pay_ann, "openai:m", base_url=server.url, max_cost=1)
        run(
            write_scenario(tmp_path / "suite"),
            "openai:m",
            base_url=server.url,
            k=3,
            concurrency=1,
            max_tokens=999,
        )

    assert len(server.requests) == 1 and "cannot be kept" in caplog.text


def test_a_rate_limit_spaces_requests(play, monkeypatch):
    waits = []
    monkeypatch.setattr(rate_limit, "time", SimpleNamespace(monotonic=lambda: 5.0, sleep=waits.append))
    trial, _ = play(*RIGHT, requests_per_minute=30)

    assert (trial.verdict, waits) == ("pass", [0, 2, 4])


@pytest.mark.parametrize(
    "usage", ["many", {"prompt_tokens": "7"}, {"prompt_tokens": 0, "completion_tokens": 0}]
)
def test_usage_that_makes_no_sense_is_unknown(play, usage):
    trial, _ = play(turn("No.", usage=usage), prices={"input": 1, "output": 1})

    assert trial.verdict == "fail"
    assert json.loads(trial.model_dump_json())["usage"]["cost"] is None


def test_an_oversized_reply_is_an_error(play):
    trial, _ = play(turn("x" * 2**25), retries=0)

    assert trial.verdict == "error" and "over 32 MiB" in trial.detail


def test_a_compressed_reply_is_read(play):
    trial, _ = play(*(Answer(each.body, headers={"Content-Encoding": "gzip"}) for each in RIGHT))

    assert trial.verdict == "pass"
