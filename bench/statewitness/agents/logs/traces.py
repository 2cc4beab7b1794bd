"""From a file's spans to its traces: each one's requests to a model, and the tools that it ran."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from statewitness.agents.logs.bodies import events_in
from statewitness.agents.logs.history import is_customers, is_within, keys_of
from statewitness.agents.logs.spans import Span
from statewitness.agents.logs.turns import Call, Event, Instructions, Result
from statewitness.agents.logs.unread import calls_in, holds_messages_or_calls, malformed_as_bad_input
from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput, unknown

log = logging.getLogger(__name__)

IGNORE_ADVICE = "If it is no part of the conversation, leave it out with --ignore-span NAME."


@dataclass(eq=False)
class Request:
    """A request to a model and its reply. In a trace that has none, the application's input and output."""

    span: Span
    trace: "Trace"
    wrapper: Span | None
    """The outermost span around it that has an output, which is what the application answered."""
    sent: list[Event]
    reply: list[Event]
    instructions: str

    def option(self, key: str) -> Any:
        return self.span.input.get(key) if isinstance(self.span.input, dict) else None


@dataclass(eq=False)
class Trace:
    spans: list[Span]
    parents: dict[Span, list[Span]]
    """Of each span, from the nearest outwards."""
    requests: list[Request] = field(default_factory=list)
    problem: BadInput | None = None

    def is_inside(self, span: Span, kind: str) -> bool:
        return any(each.kind == kind for each in self.parents[span])

    def label(self, name: str) -> set[str]:
        return {span.labels[name] for span in self.spans if name in span.labels}


def traces_of(spans: Sequence[Span], ignored: Collection[str]) -> Iterator[Trace]:
    """Leaves out the spans whose names are `ignored`, and those inside them."""
    names = {span.name for span in spans}
    if missing := [name for name in ignored if name not in names]:
        raise BadInput("--ignore-span: " + unknown("span", missing[0], names))
    by_id: dict[tuple[object, object], Span] = {}
    for span in spans:
        first = by_id.setdefault((span.trace, span.id or span), span)
        if (first.input, first.output) != (span.input, span.output):
            raise BadInput(f"{span.place}: it has the id of {first.place}, but other content.")
    parents = {span: _parents(span, by_id) for span in by_id.values()}
    groups: dict[object, list[Span]] = defaultdict(list)
    left_out: set[str] = set()
    for span, outer in parents.items():
        if not any(each.name in ignored for each in (span, *outer)):
            groups[span.trace or (outer[-1] if outer else span)].append(span)
        elif span.kind == "tool":
            left_out.add(span.name)
        else:
            left_out.update(call.tool for call in calls_in(span.output) if call.tool)
    if left_out:
        log.warning(
            "warning: the spans that --ignore-span left out hold calls of %s.", ", ".join(sorted(left_out))
        )
    for group in groups.values():
        trace = Trace(sorted(group, key=lambda span: span.start or 0), parents)
        try:
            with malformed_as_bad_input(group[0].place):
                trace.requests = _requests(trace, by_id.keys())
        except BadInput as problem:
            trace.problem = problem
        yield trace


def _parents(span: Span, by_id: dict[tuple[object, object], Span]) -> list[Span]:
    found: list[Span] = []
    while (parent := by_id.get((span.trace, span.parent))) and parent not in found:
        found.append(span := parent)
    return found


def _requests(trace: Trace, ids: Collection[tuple[object, object]]) -> list[Request]:
    # Two libraries may each record the same request, one inside the other.
    for span in trace.spans:
        for outer in trace.parents[span] if span.kind == "model" else ():
            outer.kind = "other" if outer.kind == "model" else outer.kind
    # What a tool asks a model is the tool's business. Any calls in it are found among the unread.
    spans = [span for span in trace.spans if not trace.is_inside(span, "tool")]
    models = [span for span in spans if span.kind == "model"]
    wrappers = {span: _wrapper(trace, span) for span in spans}
    requests = [_request(span, trace, wrappers[span]) for span in models]
    in_use = {request.wrapper for request in requests}
    for span in spans:
        if span.kind != "other" or wrappers[span] or span in in_use or trace.is_inside(span, "model"):
            continue
        if span.output is None and any(span in trace.parents[each] for each in spans if each.kind == "model"):
            continue
        has_words = isinstance(decoded(span.output), str) if models else span.input and span.output
        if has_words or holds_messages_or_calls([span.input, span.output]):
            requests.append(_request(span, trace, None))
    for span in trace.spans:
        if absent := [each for each in span.children if (span.trace, each) not in ids]:
            raise BadInput(f"{span.place}: the step {absent[0]} is not in the file. Export whole traces.")
    return requests


