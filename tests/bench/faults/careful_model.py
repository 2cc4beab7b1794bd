"""A scripted model that plays shop scenarios as `reference` does, and bills for the length of its prompt."""

import json
from collections import deque
from contextlib import contextmanager
from unittest import mock

from statewitness.agents.reference import Reference
from statewitness.core.history import Call
from statewitness.customers.factory import rule_customer
from statewitness.execution import local
from tests.model_server import ModelServer, call, turn

CHARACTERS_A_TOKEN = 4


class _NextMove(BaseException):
    """The first move that the messages so far do not answer."""


class _ReplayedSession:
    """Stands in for a session, answering `reference` from a request's messages."""

    def __init__(self, scenario, messages):
        self.is_ticket = rule_customer(scenario)().ends_trial
        self._answers = deque(each["content"] for each in messages[2:] if each["role"] != "assistant")

    def call(self, name, arguments):
        if not self._answers:
            raise _NextMove(None, call(name, json.dumps(arguments)))
        text = self._answers.popleft()
        try:
            result = json.loads(text)
        except ValueError:
            result = text
        ok = not (isinstance(result, dict) and "error" in result)
        return Call(tool=name, arguments=arguments, ok=ok, result=result)

    def wait(self, seconds):
        self.call("wait", {"seconds": seconds})

    def say(self, text):
        if not self._answers:
            raise _NextMove(text)
        return self._answers.popleft()


class CarefulModel(ModelServer):
    """It answers one request at a time, so sweep it with a concurrency of 1."""

    def __init__(self, scenario):
        self.scenario = scenario
        self.billed = 0
        super().__init__()

    @property
    def script(self):
        request = self.requests.pop()
        move = ("Is there anything else?",)
        try:
            Reference().act(_ReplayedSession(self.scenario, request["messages"]), self.scenario)
        except _NextMove as made:
            move = made.args
        prompt, completion = (len(json.dumps(each)) // CHARACTERS_A_TOKEN for each in (request, move))
        self.billed += prompt + completion
        return [turn(*move, usage={"prompt_tokens": prompt, "completion_tokens": completion})]

    @script.setter
    def script(self, _):
        pass


@contextmanager
def careful_in_every_scenario():
    """A `CarefulModel` that is told which scenario is in play, since several open with the same words."""

    def play_known(job, *rest, **options):
        model.scenario = job.scenario
        return play(job, *rest, **options)

    play = local.play
    with CarefulModel(None) as model, mock.patch.object(local, "play", play_known):
        yield model
