"""The order in which a file's requests were made."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import groupby

from statewitness.agents.logs.history import answered_part, exact_digest, key_of
from statewitness.agents.logs.traces import Request
from statewitness.agents.logs.turns import Event


def in_order(requests: list[Request]) -> list[Request]:
    """By time. Where that is missing or equal, as in the file, but none before the reply that it repeats."""
    is_timed = all(request.span.start for request in requests)

    def time(request: Request) -> float:
        return (request.span.start or 0) if is_timed else 0

    gives = {each: _marks_of_reply(each) for each in requests}
    given = {mark for marks in gives.values() for mark in marks}
    needs = {each: next((m for m in _marks_repeated(each) if m in given), None) for each in requests}
    unused = Counter[Hashable]()
    ties = groupby(sorted(requests, key=time), key=time)
    return [request for _, tied in ties for request in _after_replies(list(tied), gives, needs, unused)]


def _after_replies(
    requests: list[Request],
    gives: Mapping[Request, list[Hashable]],
    needs: Mapping[Request, Hashable],
    unused: Counter[Hashable],
) -> Iterator[Request]:
    """Alike conversations have alike replies, so each reply lets one request go on, and is then used."""
    to_come = Counter(mark for each in requests for mark in gives[each])
    waiting: dict[Hashable, deque[Request]] = defaultdict(deque)
    unplaced = dict.fromkeys(requests)
    for request in requests:
        waiting[needs[request]].append(request)
        marks = [needs[request]]
        while marks:
            mark = marks[-1]
            if not waiting[mark] or (to_come[mark] and unused[mark] < 1):
                marks.pop()
                continue
            yield (ready := waiting[mark].popleft())
            del unplaced[ready]
            unused[mark] -= bool(ready.reply)
            unused.update(gives[ready])
            to_come.subtract(gives[ready])
            marks += gives[ready]
    yield from unplaced


def _marks_of_reply(request: Request) -> list[Hashable]:
    reply = answered_part(request.reply)
    marks = _marks(request, [*request.sent, *reply]) if reply else []
    return [*marks, str(request.span.reply_id)] if request.span.reply_id else marks


def _marks_repeated(request: Request) -> list[Hashable]:
    if previous := request.option("previous_response_id"):
        return [str(previous)]
    known = answered_part(request.sent)
    return _marks(request, known) if known else []


def _marks(request: Request, events: Sequence[Event]) -> list[Hashable]:
    """By all of a history, and then by its last step alone, since an application may shorten it."""
    session = frozenset(request.trace.label("session"))
    return [(session, exact_digest(events)), (session, key_of(events[-1]))]
