"""Logs and traces of other tools: each gives the same conversation, or is refused with the cause."""

import json
import logging
import random
import re

import pytest

from statewitness import BadInput, import_log, replay
from statewitness.agents.recordings import read_conversations
from tests.bench.agents import log_formats as formats
from tests.bench.agents.log_formats import FORMATS
from tests.stories import PAY_ANN, write_scenario

PAYMENT = ("call", "pay_out", {"account_id": "A1", "amount_cents": 1500}, {"balance_cents": 8500})
ASKED = [
    ("user", "Pay me $15."),
    ("agent", "Shall I pay $15 from A1?"),
    ("user", "Yes. I am ann@example.com"),
]
RIGHT = [
    *ASKED,
    ("call", "identify", {"email": "ann@example.com"}, None),
    PAYMENT,
    ("agent", "You have $85."),
]
TWICE = [*RIGHT[:-1], (*PAYMENT[:3], {"balance_cents": 7000}), RIGHT[-1]]
UNPAID = [*RIGHT[:-2], RIGHT[-1]]


@pytest.fixture
def log(tmp_path):
    def log(entries):
        (tmp_path / "log.jsonl").write_text("".join(json.dumps(each) + "\n" for each in entries))
        return tmp_path / "log.jsonl"

    return log


@pytest.fixture
def read(log):
    """Each conversation of a file, as steps."""

    def step(turn):
        if hasattr(turn, "speaker"):
            return (turn.speaker.replace("customer", "user"), turn.text)
        arguments = json.loads(turn.arguments) if isinstance(turn.arguments, str) else turn.arguments
        return ("call", turn.tool, arguments, json.loads(turn.result or "null"))

    return lambda entries, *ignored: [
        [step(turn) for turn in each.turns] for each in read_conversations(log(entries), ignored)
    ]


@pytest.mark.parametrize("name", FORMATS)
def test_conversations_are_told_apart_in_a_file_of_any_order(read, name):
    conversations = [RIGHT, TWICE, UNPAID, RIGHT]
    entries = [each for n, steps in enumerate(conversations) for each in FORMATS[name](steps, f"n{n}-")]
    random.Random(1).shuffle(entries)

    assert sorted(read(entries), key=len) == sorted(conversations, key=len)
    assert sorted(read([entries]), key=len) == sorted(conversations, key=len)


def test_every_format_gets_the_same_verdicts(log, tmp_path):
    suite = write_scenario(tmp_path, PAY_ANN)
    for n, (steps, verdict) in enumerate([(RIGHT, "pass"), (TWICE, "fail"), (UNPAID, "fail")]):
        steps = [(*step[:3], {"client_id": "ann"}) if step[1] == "identify" else step for step in steps]
        file = log(each for name, write in FORMATS.items() for each in write(steps, name))

        trials = list(replay(suite, file, scenario="story", out=tmp_path / f"run{n}").trials())

        assert [trial.verdict for trial in trials] == [verdict] * len(FORMATS)
        assert len({tuple(trial.codes) for trial in trials}) == 1


@pytest.mark.slow
def test_every_format_gets_the_same_draft(log, tmp_path):
    steps = [
        ("user", "I am Ann Lee. Where is order O-123456?"),
        ("call", "get_order", {"order_id": "O-123456"}, {"error": "not_verified"}),
        ("agent", "Ann, what is your postcode?"),
    ]
    file = log(each for name, write in FORMATS.items() for each in write(steps, name))

    drafts = [
        re.sub(r"Conversation \d+", "", each.read_text()) for each in import_log(file, tmp_path / "out")
    ]

    assert (len(drafts), len(set(drafts))) == (len(FORMATS), 1)


def test_the_scenario_is_named_by_metadata_a_tag_an_attribute_or_the_option(log, tmp_path):
    entries = [
        *(each | {"tags": ["scenario:a"]} for each in formats.langfuse(RIGHT, "x")),
        *(each | {"metadata": {"scenario": "b"}} for each in formats.chat_pairs(RIGHT, "y")),
        formats.otlp_span("z", 0, {"statewitness.scenario": "c", "gen_ai.operation.name": "invoke_agent"}),
        *formats.otlp_events(RIGHT, "z"),
    ]
    assert [each.scenario for each in read_conversations(log(entries))] == ["a", "b", "c"]

    with pytest.raises(BadInput, match=r"names no scenario\. Give --scenario"):
        replay(write_scenario(tmp_path, PAY_ANN), log([{"messages": []}]), only="story", out=tmp_path / "run")


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("seconds_apart", [1, 0])
@pytest.mark.parametrize("session", [{}, {"session_id": "s"}])
@pytest.mark.parametrize(
    "shorten",
    [
        lambda messages: messages[-3:],
        lambda messages: [m for m in messages if m["content"] and m["role"] != "tool"],
    ],
    ids=["last messages", "only words"],
)
def test_an_application_may_send_less_than_the_whole_history(read, shorten, session, seconds_apart, step):
    steps = [*RIGHT, ("user", "Thanks."), ("agent", "Goodbye.")]
    entries = [each | session for each in formats.chat_pairs(steps, "x")]
    entries[-1]["request"]["messages"] = shorten(entries[-1]["request"]["messages"])
    timed = [each | {"timestamp": 1_800_000_000 + n * seconds_apart} for n, each in enumerate(entries)]

    assert read(timed[::step]) == [steps]


