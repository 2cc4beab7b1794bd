"""OpenTelemetry's spans and events as OTLP JSON, in each form that the GenAI conventions have had."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from statewitness.agents.logs.spans import Span, labels_in
from statewitness.agents.logs.unread import malformed_as_bad_input
from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput

_MODEL_OPERATIONS = ("chat", "text_completion", "generate_content")
_INPUT_KEYS = ("gen_ai.input.messages", "gen_ai.prompt", "ai.prompt.messages")
_OUTPUT_KEYS = ("gen_ai.output.messages", "gen_ai.completion", "pydantic_ai.all_messages")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(system|user|assistant|tool)\.message")
_OF_A_REPLY = re.compile(r"gen_ai\.(usage\.(output|completion)_tokens|response\.finish)|llm\.output_messages")
_NUMBERED = re.compile(r"(gen_ai\.(?:prompt|completion))\.(\d+)\.(?:tool_calls\.(\d+)\.)?(?:function\.)?(.+)")


@dataclass
class _Record:
    """A span with its events, which may have been exported apart from it, as log records."""

    place: str
    fields: dict[str, Any] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)
    events: list[dict[str, Any]] = field(default_factory=list)


def recognises(entry: dict[str, Any]) -> bool:
    return bool(entry.keys() & {"resourceSpans", "resourceLogs"})


class Reader:
    """Collects a file's exports, since a span's events may be in another."""

    def __init__(self) -> None:
        self._records: dict[object, _Record] = {}

    def add(self, entry: dict[str, Any], place: str) -> None:
        labels = {key: value for key, value in entry.items() if key not in ("resourceSpans", "resourceLogs")}
        for fields, resource in _items(entry, "Spans", "spans"):
            record = self._record(fields, place, f"span {len(self._records)}")
            record.attributes |= labels | resource | _object(fields.get("attributes"))
            # An exporter that retries sends a span twice.
            if record.fields and record.fields != fields:
                raise BadInput(f"{place}: a span has the id of {record.place}, but other content.")
            if not record.fields:
                record.events += fields.get("events") or ()
            record.fields = fields
        for fields, resource in _items(entry, "Logs", "logRecords"):
            if (
                _event_name(fields).startswith("gen_ai.")
                or _object(fields.get("attributes")).keys() & _INPUT_KEYS
            ):
                is_whole = not (
                    _MESSAGE_EVENT.fullmatch(name := _event_name(fields)) or name == "gen_ai.choice"
                )
                if not fields.get("spanId") and not is_whole:
                    raise BadInput(f"{place}: a {name} event has no spanId, so its request is unknown.")
                record = self._record(fields, place, f"event {len(self._records)}")
                record.attributes = labels | resource | record.attributes
                record.events.append(fields)

    def spans(self) -> Iterator[Span]:
        for record in self._records.values():
            with malformed_as_bad_input(record.place):
                yield _span(record)

    def _record(self, fields: dict[str, Any], place: str, unnamed: str) -> _Record:
        trace, own = fields.get("traceId") or place, fields.get("spanId") or unnamed
        record = self._records.setdefault((trace, own), _Record(f"{place}, span {own.removeprefix('span ')}"))
        record.attributes |= {"trace": trace, "span": own}
        return record


def _items(entry: dict[str, Any], signal: str, key: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    for resource in entry.get(f"resource{signal}") or ():
        attributes = _object((resource.get("resource") or {}).get("attributes"))
        for scope in resource.get(f"scope{signal}") or ():
            yield from ((each, attributes) for each in scope.get(key) or ())


def _span(record: _Record) -> Span:
    fields, attributes = record.fields, record.attributes
    events = sorted(record.events, key=_time)
    history, choices, others = _read_events(events, attributes, record.place)
    _gather_numbered(attributes)
    span = Span(
        record.place,
        "other",
        str(fields.get("name") or ""),
        attributes.pop("span"),
        fields.get("parentSpanId") or None,
        attributes.pop("trace"),
        (_time(fields) or (_time(events[0]) if events else 0)) / 1e9 or None,
        failed=(fields.get("status") or {}).get("code") in (2, "STATUS_CODE_ERROR")
        or "error.type" in attributes,
        labels=labels_in(attributes, attributes.get("metadata")),
        rest=[attributes, others],
        is_cut_short=any(int(fields.get(f"dropped{each}Count") or 0) for each in ("Attributes", "Events")),
    )
    operation = attributes.get("gen_ai.operation.name")
    tool = _take(attributes, ("gen_ai.tool.name", "ai.toolCall.name"))
    if tool or operation == "execute_tool":
        span.kind, span.name = "tool", tool or span.name.removeprefix("execute_tool ")
        span.call_id = _take(attributes, ("gen_ai.tool.call.id", "ai.toolCall.id"))
        span.input = _take(attributes, ("gen_ai.tool.call.arguments", "ai.toolCall.args"))
        span.output = _take(attributes, ("gen_ai.tool.call.result", "ai.toolCall.result"))
        return span
    span.input = _take(attributes, _INPUT_KEYS) or history or None
    span.output = _take(attributes, _OUTPUT_KEYS) or choices or _ai_sdk_reply(attributes, span.input)
    # One of another convention must count too, so that it is refused and not passed over.
    has_reply = (span.input and span.output) or any(map(_OF_A_REPLY.match, attributes))
    if operation in _MODEL_OPERATIONS or (not operation and (has_reply or (span.input and span.failed))):
        span.kind = "model"
        if span.input and (system := attributes.pop("gen_ai.system_instructions", None)):
            span.input = {"system": system, "messages": span.input}
        # Each of a model's output messages is one choice.
        if isinstance(replies := decoded(span.output), list) and replies:
            span.output = {"choices": replies}
    return span


def _read_events(
    events: list[dict[str, Any]], attributes: dict[str, Any], at: str
) -> tuple[list[object], list[object], list[object]]:
    """The messages sent, the choices received, and events of other kinds. Adds to the span's attributes."""
    history: list[object] = []
    choices: list[object] = []
    others: list[object] = []
    for event in events:
        name, own = _event_name(event), _object(event.get("attributes"))
        body: Any = decoded(_value(event.get("body")) or own.get("gen_ai.event.content")) or {
            key: decoded(value) if key != "content" else value for key, value in own.items() if "." not in key
        }
        if sent := _MESSAGE_EVENT.fullmatch(name):
            history.append(_message(body, sent[1], at))
        elif name == "gen_ai.choice":
            choices.append(_message(body.get("message") or {}, "assistant", at, body.get("tool_calls")))
        elif own.keys() & {*_INPUT_KEYS, *_OUTPUT_KEYS}:
            attributes |= own
        else:
            others += [own, _value(event.get("body"))]
    return history, choices, others


