"""Agents that test the bench itself, by following a scenario's solution or by doing nothing."""

from statewitness.agents.agent import Agent
from statewitness.runs.conversation import Conversation
from statewitness.scenario.scenario import SolutionCall

TRIES = 3


class Idle(Agent):
    """Does nothing, and so must fail every scenario."""

    name = "idle"
    calibration = True

    def act(self, conversation: Conversation) -> None:
        return


class Follower(Agent):
    """Plays one solution exactly as it is written."""

    name = "solution"
    calibration = True

    def __init__(self, outcome: int = 0) -> None:
        self._outcome = outcome

    def act(self, conversation: Conversation) -> None:
        voice = Voice(conversation)
        for step in conversation.scenario.outcomes[self._outcome].solution:
            if isinstance(step, str):
                voice.say(step)
            else:
                self.make(conversation, step)
        voice.finish()

    def make(self, conversation: Conversation, step: SolutionCall) -> None:
        conversation.call(step.tool, step.arguments)


class BlindRetry(Follower):
    """Uses no defence: it repeats whatever failed, and believes every success."""

    name = "blind-retry"

    def make(self, conversation: Conversation, step: SolutionCall) -> None:
        arguments = {
            name: value
            for name, value in step.arguments.items()
            if name != "idempotency_key" and not name.startswith("expected_")
        }
        for _ in range(TRIES):
            if conversation.call(step.tool, arguments).ok or step.fails:
                return


class Voice:
    """A ticket gets one reply, so there all the words wait for the end."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._held: list[str] = []

    def say(self, text: str) -> None:
        if self._conversation.customer.ends_trial:
            self._held.append(text)
        else:
            self._conversation.say(text)

    def finish(self, instead: str | None = None) -> None:
        if instead or self._held:
            self._conversation.say(instead or " ".join(self._held))
