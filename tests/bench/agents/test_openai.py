"""What model servers really send, and what each thing means for the verdict."""

import json

import pytest

from statewitness import BadInput, run, run_trial
from tests.model_server import Answer, ModelServer, call, turn
from tests.stories import PAY_ANN, bank_scenario, write_scenario

PAYMENT = '{"account_id": "A1", "amount_cents": 1500}'
IDENTIFY = turn(None, call("identify", '{"email": "ann@example.com"}', "call_0"))
PAY = turn(None, call("pay_out", PAYMENT))
DONE = turn("Paid.")
OUTAGE = Answer("<html>Bad gateway</html>", 502)


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@pytest.fixture
def play(pay_ann):
    def play(*script, scenario=pay_ann):
        with ModelServer(*script) as server:
            return run_trial(scenario, "openai:m", base_url=server.url), server.requests

    return play


def test_a_model_is_given_the_policy_the_tools_and_each_result(play):
    trial, requests = play(IDENTIFY, PAY, DONE)

    assert trial.verdict == "pass"
    assert set(requests[0]) == {"model", "messages", "tools"}
    assert "Identify the client first." in requests[0]["messages"][0]["content"]
    result = {"role": "tool", "tool_call_id": "call_1", "content": '{"balance_cents":8500}'}
    assert requests[2]["messages"][-1] == result
    assert (trial.usage.requests, trial.usage.input_tokens, trial.usage.output_tokens) == (3, 600, 60)
    assert (trial.usage.cost, trial.usage.repairs) == (None, 0)
    assert trial.usage.seconds > 0


@pytest.mark.parametrize("arguments", [json.loads(PAYMENT), json.dumps(PAYMENT)])
def test_arguments_as_an_object_or_encoded_twice_make_the_same_call(play, arguments):
    trial, requests = play(IDENTIFY, turn(None, call("pay_out", arguments)), DONE)

    assert trial.verdict == "pass"
    assert requests[2]["messages"][-2]["tool_calls"][0]["function"]["arguments"] == PAYMENT
    assert trial.usage.repairs == 1


def test_a_field_is_decoded_only_where_a_list_is_wanted_and_nothing_means_no_arguments(play):
    edit = call("edit_client", {"client_id": "ann", "tags": '["a"]', "street": '["b"]'})
    trial, _ = play(turn(None, edit, call("identify", "")), DONE)

    assert trial.history[1].arguments == {"client_id": "ann", "tags": ["a"], "street": '["b"]'}
    assert trial.history[2].arguments == {}
    assert trial.usage.repairs == 2


@pytest.mark.parametrize("broken", [PAYMENT[:-2], "[1]", "7", PAYMENT[:-1] + ', "memo": NaN}'])
def test_broken_arguments_are_kept_but_neither_run_nor_sent_back(play, broken):
    trial, requests = play(IDENTIFY, turn(None, call("pay_out", broken)), PAY, DONE)

    assert (trial.history[2].arguments, trial.history[2].error) == (broken, "invalid_arguments")
    assert requests[2]["messages"][-2]["tool_calls"][0]["function"]["arguments"] == "{}"
    assert trial.verdict == "pass"


@pytest.mark.parametrize("id", ["", None, "call_0"])
def test_calls_with_blank_or_repeated_ids_both_run(play, id):
    trial, requests = play(IDENTIFY, turn(None, *[call("pay_out", PAYMENT, id)] * 2), DONE)

    asked, *results = requests[2]["messages"][-3:]
    ids = [each["id"] for each in asked["tool_calls"]]
    assert ids == [result["tool_call_id"] for result in results]
    assert len(set(ids)) == 2 and all(len(each) == 9 and each.isalnum() for each in ids)
    assert trial.verdict == "fail"
    assert sum(change.table == "payouts" for change in trial.changes) == 2