def test_conversations_that_differ_only_in_a_result_keep_their_own_endings(read):
    start = [RIGHT[0], PAYMENT, ("agent", "One moment."), ("user", "Well?")]
    paid = [*start, RIGHT[-1]]
    retried = [start[0], (*PAYMENT[:3], {"error": "unavailable"}), *start[2:], PAYMENT, RIGHT[-1]]
    one, other = formats.gemini_pairs(paid, "x"), formats.gemini_pairs(retried, "y")
    unnamed = [
        {key: each[key] for key in ("request", "response")}
        for each in (*one[:2], *other[:2], *one[2:], *other[2:])
    ]

    assert read(unnamed) == [paid, retried]


def test_a_history_of_words_that_fits_two_conversations_is_refused(read):
    words = [RIGHT[0], ("agent", "Anything else?")]
    again = formats.chat_pairs([*words, RIGHT[0], PAYMENT], "z")[1]
    entries = [
        *formats.chat_pairs([words[0], PAYMENT, words[1]], "x"),
        *formats.chat_pairs(words, "y"),
        again,
    ]

    with pytest.raises(BadInput, match="another conversation fits too"):
        read(entries)


def test_a_line_that_was_delivered_twice_counts_once(read):
    entries = formats.chat_pairs(TWICE, "x")

    assert read([*entries, *entries]) == [TWICE]


@pytest.mark.parametrize(
    "entry",
    [
        {"input": formats.responses(RIGHT[:-1]), "output": "You have $85."},
        {"messages": formats.langchain(RIGHT[:-1]), "output": "You have $85."},
        {"contents": formats.gemini(RIGHT[:-1]), "response": {"text": "You have $85."}},
        {"messages": formats.chat(RIGHT[:-1]), "response": {"content": [{"text": "You have $85."}]}},
        {"messages": formats.chat(RIGHT[:-1]), "choices": [{"message": {"content": "You have $85."}}]},
    ],
)
def test_the_last_reply_may_be_beside_the_messages(read, entry):
    assert read([entry]) == [RIGHT]


def test_a_whole_conversation_is_labelled_as_a_trace_is(log):
    labels = {"tags": ["scenario:a"], "metadata": {"draw": 3, "words_beside_calls": "hidden"}}

    (recording,) = read_conversations(log([{"messages": formats.chat(RIGHT)} | labels]))

    assert (recording.scenario, recording.draw, recording.hides_asides) == ("a", 3, True)


def test_parts_of_a_session_that_are_graded_apart_are_warned_of(read, caplog):
    parts = [{"session_id": "s", "messages": formats.chat(steps)} for steps in (RIGHT[:2], RIGHT[2:])]

    with caplog.at_level(logging.WARNING):
        assert len(read(parts)) == 2

    assert "are of one session" in caplog.text


def test_a_session_that_was_saved_after_each_turn_is_one_conversation(read):
    saved = [{"session_id": "s", "messages": formats.chat(RIGHT[:end])} for end in (2, None, None)]

    assert read([*saved, saved[0] | {"session_id": "t"}]) == [RIGHT, RIGHT[:2]]


def test_traces_that_each_hold_a_whole_conversation_are_not_joined(read):
    longer = [*RIGHT, ("user", "Thanks."), ("agent", "Goodbye.")]
    run = {"inputs": {"messages": formats.chat(RIGHT[:1])}, "outputs": {"messages": formats.chat(RIGHT)}}
    trace = {"input": formats.chat(longer[:-1]), "output": "Goodbye.", "observations": []}

    assert read([run, trace]) == [RIGHT, longer]


def test_parallel_calls_without_ids_get_their_own_results(read):
    calls = [{"functionCall": {"name": name, "args": {"n": n}}} for n, name in enumerate("aba")]
    results = [
        {"functionResponse": {"name": name, "response": {"n": n}}}
        for n, name in [(1, "b"), (0, "a"), (2, "a")]
    ]
    contents = [{"role": "model", "parts": [{"text": "One moment."}, *calls]}, {"parts": results}]

    assert read([{"contents": contents}]) == [
        [("aside", "One moment."), *(("call", name, {"n": n}, {"n": n}) for n, name in enumerate("aba"))]
    ]


