"""A scripted model that plays shop scenarios as `reference` does, and bills for the length of its prompt."""

import json
import re
from collections import deque
from contextlib import contextmanager
from unittest import mock

from statewitness.agents import specs
from statewitness.agents.reference import Reference
from statewitness.core.history import Call, CustomerCall
from statewitness.core.usage import Usage
from statewitness.customers.factory import rule_customer
from statewitness.execution import local
from statewitness.models.model import ModelReply
from tests.model_server import ModelServer, call, turn

CHARACTERS_A_TOKEN = 4
PRICE_OF_A_TOKEN = 3e-6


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

    def have_customer_call(self, tool, arguments, request):
        """It has only the customer's word, from which the shop's solutions need no more than a code."""
        reply = self.say(request)
        result = {"code": "".join(re.findall(r"\d{6}", reply))}
        return CustomerCall(tool=tool, arguments=arguments, ok="did not work" not in reply, result=result)


def next_turn(scenario, request):
    """The words and calls that answer the request, then the tokens of the request and of that answer."""
    move = ("Is there anything else?",)
    try:
        Reference().act(_ReplayedSession(scenario, request["messages"]), scenario)
    except _NextMove as made:
        move = made.args
    return move, *(len(json.dumps(each)) // CHARACTERS_A_TOKEN for each in (request, move))


class CarefulModel(ModelServer):
    """It answers one request at a time, so sweep it with a concurrency of 1."""

    def __init__(self, scenario):
        self._scenario = scenario
        self.billed = 0
        super().__init__()

    @property
    def script(self):
        move, prompt, completion = next_turn(self._scenario, self.requests.pop())
        self.billed += prompt + completion
        return [turn(*move, usage={"prompt_tokens": prompt, "completion_tokens": completion})]

    @script.setter
    def script(self, _):
        pass


class _CarefulInProcess:
    """The same model with no server, which makes a whole sweep several times quicker."""

    def __init__(self):
        self.identity = {"model": "careful"}
        self.scenario = None
        self.billed = 0

    def complete(self, messages, tools=(), **_):
        (words, *calls), prompt, completion = next_turn(self.scenario, {"messages": messages, "tools": tools})
        self.billed += prompt + completion
        cost = (prompt + completion) * PRICE_OF_A_TOKEN
        usage = Usage(requests=1, input_tokens=prompt, output_tokens=completion, cost=cost)
        return ModelReply(message={"content": words or ""}, calls=calls, finish_reason="stop", usage=usage)


@contextmanager
def careful_in_process():
    """Any model that is named is the careful one. Play it with a concurrency of 1.

    It is told which scenario is in play, since several open with the same words.
    """

    def play_known(job, *rest, **options):
        model.scenario = job.scenario
        return play(job, *rest, **options)

    model, play = _CarefulInProcess(), local.play
    with (
        mock.patch.object(local, "play", play_known),
        mock.patch.object(specs, "find_model", lambda *_: model),
    ):
        yield model