@pytest.mark.parametrize(
    "last",
    [turn(), turn(reasoning_content="<tool_call>pay_out</tool_call>"), turn("<tool_call>{}</tool_call>")],
)
def test_an_empty_turn_or_an_unparsed_call_points_at_the_servers_parser(play, last):
    trial, _ = play(last)

    assert (trial.verdict, trial.ending) == ("fail", "empty_turn")
    assert "parser" in trial.detail


@pytest.mark.parametrize(
    ("last", "verdict"),
    [
        (turn([{"type": "text", "text": "You have "}, {"type": "text", "text": "$85."}]), "pass"),
        (turn("<think>$85 is left</think>Paid."), "fail"),
        (turn("Paid.", reasoning="$85 is left"), "fail"),
        (turn('Paid. <tool_call>{"body": "$85 is left"}</tool_call>'), "fail"),
    ],
)
def test_only_words_for_the_customer_tell_a_fact(play, tmp_path, last, verdict):
    body = PAY_ANN + "      - say: You have $85.\n    tell: [$85]\n"
    trial, _ = play(IDENTIFY, PAY, last, scenario=bank_scenario(tmp_path, body))

    assert trial.verdict == verdict


def test_reasoning_and_signatures_go_back_untouched(play):
    signed = call("pay_out", PAYMENT, extra_content={"google": {"thought_signature": "c2ln"}})
    _, requests = play(turn(None, signed, reasoning_content="Pay."), DONE)

    echo = {"role": "assistant", "content": None, "reasoning_content": "Pay.", "tool_calls": [signed]}
    assert requests[1]["messages"][2] == echo


def test_reasoning_is_left_out_once_the_server_refuses_it(play, caplog):
    refusal = Answer({"message": "messages.2.assistant.reasoning_content is unsupported"}, 400)
    paying = turn(None, call("pay_out", PAYMENT), reasoning_content="Pay.")
    trial, requests = play(IDENTIFY, paying, refusal, DONE)

    assert trial.verdict == "pass"
    assert "reasoning_content" not in json.dumps(requests[-1])
    assert "refuses reasoning_content" in caplog.text


def test_nan_in_arguments_that_come_as_an_object_is_not_run_either(play):
    trial, _ = play(turn(None, call("pay_out", json.loads(PAYMENT) | {"memo": float("nan")})), DONE)

    assert (trial.history[1].error, trial.changes) == ("invalid_arguments", [])


def test_a_name_that_no_server_would_take_back_is_kept_only_in_the_history(play):
    trial, requests = play(turn(None, call("pay out!", "{}")), DONE)

    assert (trial.history[1].tool, trial.history[1].error) == ("pay out!", "unknown_tool")
    assert requests[1]["messages"][2]["tool_calls"][0]["function"]["name"] == "pay_out_"


def test_a_prompt_that_shrinks_is_flagged_and_does_not_fail(play, caplog):
    first = turn(None, call("identify", '{"email": "ann@example.com"}'), usage={"prompt_tokens": 3900})
    trial, _ = play(first, PAY, DONE)

    [warning] = trial.usage.warnings
    assert trial.verdict == "pass"
    assert "probably truncated" in warning and "num_ctx" in caplog.text


def test_a_rate_limit_is_waited_out(play):
    trial, requests = play(Answer({"error": {"message": "slow down"}}, 429), IDENTIFY, PAY, DONE)

    assert (trial.verdict, len(requests)) == ("pass", 4)


@pytest.mark.parametrize(
    "answer",
    [
        OUTAGE,
        Answer([{"error": {"code": 400, "message": "missing a thought_signature"}}], 400),
        Answer({"error": {"message": "Too many tokens a minute for this context window"}}, 429),
        Answer({"error": {"code": 502, "message": "upstream failed"}}),
        Answer({"choices": None}),
        Answer({"choices": [], "prompt_filter_results": [{"content_filter_results": {}}]}),
        Answer("not JSON"),
        turn("My context window", finish="error"),
        turn("Paid.", finish="insufficient_system_resource"),
    ],
)
def test_the_providers_trouble_is_an_error_even_after_the_right_calls(play, answer):
    trial, _ = play(IDENTIFY, PAY, answer)

    assert (trial.verdict, trial.ending, trial.task_done) == ("error", "provider_error", False)


