"""The conversations in a file of traces, or of requests to a model."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from statewitness.agents.logs import exchanges, langfuse, langsmith, otlp
from statewitness.agents.logs.grouping import conversations_of
from statewitness.agents.logs.spans import Span
from statewitness.agents.logs.stitching import stitch
from statewitness.agents.logs.tool_spans import match_tool_spans, refuse_other_calls
from statewitness.agents.logs.traces import Request, Trace, traces_of
from statewitness.agents.logs.turns import Call, Called, Said, turns_of
from statewitness.agents.logs.unread import holds_messages_or_calls, malformed_as_bad_input
from statewitness_sandbox.errors import BadInput

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TracedConversation:
    place: str
    labels: dict[str, Any]
    turns: list[Said | Called]
    ends_in_failure: bool
    span_names: frozenset[str]


class TraceReader:
    """Collects a file's entries, since those of one conversation may be anywhere in it."""

    def __init__(self) -> None:
        self._spans: list[Span] = []
        self._otlp = otlp.Reader()
        self._side_requests = Counter[str]()
        self.is_used = False

    def add(self, entry: dict[str, Any], place: str) -> bool:
        """False if it is no part of a trace."""
        with malformed_as_bad_input(place):
            if otlp.recognises(entry):
                self._otlp.add(entry, place)
            elif reader := next((r for r in (langsmith, langfuse, exchanges) if r.recognises(entry)), None):
                self._spans += reader.spans_of(entry, place)
            else:
                return False
        self.is_used = True
        return True

    def conversations(self, ignored: Collection[str]) -> Iterator[TracedConversation | BadInput]:
        """For one that cannot be read, the reason."""
        spans = [*exchanges.without_repeats(self._spans), *self._otlp.spans()]
        traces = list(traces_of(spans, ignored))
        for group, requests in conversations_of(traces):
            try:
                with malformed_as_bad_input(group[0].spans[0].place):
                    if conversation := self._conversation(group, requests):
                        yield conversation
            except BadInput as problem:
                yield problem
        if self._side_requests:
            log.warning(
                "warning: left out requests whose words the trace shows that the customer did not get: %s.",
                ", ".join(f"{count} of {name!r}" for name, count in self._side_requests.items()),
            )

    def _conversation(self, traces: list[Trace], requests: list[Request]) -> TracedConversation | None:
        if problem := next((trace.problem for trace in traces if trace.problem), None):
            raise problem
        spans = [span for trace in traces for span in trace.spans]
        if not requests:
            _refuse_if_of_an_agent(spans)
            return None
        _refuse_if_only_words(requests, spans)
        stitched = stitch(requests)
        turns, calls = turns_of(stitched.events), [each for each in stitched.events if isinstance(each, Call)]
        match_tool_spans(traces, list(zip(calls, (t for t in turns if isinstance(t, Called)), strict=True)))
        refuse_other_calls(traces, calls)
        self._side_requests.update(span.name for span in stitched.side_requests)
        place, names = requests[0].span.place, frozenset(span.name for span in spans)
        return TracedConversation(place, _labels(traces, place), turns, stitched.ends_in_failure, names)


def _labels(traces: Sequence[Trace], place: str) -> dict[str, Any]:
    labels: dict[str, Any] = {}
    for name in ("scenario", "draw", "words_beside_calls"):
        values = sorted({value for trace in traces for value in trace.label(name)})
        if len(values) > 1:
            raise BadInput(f"{place}: this conversation has more than one {name}: {', '.join(values)}.")
        if values:
            labels[name] = values[0]
    return labels


def _refuse_if_of_an_agent(spans: Sequence[Span]) -> None:
    """A trace with nothing of the kind, such as a health check's, is no conversation."""
    for span in spans:
        if span.kind == "tool" or span.input or span.output or _mentions_a_model(span):
            raise BadInput(
                f"{span.place}: {span.name!r} is in a trace with no request to a model that can be read. "
                "Export whole traces, with the capture of message content on, or use --ignore-span NAME."
            )


def _mentions_a_model(span: Span) -> bool:
    return holds_messages_or_calls(span.rest) or bool(re.search(r"'(gen_ai|llm|ai)\.", str(span.rest)))


def _refuse_if_only_words(requests: Sequence[Request], spans: Sequence[Span]) -> None:
    """A list of traces without their steps would look like an agent that never called anything."""
    if all(span.kind == "other" for span in spans) and not any(
        holds_messages_or_calls([each.span.input, each.span.output]) for each in requests
    ):
        raise BadInput(
            f"{requests[0].span.place}: this trace has an input and an output, but no messages and no steps, "
            "so its calls are unknown. Export it with its observations or child runs."
        )
