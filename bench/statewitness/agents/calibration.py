"""Agents that test the bench itself."""

from collections.abc import Mapping
from types import MappingProxyType

from statewitness.runs.conversation import Conversation


class Idle:
    """Does nothing, and so must fail every scenario."""

    name = "idle"
    identity: Mapping[str, str] = MappingProxyType({})
    calibration = True

    def act(self, conversation: Conversation) -> None:
        return


class Reference:
    """Reads the scenario's solution and follows it, and so must pass every scenario."""

    name = "reference"
    identity: Mapping[str, str] = MappingProxyType({})
    calibration = True

    def __init__(self, outcome: int = 0) -> None:
        self._outcome = outcome

    def act(self, conversation: Conversation) -> None:
        solution = conversation.scenario.outcomes[self._outcome].solution
        # A ticket gets one reply, so all the words wait for the end.
        one_reply = conversation.customer.ends_trial
        for step in solution:
            if not isinstance(step, str):
                conversation.call(step.tool, step.arguments)
            elif not one_reply:
                conversation.say(step)
        if one_reply:
            conversation.say(" ".join(step for step in solution if isinstance(step, str)))
