"""One conversation from its requests. A request with words or calls that has no place in it is refused."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from statewitness.agents.logs.history import additions, is_agents, is_customers, keys_of
from statewitness.agents.logs.spans import Span
from statewitness.agents.logs.traces import IGNORE_ADVICE, Request, shown_by
from statewitness.agents.logs.turns import Call, Event, Said
from statewitness_sandbox.errors import BadInput


@dataclass(eq=False)
class _State:
    """The conversation after one request. Side requests and retries make these a tree."""

    request: Request
    before: "_State | None"
    added: list[Event]

    def path(self) -> Iterator["_State"]:
        state: _State | None = self
        while state:
            yield state
            state = state.before

    @property
    def events(self) -> list[Event]:
        return [event for state in reversed(list(self.path())) for event in state.added]


@dataclass(frozen=True)
class Stitched:
    events: list[Event]
    side_requests: list[Span]
    """Those whose words the application's own output shows that the customer did not get."""
    ends_in_failure: bool


def stitch(requests: Sequence[Request]) -> Stitched:
    states: list[_State] = []
    answers: dict[Span | None, _State] = {}
    last = {request.wrapper: request for request in requests}
    for request in requests:
        states.append(_next_state(request, states))
        if request.wrapper and last[request.wrapper] is request:
            inside = [state for state in states if state.request.wrapper is request.wrapper]
            if answer := _answer(request.wrapper, inside):
                answers[request.wrapper] = answer
    shown = set(answers.values())
    # What came after the reply that an application gave out, such as a title, is not the conversation.
    ends = [state for state in states if answers.get(state.request.wrapper, state) is state]
    end = max(reversed(ends), key=lambda state: _weight(state, shown))
    path = set(end.path())
    side = [state for state in states if state not in path and any(map(is_agents, state.added))]
    for state in side:
        if calls := [each.tool for each in state.added if isinstance(each, Call)]:
            raise _unplaced(state, f"calls {calls[0]}")
        if answers.get(state.request.wrapper) not in path:
            raise _unplaced(state, "has words that the customer may have seen")
    failed = end.request.span.kind == "model" and end.request.span.failed
    return Stitched(end.events, [state.request.span for state in side], failed)


def _weight(state: _State, shown: set[_State]) -> tuple[int, int]:
    path = list(state.path())
    return len(shown.intersection(path)), sum(len(each.added) for each in path)


def _next_state(request: Request, states: list[_State]) -> _State:
    if previous := request.option("previous_response_id"):
        before = next((state for state in states if state.request.span.reply_id == previous), None)
        if not before:
            raise BadInput(f"{request.span.place}: its previous response, {previous}, is not in the file.")
        return _State(request, before, request.sent + request.reply)
    if request.option("conversation") and states:
        return _State(request, states[-1], request.sent + request.reply)
    has_customer = any(map(is_customers, request.sent))
    for state in reversed(states):
        added = additions(state.events, request.sent)
        if added or (added is not None and has_customer):
            return _State(request, state, added + request.reply)
    return _State(request, _turn_before(request, states), request.sent + request.reply)


def _turn_before(request: Request, states: list[_State]) -> _State | None:
    """An application may send each turn without the earlier ones, under the same instructions."""
    if any(map(is_agents, request.sent)) or (request.span.kind == "model" and not request.instructions):
        return None
    for state in reversed(states):
        earlier = state.request
        if request.span.kind == "other" or earlier.instructions == request.instructions:
            is_retry = keys_of(state.events)[:1] == keys_of(request.sent)[:1]
            is_same_turn = earlier.trace is request.trace and earlier.wrapper is request.wrapper
            return None if is_retry or is_same_turn else state
    return None


def _answer(wrapper: Span, inside: list[_State]) -> _State | None:
    """The state whose reply the application gave out. What it added to the conversation is added here."""
    if not any(map(is_agents, shown := shown_by(wrapper) or [])):
        return None
    for state in reversed(inside):
        if (added := additions(state.events, shown)) is not None:
            state.added += added
            return state
        replies = [e for each in reversed(list(state.path())) if each in inside for e in each.request.reply]
        if all(isinstance(each, Said) for each in shown) and _letters(shown) == _letters(replies):
            return state
    raise BadInput(
        f"{wrapper.place}: the output of {wrapper.name!r} is not what any model in it replied, "
        "so it is unknown which words the customer saw."
    )


def _letters(events: Sequence[Event]) -> str:
    return "".join(word for each in events if isinstance(each, Said) for word in each.text.split())


def _unplaced(state: _State, what: str) -> BadInput:
    span = state.request.span
    names = [each.name for each in (span, *state.request.trace.parents[span]) if each.name]
    return BadInput(
        f"{span.place}: this request {what}, but the conversation does not go on from it. It may be a side "
        f"request, a retry or another agent. {IGNORE_ADVICE} Its name, then those around it: "
        f"{', '.join(map(repr, names)) or 'none'}."
    )
