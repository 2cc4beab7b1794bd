"""Comparing a conversation's calls with the rest of its traces, so that no call is left out of it."""

from collections.abc import Iterator, Sequence

from statewitness.agents.logs.spans import Span
from statewitness.agents.logs.traces import IGNORE_ADVICE, Trace, arguments_in, result_in
from statewitness.agents.logs.turns import Call, Called
from statewitness.agents.logs.unread import calls_in
from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput


def match_tool_spans(traces: Sequence[Trace], calls: Sequence[tuple[Call, Called]]) -> None:
    """Each tool that ran must be one of the calls. It supplies a result that no later request shows."""
    unmatched = list(calls)
    for span in _tool_spans(traces, {call.tool for call, _ in calls}):
        ran = Call(span.call_id, span.name, arguments_in(span))
        fitting = [
            (call, called)
            for call, called in unmatched
            if call.tool == ran.tool and (not call.id or not ran.id or call.id == ran.id)
            if span.kind != "tool" or _arguments_agree(call, ran)
        ]
        if not fitting:
            raise BadInput(
                f"{span.place}: {span.name} ran, but the conversation has no call with those arguments left "
                f"for it. {IGNORE_ADVICE}"
            )
        pair = next((pair for pair in fitting if pair[0].signature == ran.signature), fitting[0])
        unmatched.remove(pair)
        if pair[1].result is None and span.kind == "tool":
            pair[1].answer(result_in(span))


def refuse_other_calls(traces: Sequence[Trace], calls: Sequence[Call]) -> None:
    """Spans around and between the requests repeat their calls. They must have no others."""
    known = {call.signature for call in calls}
    for trace in traces:
        read = {request.span for request in trace.requests}
        for span in trace.spans:
            unread = (
                span.rest if span in read or span.kind == "tool" else [span.rest, span.input, span.output]
            )
            others = [call for call in calls_in(unread) if call.signature not in known]
            # What a tool's own model calls is a call of its own, even if the conversation has one like it.
            if span.kind == "model" and span not in read:
                others += calls_in(span.output)
            for call in others:
                if call.tool and isinstance(decoded(call.arguments), dict):
                    raise BadInput(
                        f"{span.place}: {span.name!r} holds a call of {call.tool} that the conversation "
                        f"lacks. {IGNORE_ADVICE}"
                    )


def _tool_spans(traces: Sequence[Trace], tools: set[str]) -> Iterator[Span]:
    """A span with a tool's name counts, whatever its kind. A client and a server may each record one call."""
    for trace in traces:
        named = {span for span in trace.spans if span.kind == "tool" or span.name in tools}
        outer = {
            each for span in named for each in trace.parents[span] if each in named and each.name == span.name
        }
        yield from (span for span in trace.spans if span in named and span not in outer)


def _arguments_agree(call: Call, ran: Call) -> bool:
    """A framework may add defaults or change a type, so only what both have is compared, as text."""
    asked, given = decoded(call.arguments), decoded(ran.arguments)
    if not isinstance(asked, dict) or not isinstance(given, dict):
        return True
    return all(
        decoded(asked[key]) == decoded(given[key]) or str(asked[key]) == str(given[key])
        for key in asked.keys() & given.keys()
    )