def _wrapper(trace: Trace, span: Span) -> Span | None:
    return next((each for each in reversed(trace.parents[span]) if each.output is not None), None)


def _request(span: Span, trace: Trace, wrapper: Span | None) -> Request:
    if span.is_cut_short:
        raise BadInput(
            f"{span.place}: some of its attributes or events were dropped, and may have held words or calls. "
            "Raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT and OTEL_SPAN_EVENT_COUNT_LIMIT."
        )
    found = events_in(span.input, "user", f"{span.place}: input") or []
    sent: list[Event] = [each for each in found if not isinstance(each, Instructions)]
    instructions = "\n".join(each.text for each in found if isinstance(each, Instructions))
    reply = shown_by(span)
    is_empty = not found and not (isinstance(span.input, dict) and span.input.get("previous_response_id"))
    if span.kind == "model" and (is_empty or (reply is None and not span.failed)):
        raise BadInput(
            f"{span.place}: the model's {'input' if is_empty else 'reply'} was not captured, or is in an "
            "unknown form. Turn on the capture of message content."
        )
    if reply is None and decoded(span.output) and span.kind == "other":
        raise BadInput(f"{span.place}: no reply can be found in its output. {IGNORE_ADVICE}")
    sent, reply = _without_overlap(sent, reply or [])
    if span.kind == "other" and not any(isinstance(each, Call) for each in (*sent, *reply)):
        reply = [*_calls_inside(span, trace), *reply]
    return Request(span, trace, wrapper, sent, reply, instructions)


def shown_by(span: Span) -> list[Event] | None:
    events = events_in(span.output, "assistant", f"{span.place}: output")
    return events and [each for each in events if not isinstance(each, Instructions)]


def _without_overlap(sent: list[Event], reply: list[Event]) -> tuple[list[Event], list[Event]]:
    """An output may be the whole conversation. An input that was logged late may end with the reply."""
    if reply and sent[-len(reply) :] == reply:
        return sent[: -len(reply)], reply
    asked = keys_of(sent)
    if any(map(is_customers, reply)):
        for end in range(len(reply), 0, -1):
            if asked and keys_of(reply[end - 1 : end]) == asked[-1:] and is_within(sent, reply[:end]):
                return reply[:end], reply[end:]
    return sent, reply


def _calls_inside(span: Span, trace: Trace) -> Iterator[Event]:
    """With no request to a model, the tools' own spans are the only record of the calls."""
    for each in trace.spans:
        if each.kind == "tool" and span in trace.parents[each] and not trace.is_inside(each, "tool"):
            if each.input is None:
                raise BadInput(f"{each.place}: the arguments of {each.name} were not captured.")
            yield Call(each.call_id, each.name, arguments_in(each))


def arguments_in(tool: Span) -> object:
    """A decorator logs a function's arguments under `kwargs`, and LangChain a whole call."""
    match arguments := decoded(tool.input):
        case {"args": [], "kwargs": dict(named)} | {"type": "tool_call", "args": dict(named)}:
            return named
    return arguments


def result_in(tool: Span) -> Result:
    match output := decoded(tool.output):
        case {"tool_call_id": _, "content": _} | {"lc": _, "kwargs": {"tool_call_id": _}}:
            return next(each for each in shown_by(tool) or () if isinstance(each, Result))
    return Result(
        tool.place, tool.call_id, tool.output if isinstance(tool.output, str) else output, tool.failed
    )
