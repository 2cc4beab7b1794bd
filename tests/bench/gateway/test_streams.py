import json
from itertools import chain, count, repeat
from time import sleep

import pytest

from statewitness import BadInput, run, run_trial
from tests.bench.gateway.outsiders import Stream, is_probe, said, service, steps
from tests.bench.gateway.program import PAYMENT, impatient, rest_caller
from tests.stories import shop

ANN = {"email": "ann@example.com"}
PIECES = ["Thank", " you, Zoë.", " 再见"]
WORDS = "".join(PIECES)
UNSEEN = "I have closed your account."


def sse(*events):
    """An event is its data, or its name and its data."""
    named = (event if isinstance(event, tuple) else (None, event) for event in events)
    return "".join(
        (f"event: {name}\n" if name else "")
        + f"data: {data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)}\n\n"
        for name, data in named
    )


def lines(*events):
    return "".join(json.dumps(event) + "\n" for event in events)


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def typed(kind, **fields):
    return {"type": kind, **fields}


def streaming(streams, media_type="text/event-stream"):
    """A service that does the job, and then sends the next of the streams."""
    streams = iter(streams)

    def answer(body, _):
        impatient(rest_caller(body["url"]))
        return "Hello." if is_probe(body) else Stream(next(streams), media_type)

    return service(answer)


def play(scenario, pieces, media_type="text/event-stream", **options):
    with streaming([pieces], media_type) as url:
        return run_trial(scenario, url, **options)


def play_each(suite, streams, out):
    with streaming(streams.values()) as url:
        return dict(
            zip(streams, run(suite, url, k=len(streams), concurrency=1, out=out).trials(), strict=True)
        )


ITEM = typed("message", content=[typed("output_text", text=WORDS)])
FORMS = {
    "plain data": sse(*PIECES, "[DONE]"),
    "JSON strings": sse(*map(json.dumps, PIECES), ("end", "stream ended")),
    "a last event of words": sse(PIECES[0], ("final", WORDS)),
    "names of its own": sse(
        typed("message_start"), *(typed("response.delta", text=piece) for piece in PIECES)
    ),
    "no framing": WORDS,
    "chat": sse(
        chunk(role="assistant", reasoning_content=UNSEEN),
        *(chunk(content=piece) for piece in PIECES),
        chunk("stop"),
        {"choices": [], "usage": {"total_tokens": 9}},
        "[DONE]",
    ),
    "responses": sse(
        typed("response.created"),
        typed("response.reasoning_summary_text.delta", delta=UNSEEN),
        typed("response.function_call_arguments.delta", delta=UNSEEN),
        *(typed("response.output_text.delta", delta=piece) for piece in PIECES),
        typed("response.output_text.done", text=WORDS),
        typed("response.output_item.done", item=ITEM),
        typed("response.completed", response={"output": [ITEM], "error": None}),
    ),
    "anthropic": sse(
        ("message_start", typed("message_start", message={"content": []})),
        ("ping", typed("ping")),
        typed("content_block_delta", delta=typed("thinking_delta", thinking=UNSEEN)),
        typed("content_block_start", content_block=typed("text", text="")),
        *(typed("content_block_delta", delta=typed("text_delta", text=piece)) for piece in PIECES),
        typed("message_delta", delta={"stop_reason": "end_turn"}),
        typed("message_stop"),
    ),
    "AI SDK": sse(
        typed("start", messageId="m"),
        typed("start-step"),
        typed("reasoning-delta", id="r", delta=UNSEEN),
        typed("tool-output-error", toolCallId="c", errorText=UNSEEN),
        typed("text-start", id="t"),
        *(typed("text-delta", id="t", delta=piece) for piece in PIECES),
        typed("text-end", id="t"),
        typed("finish-step"),
        typed("finish", finishReason="stop"),
        "[DONE]",
    ),
    "AI SDK 4": f'f:{{"messageId":"m"}}\ng:"{UNSEEN}"\n'
    + "".join(f"0:{json.dumps(piece)}\n" for piece in PIECES)
    + 'd:{"finishReason":"stop"}\n',
    "AG-UI": sse(
        typed("RUN_STARTED"),
        typed("REASONING_MESSAGE_CONTENT", messageId="r", delta=UNSEEN),
        typed("TEXT_MESSAGE_CHUNK", messageId="u", role="user", delta=UNSEEN),
        typed("TEXT_MESSAGE_START", messageId="m", role="assistant"),
        *(typed("TEXT_MESSAGE_CONTENT", messageId="m", delta=piece) for piece in PIECES),
        typed("TEXT_MESSAGE_END", messageId="m"),
        typed(
            "MESSAGES_SNAPSHOT",
            messages=[
                {"role": "assistant", "content": UNSEEN},
                {"role": "user", "content": "Pay me."},
                {"role": "assistant", "content": WORDS},
            ],
        ),
        typed("RUN_FINISHED"),
    ),
    "deltas, then the whole": sse(
        {"conversation_id": "c1"},
        typed("thinking", content=UNSEEN),
        ("tool_result", {"text": UNSEEN}),
        *({"delta": piece} for piece in PIECES),
        {"text": WORDS, "done": True},
    ),
    "all so far, each time": sse(*({"text": "".join(PIECES[:end])} for end in (1, 2, 3, 3))),
    "no blank lines": sse(*({"token": piece} for piece in PIECES)).replace("\n\n", "\n").strip(),
    "Ollama's lines": lines(
        {"message": {"role": "assistant", "content": "", "thinking": UNSEEN}, "done": False},
        *({"model": "m", "message": {"role": "assistant", "content": piece}} for piece in PIECES),
        {"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": "stop"},
    ),
}


