"""One history of a conversation, from requests that each repeat all or part of what came before."""

from collections.abc import Sequence
from itertools import takewhile

from statewitness.agents.logs.turns import Call, Event, Result, Said


def key_of(event: Event) -> tuple[str, str]:
    """The same for an event and its copy in a later request."""
    if isinstance(event, Call):
        return event.signature
    assert isinstance(event, Said)
    return ("" if event.speaker == "customer" else " ", " ".join(event.text.split()))


def is_agents(event: Event) -> bool:
    return isinstance(event, Call) or (isinstance(event, Said) and event.speaker != "customer")


def is_customers(event: Event) -> bool:
    return isinstance(event, Said) and event.speaker == "customer"


def keys_of(events: Sequence[Event]) -> list[tuple[str, str]]:
    """Results are left out, since an application may shorten the old ones."""
    return [key_of(each) for each in events if isinstance(each, Said | Call)]


def exact_digest(events: Sequence[Event]) -> int:
    """With ids and results, which tell apart conversations whose words and calls are alike."""
    ids = [str(each.id) for each in events if isinstance(each, Call)]
    results = [str(each.content) for each in events if isinstance(each, Result)]
    return hash((*keys_of(events), *ids, *results))


def answered_part(events: Sequence[Event]) -> Sequence[Event]:
    """Up to the last thing that the agent said or called."""
    return events[: next((i + 1 for i in reversed(range(len(events))) if is_agents(events[i])), 0)]


def additions(history: Sequence[Event], sent: Sequence[Event]) -> list[Event] | None:
    """What `sent` adds to the history. None unless it goes on from the agent's last step.

    It may leave earlier steps out, as an application does that keeps only the words, or the last few turns.
    """
    known = answered_part(history)
    keys = keys_of(known)
    ends = [i + 1 for i, each in enumerate(sent) if keys and is_agents(each) and key_of(each) == keys[-1]]
    end = next((end for end in reversed(ends) if is_within(sent[:end], known)), None if keys else 0)
    # Where the provider keeps the history, only the results of the last calls are sent.
    if end is None and sent and _answers_last_calls(sent[0], history):
        end = 0
    if end is None:
        return None
    # What was sent since the agent's last step is sent again if that request failed.
    waiting, new = list(history[len(known) :]), list(sent[end:])
    while waiting and new and _is_same(waiting[0], new[0]):
        del waiting[0], new[0]
    if any(isinstance(each, Said) for each in waiting):
        return None
    answered = {str(each.call_id) for each in history if isinstance(each, Result)}
    late = [e for e in sent[:end] if isinstance(e, Result) and e.call_id and str(e.call_id) not in answered]
    asked = {str(each.id) for each in known if isinstance(each, Call)}
    lacking = sum(isinstance(e, Call) for e in history) - sum(isinstance(e, Result) for e in history)
    return [*(each for each in late if lacking and str(each.call_id) in asked), *new]


def _answers_last_calls(event: Event, history: Sequence[Event]) -> bool:
    last = takewhile(lambda each: isinstance(each, Call), reversed(history))
    ids = [each.id for each in last if isinstance(each, Call) and each.id]
    return isinstance(event, Result) and event.call_id in ids


def is_within(sent: Sequence[Event], known: Sequence[Event]) -> bool:
    remaining = (each for each in known if isinstance(each, Said | Call))
    return all(
        any(_is_same(each, other) for other in remaining) for each in sent if isinstance(each, Said | Call)
    )


def _is_same(one: Event, other: Event) -> bool:
    if isinstance(one, Result) or isinstance(other, Result):
        return isinstance(one, Result) and isinstance(other, Result) and one.call_id == other.call_id
    if isinstance(one, Call) and isinstance(other, Call) and one.id and other.id and one.id != other.id:
        return False
    return one == other or key_of(one) == key_of(other)
