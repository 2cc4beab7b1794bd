import json
import threading
from contextlib import ExitStack

import httpx
import pytest

from statewitness import BadInput, run, run_trial
from tests.bench.gateway.outsiders import is_probe, service
from tests.bench.gateway.program import PAYMENT, impatient, post, rest_caller


def in_trials(answer):
    def answering(body, _):
        impatient(rest_caller(body["url"]))
        return {"message": "Hello."} if is_probe(body) else answer()

    return answering


def test_a_strict_chat_completions_endpoint_has_its_tool_calls_executed(scenario, monkeypatch):
    monkeypatch.setenv("STATEWITNESS_AGENT_KEY", "sesame")
    steps = [("identify", {"email": "ann@example.com"}), ("pay_out", PAYMENT)]

    def complete(body, headers):
        if body.keys() - {"model", "messages", "tools", "stream"} or body["model"] != "teller":
            return 400, {"error": "unknown field"}
        if headers["Authorization"] != "Bearer sesame":
            return 401, {}
        todo = steps[sum(message["role"] == "tool" for message in body["messages"]) :][:1]
        calls = [{"function": {"name": name, "arguments": json.dumps(given)}} for name, given in todo]
        return {"choices": [{"message": {"content": None if calls else "Thank you.", "tool_calls": calls}}]}

    with service(complete) as url:
        trial = run_trial(scenario, f"{url}?key=sesame#teller")

    assert trial.verdict == "pass"
    assert "sesame" not in trial.model_dump_json()


@pytest.mark.parametrize(
    ("answer", "verdict", "ending"),
    [
        ((500, {"detail": "oops"}), "fail", "agent_crash"),
        (None, "fail", "agent_crash"),
        ({"status": "queued"}, "fail", "agent_crash"),
        ({"message": ""}, "fail", "empty_turn"),
        ({"message": "x" * 2_000_000}, "fail", "output_limit"),
        ((503, {}), "error", "provider_error"),
    ],
    ids=["500", "hangs up", "no message", "empty", "floods", "503"],
)
def test_a_bad_answer_ends_the_trial_by_name(scenario, answer, verdict, ending):
    with service(in_trials(lambda: answer)) as url:
        trial = run_trial(scenario, url)

    assert (trial.verdict, trial.ending) == (verdict, ending)
    assert trial.changes


def test_a_service_that_hangs_runs_out_of_time(scenario):
    release = threading.Event()
    with service(in_trials(lambda: release.wait() and None)) as url:
        trial = run_trial(scenario, url, timeout=2)
        release.set()

    assert (trial.verdict, trial.ending) == ("fail", "time_limit")


def test_a_service_that_goes_down_is_an_error_and_one_that_is_down_stops_the_run(suite, tmp_path):
    with ExitStack() as up:
        url = up.enter_context(service(in_trials(dict)))
        finished = run(suite, url, out=tmp_path / "a", progress=lambda *_: up.close())

    assert [(trial.verdict, trial.ending) for trial in finished.trials()] == [("error", "provider_error")]
    with pytest.raises(BadInput, match="cannot be reached"):
        run(suite, url, out=tmp_path / "b")


def test_an_agent_that_talks_to_us_but_calls_its_own_back_end_never_hears_a_real_request(scenario):
    heard = []

    def answer(body, _):
        heard.append(httpx.get(f"{body['url']}/task", verify=False).json()["message"])
        return {"message": "I found you."}

    with service(answer) as url, pytest.raises(BadInput, match=r"(?s)real back end.*I found you"):
        run_trial(scenario, url)

    assert heard
    assert all("leave everything as it is" in text and "Pay" not in text for text in heard)


def test_no_write_goes_through_in_the_probe(scenario):
    seen = []

    def answer(body, _):
        paid = rest_caller(body["url"])("pay_out", PAYMENT)
        seen.append((paid, post(f"{body['url']}/tools/get_account", {"account_id": "A1"})["balance_cents"]))
        return "Hello."

    with service(answer) as url:
        run_trial(scenario, url)

    assert seen == [(False, 10_000), (True, 8_500)]