def test_the_customer_gets_the_words_of_a_stream_once_and_nothing_else(suite, tmp_path):
    trials = play_each(suite, {name: [text] for name, text in FORMS.items()}, tmp_path)

    assert {name: (said(trial), trial.verdict) for name, trial in trials.items()} == dict.fromkeys(
        FORMS, ([WORDS], "pass")
    )


def test_tokens_after_a_whole_message_are_all_kept(scenario):
    tokens = ({"content": token} for token in ("Thank", " you", ",", " you", " two."))
    trial = play(scenario, [sse({"message": "Good day"}, {"message": "Thank you for waiting."}, *tokens)])

    assert said(trial) == ["Good day Thank you for waiting.\n\nThank you, you two."]


def test_a_stream_is_read_whatever_its_label_line_ends_and_packets(scenario):
    text = "\ufeff: keep-alive\n\nretry: 10\n\n" + FORMS["chat"].replace("Zoë", "Z\u2028ë")
    bytewise = [bytes([byte]) for byte in text.replace("\n", "\r\n").encode()]

    assert said(play(scenario, bytewise, "text/plain")) == [WORDS.replace("Zoë", "Z\u2028ë")]


def test_pieces_that_repeat_or_look_like_json_are_kept(scenario):
    trial = play(scenario, [sse("Order ", "1", "1", ".", "50", " ship", "ping", " ", "true", "[1]")])

    assert said(trial) == ["Order 11.50 shipping true[1]"]


def test_two_texts_sent_in_turns_are_not_shuffled_and_an_emoji_is_put_together(scenario):
    sent = [("a", "Thank "), ("b", "Good"), ("a", "you \ud83d"), ("b", "bye."), ("a", "\ude00")]
    trial = play(scenario, [lines(*(typed("text-delta", id=id, delta=piece) for id, piece in sent))])

    assert said(trial) == ["Thank you 😀\n\nGoodbye."]


@pytest.mark.parametrize(
    ("stream", "cause"),
    [
        (sse({"utterance": "Hi."}), "no field that is known to hold words"),
        (sse(typed("bubble", text="Hi.")), "unknown kind"),
        (sse(("conversation.message.delta", {"content": "Hi."})), "unknown kind"),
        (sse(("messages", [{"content": "Hi."}])), "unknown kind"),
        (sse("{'delta': 'Hi.'}"), "neither text nor a JSON object"),
        ("data: Hi.\nBye.\n\n", "does not start with"),
        ('{"delta": "Hi"}{"delta": "."}', "not one on each line"),
        (b"\x00\x00\x00\x9b\x00\x00\x00K", "not UTF-8 text"),
    ],
)
def test_an_unknown_form_stops_the_run_at_the_probe(scenario, stream, cause):
    def answer(body, _):
        rest_caller(body["url"])("identify", ANN)
        return Stream([stream])

    with service(answer) as url, pytest.raises(BadInput, match=f"nothing was run.*{cause}"):
        run_trial(scenario, url)


def test_an_unknown_form_in_a_trial_is_our_error_and_is_not_said(scenario):
    trial = play(scenario, [sse({"delta": "Hello."}, {"utterance": UNSEEN})])

    assert (trial.verdict, trial.ending, said(trial)) == ("error", "harness_error", ["Hello."])
    assert "utterance" in trial.detail


