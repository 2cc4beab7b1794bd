"""Which traces are of one conversation: those of one session, or else those that go on from each other."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from statewitness.agents.logs.history import (
    additions,
    answered_part,
    exact_digest,
    is_agents,
    is_customers,
    key_of,
    keys_of,
)
from statewitness.agents.logs.ordering import in_order
from statewitness.agents.logs.traces import IGNORE_ADVICE, Request, Trace
from statewitness.agents.logs.turns import Call, Event
from statewitness_sandbox.errors import BadInput

_GIVE_IDS = "Give each conversation a session_id or conversation_id in its metadata."
_WHOLE = "whole"
"""Tags an end if the file has every request that led to it."""


@dataclass(eq=False)
class _End:
    """Where a conversation had got to after a reply."""

    trace: Trace
    events: list[Event]
    digest: int
    tags: set[Hashable]
    """What it can be found by."""


def conversations_of(traces: Sequence[Trace]) -> list[tuple[list[Trace], list[Request]]]:
    """In the order of the file, each with its requests in the order in which they were made."""
    requests = in_order([request for trace in traces for request in trace.requests])
    links = _Links(repeats_calls=any(map(_repeats_earlier_calls, requests)))
    sessions: dict[str, Trace] = {}
    for trace in traces:
        for session in trace.label("session"):
            links.join(trace, sessions.setdefault(session, trace))
    by_reply = {request.span.reply_id: request for request in requests if request.span.reply_id}
    chained: set[Request] = set()
    for request in requests:
        if earlier := by_reply.get(request.option("previous_response_id")):
            links.join(request.trace, earlier.trace)
            chained |= {request, earlier}
    unnamed = {trace for trace in traces if not trace.label("session")}
    # A trace at a time, so that no other trace goes on from the middle of it.
    ranks = {trace: rank for rank, trace in enumerate(dict.fromkeys(each.trace for each in requests))}
    for request in sorted(requests, key=lambda request: ranks[request.trace]):
        if request.trace in unnamed and request not in chained and not _is_transcript(request):
            links.follow(request)
    groups: dict[Trace, tuple[list[Trace], list[Request]]] = defaultdict(lambda: ([], []))
    for trace in traces:
        groups[links.first(trace)][0].append(trace)
    for request in requests:
        groups[links.first(request.trace)][1].append(request)
    if any(map(_offers_tools, requests)):
        for _, (lone, *others) in (group for group in groups.values() if group[1]):
            if not others and lone.trace in unnamed and lone.span.id is None and _is_side_request(lone):
                lone.trace.problem = BadInput(
                    f"{lone.span.place}: this request to {lone.span.name!r} offers no tools, unlike others, "
                    f"and is of no conversation. {IGNORE_ADVICE} Otherwise: {_GIVE_IDS}"
                )
    return list(groups.values())


def _is_transcript(request: Request) -> bool:
    """Whether it is a whole conversation, and not one turn. Another that begins alike is another one."""
    has_customer = any(map(is_customers, request.reply))
    return request.span.kind == "other" and (has_customer or not request.reply)


def _offers_tools(request: Request) -> bool:
    config = request.option("config") or {}
    return any(map(request.option, ("tools", "toolConfig", "functions"))) or "tools" in config


def _is_side_request(request: Request) -> bool:
    return not _offers_tools(request) and not any(
        isinstance(e, Call) for e in (*request.sent, *request.reply)
    )


def _repeats_earlier_calls(request: Request) -> bool:
    """Whether it has the calls of turns before the customer's last message."""
    return any(map(is_customers, dropwhile(lambda each: not isinstance(each, Call), request.sent)))


class _Ends:
    """Those that no request has gone on from yet, found by any of their tags. The latest comes first."""

    def __init__(self) -> None:
        self._tagged: dict[Hashable, dict[_End, None]] = defaultdict(dict)

    def add(self, end: _End) -> None:
        for tag in end.tags:
            self._tagged[tag][end] = None

    def remove(self, end: _End) -> None:
        for tag in end.tags:
            del self._tagged[tag][end]

    def having(self, *tags: Hashable) -> Iterator[_End]:
        rarest = min((self._tagged.get(tag, {}) for tag in tags), key=len)
        return (end for end in reversed(rarest) if end.tags.issuperset(tags))


