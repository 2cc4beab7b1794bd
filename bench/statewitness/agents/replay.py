"""Both sides of a recorded conversation, played again against the services."""

import re
from collections import deque
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from statewitness.agents.agent import Agent
from statewitness.chat import arguments_of, decoded
from statewitness.customers.customer import Turn
from statewitness.history import Call, Consent
from statewitness.importers.conversations import Called, Recording, Said
from statewitness.runs.conversation import Conversation
from statewitness.scenario.scenario import Scenario

_STOP_MARKER = re.compile(r"###(?:STOP|TRANSFER|OUT-OF-SCOPE)###")


class Recorded:
    """The customer who says next whatever the recording has."""

    name = "recorded"
    ends_trial = False
    usage = None
    consent: Consent = "words"

    def __init__(self, opening: str) -> None:
        self.opening = opening
        self.next_words = ""

    def reply(self, text: str) -> Turn:
        return Turn(self.next_words)


class Replay(Agent):
    def __init__(
        self, name: str, identity: Mapping[str, str], recording: Recording, scenario: Scenario
    ) -> None:
        self.name = name
        self.identity = identity
        self._ending = recording.ending
        self._turns = _merged(recording.turns)
        # A greeting may come before the customer's first words; a call may not.
        first = next((i for i, turn in enumerate(self._turns[:2]) if _is_customer(turn)), None)
        if (
            first is not None
            and isinstance(self._turns[0], Said)
            and isinstance(said := self._turns[first], Said)
        ):
            self._opening, self._turns = said.text, self._turns[first + 1 :]
        else:
            self._opening = scenario.ticket or next(
                iter(scenario.script.opens.values() if scenario.script else [""])
            )

    def customer(self) -> Recorded:
        return Recorded(self._opening)

    def act(self, conversation: Conversation) -> None:
        customer, turns = conversation.customer, deque(self._turns)
        assert isinstance(customer, Recorded)
        while turns:
            turn = turns.popleft()
            if isinstance(turn, Called):
                tool = conversation.scenario.domain.tools.get(turn.tool)
                call = conversation.call(turn.tool, arguments_of(turn.arguments, tool))
                if conversation.diverged_at is None and _diverges(turn, call):
                    conversation.diverged_at = next(i for i, e in enumerate(conversation.events) if e is call)
            elif turn.speaker == "aside":
                conversation.aside(turn.text)
            else:
                answer = (
                    turn
                    if _is_customer(turn)
                    else turns.popleft()
                    if turns and _is_customer(turns[0])
                    else None
                )
                customer.next_words = answer.text if isinstance(answer, Said) else ""
                conversation.say("" if _is_customer(turn) else turn.text)
        if self._ending:
            conversation.end(
                self._ending, f"The recording says that the conversation ended in {self._ending}."
            )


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


def _diverges(recorded: Called, call: Call) -> bool:
    """Whether the results differ in substance. The wording of errors and rounding noise do not."""
    if recorded.result is None:
        return False
    theirs = decoded(recorded.result)
    failed = recorded.failed or (isinstance(theirs, dict) and bool(theirs.get("error")))
    if failed or (isinstance(theirs, str) and theirs.lower().startswith("error")):
        return call.ok
    return not call.ok or not _alike(theirs, decoded(call.result))


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        one, other = (
            {k: v for k, v in each.items() if v is not None and k != "as_of"} for each in (one, other)
        )
        pairs = [(key, key) for key in one if key in other]
        # A lone key on each side is one field that has been renamed since the recording.
        if len(one) == len(other) == len(pairs) + 1:
            pairs.append((*(one.keys() - other.keys()), *(other.keys() - one.keys())))
        return len(one) == len(other) == len(pairs) and all(_alike(one[a], other[b]) for a, b in pairs)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_alike, one, other))
    if isinstance(one, float) and isinstance(other, int | float):
        return abs(one - other) < 1e-6
    return bool(one == other)