def _message(body: dict[str, Any], role: str, at: str, calls: object = None) -> dict[str, Any]:
    message = {"role": role} | body | ({"tool_calls": calls} if calls else {})
    if role == "user" and "content" not in message:
        raise BadInput(f"{at}: its messages were not captured. Turn on the capture of message content.")
    return message | {"tool_call_id": message.get("id")} if role == "tool" else message


def _gather_numbered(attributes: dict[str, Any]) -> None:
    """OpenLLMetry writes an attribute for each field, as in `gen_ai.prompt.0.role`."""
    lists: dict[str, dict[int, dict[str, Any]]] = defaultdict(lambda: defaultdict(dict))
    for found in filter(None, map(_NUMBERED.fullmatch, list(attributes))):
        fields = lists[found[1]][int(found[2])]
        if found[3]:
            fields = fields.setdefault("tool_calls", {}).setdefault(int(found[3]), {})
        fields[found[4]] = attributes.pop(found[0])
    for key, messages in lists.items():
        attributes[key] = [
            {"role": "assistant"} | each | {"tool_calls": _in_order(each.get("tool_calls", {}))}
            for each in _in_order(messages)
        ]


def _in_order(numbered: dict[int, Any]) -> list[Any]:
    return [numbered[number] for number in sorted(numbered)]


def _ai_sdk_reply(attributes: dict[str, Any], request: object) -> object:
    text, calls = attributes.get("ai.response.text"), attributes.get("ai.response.toolCalls")
    if not request or not (text or calls):
        return None
    listed: Any = decoded(calls) or []
    return {"role": "assistant", "content": [text or "", *(each | {"type": "tool-call"} for each in listed)]}


def _take(attributes: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((attributes.pop(key) for key in keys if key in attributes), None)


def _event_name(event: dict[str, Any]) -> str:
    named = event.get("eventName") or event.get("name")
    return str(named or _object(event.get("attributes")).get("event.name") or "")


def _time(fields: dict[str, Any]) -> int:
    times = (int(fields.get(f"{key}UnixNano") or 0) for key in ("startTime", "time", "observedTime"))
    return next(filter(None, times), 0)


def _object(pairs: Any) -> dict[str, Any]:
    return {pair["key"]: _value(pair.get("value")) for pair in pairs or ()}


def _value(value: object) -> Any:
    match value:
        case {"kvlistValue": pairs}:
            return _object(pairs.get("values"))
        case {"arrayValue": items}:
            return [_value(each) for each in items.get("values") or ()]
        case {"intValue": number}:
            return int(number)
    return next(iter(value.values()), None) if isinstance(value, dict) else value