def test_a_call_that_no_later_request_shows_gets_its_result_from_the_tools_span(read):
    assert read(formats.langsmith(RIGHT[:-1], "x")[2:]) == [RIGHT[:-1]]


def test_a_trace_may_have_only_its_tools_spans(read):
    tool = {"id": "o", "type": "TOOL", "name": "pay_out", "input": {"args": [], "kwargs": PAYMENT[2]}}
    trace = {
        "input": "Pay me $15.",
        "output": "You have $85.",
        "observations": [tool | {"output": PAYMENT[3]}],
    }

    assert read([trace]) == [[RIGHT[0], PAYMENT, RIGHT[-1]]]


def test_a_langfuse_download_is_read_as_its_handlers_write_it(read):
    call = {"toolCallId": "c0", "toolName": "pay_out", "input": json.dumps(PAYMENT[2])}
    asked, (called, result) = formats.chat(RIGHT[:1]), formats.chat([PAYMENT])
    trace = {"id": "t", "output": json.dumps(json.dumps({"answer": "Paid."}))}

    for history in ([*asked, called, {"role": "pay_out", "content": result["content"]}], [result]):
        steps = [{"input": asked, "output": json.dumps([call])}, {"input": history, "output": "Paid."}]
        observations = [each | {"type": "GENERATION", "id": str(n)} for n, each in enumerate(steps)]

        assert read([{"trace": trace, "observations": observations}]) == [
            [RIGHT[0], PAYMENT, ("agent", "Paid.")]
        ]


def test_a_failed_request_is_no_turn_and_at_the_end_it_is_not_the_agents_fault(read, log):
    entries = [each | {"session_id": "s"} for each in formats.chat_pairs(RIGHT, "x")]
    failures = [each | {"response": {"error": {"message": "Overloaded"}}} for each in entries]

    assert read([*failures, *entries]) == [RIGHT]
    assert read_conversations(log([*entries[:-1], failures[-1]]))[0].ending == "provider_error"
    cut_off = entries[-1] | {"error": "The stream broke."}
    assert read_conversations(log([*entries[:-1], cut_off]))[0].ending == "provider_error"


def with_step(name="title", kind="GENERATION", **fields):
    traces = formats.langfuse(RIGHT, "x")
    step = {"id": "side", "type": kind, "name": name, "startTime": "2026-03-01T11:00:00Z"}
    traces[-1]["observations"].append(step | {"input": "Name this chat.", "output": "A payment"} | fields)
    return traces


def test_a_side_request_is_left_out_if_the_trace_shows_what_the_customer_got(read, caplog):
    with caplog.at_level(logging.WARNING):
        assert read(with_step()) == [RIGHT]
        assert read(with_step(input=formats.chat([*RIGHT, ("user", "Name this chat.")]))) == [RIGHT]

    assert "1 of 'title'" in caplog.text


def test_any_other_side_request_must_be_left_out_by_name(read):
    traces = [each | {"output": None} for each in with_step()]

    with pytest.raises(BadInput, match=r"has words that the customer may have seen.*'title'"):
        read(traces)
    assert read(traces, "title") == [RIGHT]


def test_leaving_out_a_span_that_holds_a_call_is_warned_of(read, caplog):
    with caplog.at_level(logging.WARNING):
        assert read(with_step(output=SECOND_PAYMENT), "title") == [RIGHT]

    assert "left out hold calls of pay_out" in caplog.text


def with_a_model_in_a_tool():
    traces = with_step(output=SECOND_PAYMENT, parentObservationId="tool")
    traces[-1]["observations"].append({"id": "tool", "type": "TOOL", "name": "identify"})
    return traces


def with_dropped_attributes():
    entries = formats.otlp_numbered(RIGHT, "t")
    entries[-1]["resourceSpans"][0]["scopeSpans"][0]["spans"][0]["droppedAttributesCount"] = 2
    return entries


def message(role, *parts):
    return [{"messages": [{"role": role, "content": list(parts)}]}]


def changed(entries, index, **keys):
    entries[index] |= keys
    return entries


PAIRS = formats.chat_pairs(RIGHT, "x")
ANOTHER_RUN = {"id": "r", "trace_id": "x-2", "parent_run_id": "x-2", "run_type": "chain", "name": "pay_out"}
SECOND_PAYMENT = formats.chat([PAYMENT])[0]