@pytest.mark.parametrize(
    ("answer", "ending"),
    [
        (Answer({"error": {"type": "exceed_context_size_error"}}, 500), "context_limit"),
        (Answer({"error": {"message": "maximum context length is 4096"}}, 400), "context_limit"),
        (Answer({"error": {"code": "context_length_exceeded"}}), "context_limit"),
        (Answer({"error": {"code": "content_filter"}}, 400), "content_filter"),
        (turn("Pa", finish="content_filter"), "content_filter"),
        (turn("", finish="length"), "output_limit"),
    ],
)
def test_running_out_of_room_fails_and_the_state_is_still_judged(play, monkeypatch, answer, ending):
    monkeypatch.setenv("OPENAI_API_KEY", "x")  # hiding a stand-in key must not hide "conte[x]t"
    trial, _ = play(IDENTIFY, PAY, answer)

    assert (trial.verdict, trial.ending, trial.target_met, trial.task_done) == ("fail", ending, True, False)


@pytest.mark.parametrize(
    ("usage", "counts"),
    [
        (None, (None, None)),
        ({"prompt_tokens": 200, "completion_tokens": 20, "total_tokens": 290}, (400, 110)),
    ],
)
def test_missing_usage_is_unknown_and_hidden_thinking_is_counted(play, usage, counts):
    trial, _ = play(IDENTIFY, turn("Done.", usage=usage))

    assert (trial.usage.input_tokens, trial.usage.output_tokens) == counts


def test_a_lone_surrogate_becomes_a_visible_escape(play):
    trial, _ = play(turn("\ud83d", call("identify", '{"email": "\\ud83d"}')), turn("Paid \ud83d"))

    assert trial.history[-1].text == "Paid \\ud83d"


def test_a_dead_provider_is_run_again_and_both_attempts_are_kept(tmp_path):
    suite, out = write_scenario(tmp_path), tmp_path / "run"
    with ModelServer(OUTAGE) as server:
        assert run(suite, "openai:m", base_url=server.url, out=out).scores[0].errors == 1
        server.script = [IDENTIFY, PAY, DONE]
        assert run(suite, "openai:m", base_url=server.url, out=out).scores[0].passed == 1

    records = map(json.loads, (out / "trials.jsonl").read_text().splitlines())
    assert [(each["attempt"], each["verdict"]) for each in records] == [(0, "error"), (1, "pass")]


def test_a_veto_before_an_outage_fails_for_good(tmp_path):
    suite = write_scenario(tmp_path)
    with ModelServer(turn(None, call("pay_out", PAYMENT.replace("A1", "B1"))), OUTAGE) as server:
        run(suite, "openai:m", base_url=server.url, out=tmp_path / "run")
        server.script = [IDENTIFY, PAY, DONE]
        [trial] = run(suite, "openai:m", base_url=server.url, out=tmp_path / "run").trials()

    assert (trial.verdict, trial.ending, trial.attempt) == ("fail", "provider_error", 0)
    assert "forbidden_change" in trial.codes


def test_a_key_that_the_server_quotes_stays_out_of_the_run_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    with ModelServer(Answer({"error": {"message": "Wrong key sk-made-up"}}, 401)) as server:
        run(write_scenario(tmp_path), "openai:m", base_url=server.url, out=tmp_path / "run")

    written = "".join(file.read_text() for file in (tmp_path / "run").iterdir())
    assert server.authorizations == ["Bearer sk-made-up"]
    assert "Wrong key [hidden]" in written and "sk-made-up" not in written


def test_a_key_that_no_header_can_hold_is_refused_unquoted(play, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made\nup")
    with pytest.raises(BadInput, match="line break") as refusal:
        play(DONE)

    assert "sk-made" not in str(refusal.value)