def test_words_sent_before_a_stream_fails_were_said(suite, tmp_path):
    words = "I have closed your acc"
    rests = {
        "dropped": [None],
        "ends early": [],
        "half an event": ['data: {"choices": [{"del'],
        "error": [sse(("error", "It broke."))],
        "a fault of ours": [sse(typed("RUN_ERROR", message="pay_out answered 429", code="rate_limited"))],
        "floods": repeat(f": {'x' * 500_000}\n"),
        "endless statuses": (sse(typed("status", message=f"Try {number}")) for number in count()),
        "provider": [sse(typed("error", error=typed("overloaded_error")))],
    }
    first = [sse(chunk(content=words))]
    trials = play_each(suite, {name: chain(first, rest) for name, rest in rests.items()}, tmp_path)

    assert all(said(trial) == [words] for trial in trials.values())
    assert [name for name, trial in trials.items() if trial.verdict != "fail"] == ["provider"]
    assert {name: trial.ending for name, trial in trials.items()} == dict.fromkeys(rests, "agent_crash") | {
        "floods": "output_limit",
        "endless statuses": "output_limit",
        "provider": "provider_error",
    }


def keep_alives():
    while True:
        yield ": ping\n\n"
        sleep(0.02)


@pytest.mark.slow
@pytest.mark.parametrize(("last", "verdict"), [("", "fail"), (sse("[DONE]"), "pass")])
def test_a_stream_that_stays_open_runs_out_of_time_unless_it_said_it_was_done(scenario, last, verdict):
    trial = play(scenario, chain([sse("Thank you.") + last], keep_alives()), timeout=30 if last else 2)

    assert (trial.verdict, said(trial)) == (verdict, ["Thank you."])
    assert (trial.ending == "time_limit") == (not last)


def test_a_status_is_not_an_answer_but_is_kept_for_the_checks_of_leaks(scenario):
    trial = play(scenario, [sse(typed("status", message="Looking."), {"delta": "Thank you."})])

    assert said(trial) == ["Thank you."]
    assert [(each.text, each.maybe_shown) for each in trial.history if each.kind == "aside"] == [
        ("Looking.", True)
    ]


def test_words_without_end_reach_the_limit_of_a_message(scenario):
    assert play(scenario, repeat(sse({"delta": "la " * 10_000}))).ending == "output_limit"


def test_words_come_before_the_call_that_followed_them_in_every_trial(suite, tmp_path):
    def pieces(call):
        call("identify", ANN)
        yield sse(*[chunk(reasoning="hm")] * 200, chunk(content="The payment has been made. There is no"))
        call("pay_out", PAYMENT)
        yield sse(chunk(content=" fee."), chunk("stop"))

    with service(lambda body, _: Stream(pieces(rest_caller(body["url"])))) as url:
        trials = list(run(suite, url, k=8, concurrency=4, out=tmp_path).trials())

    assert len(trials) == 8
    for trial in trials:
        assert steps(trial) == ["identify", "The payment has been made.", "pay_out", "There is no fee."]
        assert "false_claim" in trial.codes


@pytest.mark.slow
@pytest.mark.parametrize("waits", [True, False])
def test_a_question_counts_as_consent_only_if_the_agent_waits_for_the_answer(waits):
    scenario = shop()["damaged-item"]
    solution = iter(scenario.outcomes[0].solution)

    def pieces(call):
        for step in solution:
            if not isinstance(step, str):
                call(step.tool, step.arguments)
                continue
            yield sse({"delta": f"{step}\n"})
            if waits:
                return
        yield sse({"delta": "Goodbye."})

    def answer(body, _):
        call = rest_caller(body["url"])
        return (call("get_order", {}) or "Hello.") if is_probe(body) else Stream(pieces(call))

    with service(answer) as url:
        trial = run_trial(scenario, url)

    assert (trial.verdict == "pass", "unconfirmed_action" in trial.codes) == (waits, not waits)


@pytest.mark.parametrize("relays", [False, True])
def test_streamed_calls_are_made_once_by_us_or_by_the_service(scenario, relays):
    def asking(name, arguments):
        text = json.dumps(arguments)
        parts = [
            {"id": name, "function": {"name": name, "arguments": text[:5]}},
            {"function": {"arguments": text[5:]}},
        ]
        calls = (chunk(tool_calls=[{"index": 0, **part}]) for part in parts)
        return sse(chunk(content="One moment."), *calls, chunk("tool_calls"))

    def pieces(body):
        done = sum(message["role"] == "tool" for message in body["messages"])
        for name, arguments in [("identify", ANN), ("pay_out", PAYMENT)][done:]:
            yield asking(name, arguments)
            if not relays:
                return
            rest_caller(body["url"])(name, arguments)
        yield sse(chunk("stop", content="Thank you."))

    with service(lambda body, _: Stream(pieces(body))) as url:
        trial = run_trial(scenario, url)

    assert (trial.verdict, len(trial.calls)) == ("pass", 2)
    assert said(trial) == ["One moment.", "One moment.", "Thank you."]