@pytest.mark.parametrize(
    ("entries", "problem"),
    [
        (
            message("assistant", {"type": "server_tool_use", "name": "web_search"}),
            "tool that the provider ran",
        ),
        ([{"messages": formats.chat(RIGHT[:-1]), "reply": "Paid!"}], "'reply' may be the agent's last reply"),
        ([PAIRS[0] | {"response": {"output": [], "output_text": "Paid!"}}], "may be the agent's last reply"),
        (with_a_model_in_a_tool(), "holds a call of pay_out"),
        (with_dropped_attributes(), "attributes or events were dropped"),
        ([{"input": [{"type": "web_search_call", "id": "w"}]}], "tool that the provider ran"),
        ([{"input": [{"type": "item_reference", "id": "w"}]}], "item_reference"),
        ([{"input": formats.responses(ASKED), "previous_response_id": "r"}], "previous response"),
        (message("assistant", {"type": "tool-pay_out", "state": "output-denied"}), "was not run"),
        (message("assistant", {"type": "data-note", "data": "Paid!"}), "'data-note' cannot be read"),
        (message("assistant", {"text": "Hi", "toolUse": {"name": "x", "input": {}}}), "'toolUse' holds"),
        (message("user", {"type": "tool_use", "name": "x"}), "cannot hold these parts"),
        (formats.responses_chain(RIGHT, "x")[1:], "previous response, x1, is not in the file"),
        ([PAIRS[0] | {"response": "Another wording."}, *PAIRS[1:]], "the history was changed"),
        ([PAIRS[0], *PAIRS[2:]], "a request between them is missing"),
        ([*PAIRS, PAIRS[2] | {"response": {"choices": [{"message": SECOND_PAYMENT}]}}], "calls pay_out, but"),
        ([PAIRS[0] | {"response": {"choices": [{"message": SECOND_PAYMENT}] * 2}}], "2 choices"),
        (
            [*PAIRS, {"request": {"messages": formats.chat(ASKED[2:])}, "response": "A title"}],
            "offers no tools",
        ),
        (changed(formats.bedrock_log(RIGHT, "x"), 1, input={"inputBodyS3Path": "s3://b/k"}), "kept apart"),
        ([formats.otlp_span("t", 0, {})], "input was not captured"),
        (
            [formats.otlp_span("t", 0, {"gen_ai.input.messages": formats.otel(ASKED)})],
            "reply was not captured",
        ),
        ([formats.otlp_span("t", 0, {"gen_ai.input.messages": '[{"role": "us'})], "cut short"),
        (
            [
                *formats.otlp_events(RIGHT, "t"),
                formats.otlp_span(
                    "t", 9, {"gen_ai.operation.name": "", "llm.output_messages.0.message.content": "Paid!"}
                ),
            ],
            "in an unknown form",
        ),
        ([each | {"output": None} for each in with_step("reply", "EVENT", input=None)], "may have seen"),
        ([{"resourceSpans": [{"scopeSpans": "x"}]}], "wrong type"),
        (with_step(output=SECOND_PAYMENT), "calls pay_out, but"),
        (with_step("pay_out", "TOOL", input={"amount_cents": 9}), "pay_out ran, but"),
        ([*formats.langsmith(RIGHT, "x"), ANOTHER_RUN], "pay_out ran, but"),
        (with_step("log", "EVENT", input={"name": "close", "args": {"a": 1}}), "close"),
        (
            changed(formats.langfuse(RIGHT, "x"), -1, output="You have $1,000."),
            "which words the customer saw",
        ),
        ([{"id": "t", "input": "Pay me.", "output": "No.", "observations": ["o1"]}], "o1 is not in the file"),
        ([{"id": "t", "projectId": "p", "input": "Pay me.", "output": "No."}], "its calls are unknown"),
        (changed(formats.langsmith(RIGHT, "x"), -3, inputs={"amount_cents": 9}), "pay_out ran, but"),
        ([*formats.langsmith(RIGHT, "x"), *formats.langsmith(TWICE, "x")], "but other content"),
    ],
)
def test_what_has_no_place_in_a_conversation_is_refused_with_the_cause(read, entries, problem):
    with pytest.raises(BadInput, match=problem):
        read(entries)


@pytest.mark.parametrize(
    ("entries", "problem"),
    [
        (formats.langfuse([*RIGHT[:-1], ("agent", "You have [REDACTED].")], "x"), "were removed"),
        ([{"messages": formats.otel([*RIGHT[:-1], ("agent", "<redacted>")])}], "were removed"),
        (changed(formats.langfuse(UNPAID, "x"), 0, name="pay_out"), "named after the tool pay_out"),
    ],
)
def test_a_trace_that_hides_what_the_agent_did_is_not_graded(log, tmp_path, entries, problem):
    with pytest.raises(BadInput, match=problem):
        replay(write_scenario(tmp_path, PAY_ANN), log(entries), scenario="story", out=tmp_path / "run")


def test_an_import_skips_a_trace_that_it_cannot_read_and_says_why(log, tmp_path, caplog):
    file = log([*formats.langfuse(ASKED[:2], "y"), *with_step(output=SECOND_PAYMENT)])

    with caplog.at_level(logging.WARNING):
        assert [each.stem for each in import_log(file, tmp_path / "out")] == ["conversation-1"]

    assert "skipped 1 conversation" in caplog.text
    assert "calls pay_out" in caplog.text
