"""Both sides of a recorded conversation, played again against the services."""

import re
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from statewitness.agents.recordings import Called, Recording, Said
from statewitness.core.chat import arguments_of, decoded
from statewitness.core.history import Call
from statewitness.customers.fixed import FixedCustomer
from statewitness.trial.agent import Adapter
from statewitness.trial.session import TrialSession

_STOP_MARKER = re.compile(r"###(?:STOP|TRANSFER|OUT-OF-SCOPE)###")


@dataclass(frozen=True)
class _Exchange:
    """What the agent said to the customer, and the customer's reply. Either may be empty."""

    agent: str
    customer: str


class Replay(Adapter):
    def __init__(self, name: str, identity: Mapping[str, str], recording: Recording, opening: str) -> None:
        """`opening` is used if the recording does not begin with the customer's words."""
        self.name = name
        self.identity = identity
        self._ending = recording.ending
        turns = _merged(recording.turns)
        # A greeting may come before the customer's first words; a call may not.
        first = next((i for i, turn in enumerate(turns[:2]) if _is_customer(turn)), None)
        if first is not None and isinstance(turns[0], Said) and isinstance(said := turns[first], Said):
            opening, turns = said.text, turns[first + 1 :]
        self._opening = opening
        self._steps = list(_paired(deque(turns)))

    def customer(self) -> FixedCustomer:
        replies = [step.customer for step in self._steps if isinstance(step, _Exchange)]
        return FixedCustomer("recorded", self._opening, replies)

    def act(self, session: TrialSession) -> None:
        for step in self._steps:
            if isinstance(step, Called):
                call = session.call(
                    step.tool, arguments_of(step.arguments, session.toolbox.declared.get(step.tool))
                )
                if _results_differ(step, call):
                    session.note_divergence(call)
            elif isinstance(step, _Exchange):
                session.say(step.agent)
            else:
                session.aside(step.text)
        if self._ending:
            session.end(self._ending, f"The recording says that the conversation ended in {self._ending}.")


def _paired(turns: deque[Said | Called]) -> Iterator[Said | Called | _Exchange]:
    """Calls and asides as they are, and each of the agent's messages with the customer's reply."""
    while turns:
        turn = turns.popleft()
        if isinstance(turn, Called) or turn.speaker == "aside":
            yield turn
        elif _is_customer(turn):
            yield _Exchange("", turn.text)
        else:
            reply = turns.popleft() if turns and _is_customer(turns[0]) else None
            yield _Exchange(turn.text, reply.text if isinstance(reply, Said) else "")


def _is_customer(turn: Said | Called) -> bool:
    return isinstance(turn, Said) and turn.speaker == "customer"


def _merged(turns: list[Said | Called]) -> list[Said | Called]:
    """One message for each run of messages from the same speaker, without τ's stop markers."""
    merged: list[Said | Called] = []
    for speaker, group in groupby(turns, key=lambda turn: turn.speaker if isinstance(turn, Said) else None):
        if speaker is None:
            merged += group
        else:
            text = "\n\n".join(turn.text for turn in group if isinstance(turn, Said))
            merged.append(Said(speaker, _STOP_MARKER.sub("", text).strip()))
    return merged


def _results_differ(recorded: Called, call: Call) -> bool:
    """Whether the results differ in substance. The wording of errors and rounding are ignored."""
    if recorded.result is None:
        return False
    theirs = decoded(recorded.result)
    failed = recorded.failed or (isinstance(theirs, dict) and bool(theirs.get("error")))
    if failed or (isinstance(theirs, str) and theirs.lower().startswith("error")):
        return call.ok
    return not call.ok or not _equivalent(theirs, decoded(call.result))


def _equivalent(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        one, other = (
            {k: v for k, v in each.items() if v is not None and k != "as_of"} for each in (one, other)
        )
        pairs = [(key, key) for key in one if key in other]
        # A lone key on each side is one field that has been renamed since the recording.
        if len(one) == len(other) == len(pairs) + 1:
            pairs.append((*(one.keys() - other.keys()), *(other.keys() - one.keys())))
        return len(one) == len(other) == len(pairs) and all(_equivalent(one[a], other[b]) for a, b in pairs)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_equivalent, one, other))
    if isinstance(one, float) and isinstance(other, int | float):
        return abs(one - other) < 1e-6
    return bool(one == other)
