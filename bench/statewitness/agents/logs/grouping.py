"""Which traces are of one conversation: those of one session, or else those that go on from each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile

from statewitness.agents.logs.history import additions, answered_part, is_agents, key_of, keys_of
from statewitness.agents.logs.traces import IGNORE_ADVICE, Request, Trace
from statewitness.agents.logs.turns import Call, Event, Said
from statewitness_sandbox.errors import BadInput

_GIVE_IDS = "Give each conversation a session_id or conversation_id in its metadata."


@dataclass(eq=False)
class _End:
    """Where a conversation had got to after a reply."""

    trace: Trace
    events: list[Event]
    digest: int
    is_whole: bool
    """Whether the file has every request that led to it."""


def conversations_of(traces: Sequence[Trace]) -> list[tuple[list[Trace], list[Request]]]:
    """In the order of the file, each with its requests in the order in which they were made."""
    requests = _in_order([request for trace in traces for request in trace.requests])
    links = _Links()
    sessions: dict[str, Trace] = {}
    for trace in traces:
        for session in trace.label("session"):
            links.join(trace, sessions.setdefault(session, trace))
    by_reply = {request.reply_id: request for request in requests if request.reply_id}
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
    has_customer = any(isinstance(each, Said) and not is_agents(each) for each in request.reply)
    return request.span.kind == "other" and (has_customer or not request.reply)


def _offers_tools(request: Request) -> bool:
    config = request.option("config") or {}
    return any(map(request.option, ("tools", "toolConfig", "functions"))) or "tools" in config


def _is_side_request(request: Request) -> bool:
    return not _offers_tools(request) and not any(
        isinstance(e, Call) for e in (*request.sent, *request.reply)
    )


def _in_order(requests: list[Request]) -> list[Request]:
    """By time. Where that is missing or coarse, a longer history comes later."""
    is_timed = all(request.span.start for request in requests)
    previous = {r.reply_id: r.option("previous_response_id") for r in requests if r.reply_id}

    def position(request: Request) -> tuple[float, int, int]:
        chain, earlier = set(), request.option("previous_response_id")
        while earlier and earlier not in chain:
            chain.add(earlier)
            earlier = previous.get(earlier)
        repeats = not chain and not request.option("conversation") and any(map(is_agents, request.sent))
        length = len(request.sent) if repeats and request.span.kind == "model" else 0
        return (request.span.start or 0) if is_timed else 0, len(chain), length

    return sorted(requests, key=position)


class _Links:
    def __init__(self) -> None:
        self._earlier: dict[Trace, Trace] = {}
        self._open: dict[tuple[str, str], list[_End]] = defaultdict(list)
        self._by_request: dict[int, list[_End]] = defaultdict(list)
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
            self._open[key_of(known[-1])].remove(end)
            self._continued[end.digest] = end.trace
            self.join(request.trace, end.trace)
        elif known and request.trace not in self._placed:
            self._refuse_if_related(request, known)
        self._seen.add(request.trace)
        if known:
            self._placed.add(request.trace)
        if reply := answered_part(request.reply):
            events = [*request.sent, *reply]
            is_whole = end.is_whole if end else len(keys_of(known)) < 2
            end = _End(request.trace, events, _digest(events), is_whole)
            self._open[key_of(events[-1])].append(end)
            if is_whole:
                self._by_request[_digest(request.sent)].append(end)

    def _end_before(self, request: Request, known: Sequence[Event]) -> _End | None:
        """Of conversations that are alike so far, it makes no difference which one goes on."""
        digest, ends = _digest(known), self._open[key_of(known[-1])]
        own = self.first(request.trace)
        for end in reversed(ends) if request.trace in self._seen else ():
            if self.first(end.trace) is own and additions(end.events, request.sent) is not None:
                return end
        if request.trace in self._placed:
            return None
        scenario = request.trace.label("scenario")

        def goes_on_from(end: _End) -> bool:
            return len(scenario | end.trace.label("scenario")) < 2 and bool(
                additions(end.events, request.sent)
            )

        if same := next((end for end in reversed(ends) if end.digest == digest and goes_on_from(end)), None):
            return same
        # An application may send only the words of earlier turns, or only the last few turns.
        has_calls = any(isinstance(each, Call) for each in known)
        shortened = [
            end
            for end in ends
            if (not has_calls or keys_of(known)[0] != keys_of(end.events)[0]) and goes_on_from(end)
        ]
        return shortened[-1] if len({end.digest for end in shortened}) == 1 else None

    def _refuse_if_related(self, request: Request, known: Sequence[Event]) -> None:
        """A conversation that was split in two would be graded twice, each time on a part."""
        if other := self._continued.get(_digest(known)):
            self.join(request.trace, other)
            return
        for end in self._related(known):
            if end.is_whole and self.first(end.trace) is not self.first(request.trace):
                request.trace.problem = BadInput(
                    f"{request.span.place}: it seems to go on from {end.trace.spans[0].place}, but a "
                    f"request between them is missing, or the history was changed. {_GIVE_IDS}"
                )
                self.join(request.trace, end.trace)
                return

    def _related(self, known: Sequence[Event]) -> Iterator[_End]:
        """Those that end as this history does, or where it once was, or with another wording of its reply."""
        yield from self._open[key_of(known[-1])]
        for index, event in enumerate(known, 1):
            if is_agents(event) and (ends := self._open.get(key_of(event))):
                digest = _digest(known[:index])
                yield from (end for end in ends if end.digest == digest)
        asked = list(dropwhile(is_agents, reversed(known)))[::-1]
        for end in self._by_request.get(_digest(asked), ()):
            if end in self._open[key_of(end.events[-1])]:
                yield end


def _digest(events: Sequence[Event]) -> int:
    return hash(tuple(keys_of(events)))