class _Links:
    def __init__(self, *, repeats_calls: bool) -> None:
        """`repeats_calls` says that the application is seen to keep earlier calls in its history."""
        self._repeats_calls = repeats_calls
        self._earlier: dict[Trace, Trace] = {}
        self._open = _Ends()
        self._continued: dict[int, Trace] = {}
        self._seen: set[Trace] = set()
        self._placed: set[Trace] = set()
        """Those that have sent a history, which settles what they go on from."""

    def first(self, trace: Trace) -> Trace:
        while trace in self._earlier:
            trace = self._earlier[trace]
        return trace

    def join(self, trace: Trace, earlier: Trace) -> None:
        if (one := self.first(trace)) is not (other := self.first(earlier)):
            self._earlier[one] = other

    def follow(self, request: Request) -> None:
        """Joins the request's trace to the one whose history it repeats."""
        known = answered_part(request.sent)
        end = self._end_before(request, known) if known else None
        if end:
            self._open.remove(end)
            self._continued[end.digest] = end.trace
            self.join(request.trace, end.trace)
        elif known and request.trace not in self._placed:
            self._refuse_if_related(request, known)
        self._seen.add(request.trace)
        if known:
            self._placed.add(request.trace)
        if reply := answered_part(request.reply):
            events = [*request.sent, *reply]
            digest = _digest(events)
            tags: set[Hashable] = {*keys_of(events), ("last", key_of(events[-1])), ("digest", digest)}
            tags |= {("exact", exact_digest(events)), ("asked", _digest(request.sent))}
            if _WHOLE in end.tags if end else len(keys_of(known)) < 2:
                tags.add(_WHOLE)
            self._open.add(_End(request.trace, events, digest, tags))

    def _end_before(self, request: Request, known: Sequence[Event]) -> _End | None:
        """Of conversations that are alike so far, it makes no difference which one goes on."""
        last, own = ("last", key_of(known[-1])), self.first(request.trace)
        for end in self._open.having(last) if request.trace in self._seen else ():
            if self.first(end.trace) is own and additions(end.events, request.sent) is not None:
                return end
        if request.trace in self._placed:
            return None
        scenario = request.trace.label("scenario")

        def goes_on_from(end: _End) -> bool:
            return len(scenario | end.trace.label("scenario")) < 2 and bool(
                additions(end.events, request.sent)
            )

        has_calls = any(isinstance(each, Call) for each in known)
        # Words alone may equal one conversation, and yet be all that was sent of another that made calls.
        if has_calls or self._repeats_calls:
            for tag in (("exact", exact_digest(known)), ("digest", _digest(known))):
                if same := next(filter(goes_on_from, self._open.having(tag)), None):
                    return same
        # An application may send only the words of earlier turns, or only the last few turns.
        found, keys = None, keys_of(known)
        for end in self._open.having(last, *keys):
            if found and end.digest == found.digest:
                continue
            if (not has_calls or keys[0] != keys_of(end.events)[0]) and goes_on_from(end):
                if found:
                    return None
                found = end
        return found

    def _refuse_if_related(self, request: Request, known: Sequence[Event]) -> None:
        """A conversation that was split in two would be graded twice, each time on a part."""
        if other := self._continued.get(_digest(known)):
            self.join(request.trace, other)
            return
        for end in self._related(known):
            if self.first(end.trace) is not self.first(request.trace):
                request.trace.problem = BadInput(
                    f"{request.span.place}: it seems to go on from {end.trace.spans[0].place}, but a "
                    "request between them is missing, another conversation fits too, or the history was "
                    f"changed. {_GIVE_IDS}"
                )
                self.join(request.trace, end.trace)
                return

    def _related(self, known: Sequence[Event]) -> Iterator[_End]:
        """Those that end as this history does, or where it once was, or with another wording of its reply."""
        yield from self._open.having(_WHOLE, ("last", key_of(known[-1])))
        for index, event in enumerate(known, 1):
            if is_agents(event) and any(self._open.having(_WHOLE, ("last", key_of(event)))):
                yield from self._open.having(_WHOLE, ("digest", _digest(known[:index])))
        asked = list(dropwhile(is_agents, reversed(known)))[::-1]
        yield from self._open.having(_WHOLE, ("asked", _digest(asked)))


def _digest(events: Sequence[Event]) -> int:
    return hash(tuple(keys_of(events)))
