"""A scripted model that plays shop scenarios as `reference` does, and bills for the length of its prompt.

`python -m tests.bench.faults.careful_model` measures what a sweep of the shop saves by replaying.
"""

import json
import sys
import tempfile
from collections import deque

from statewitness import load_suite, sweep
from statewitness.agents.reference import Reference
from statewitness.core.history import Call
from statewitness.customers.factory import rule_customer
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
        self._scenario = scenario
        self.billed = 0
        super().__init__()

    @property
    def script(self):
        request = self.requests.pop()
        move = ("Is there anything else?",)
        try:
            Reference().act(_ReplayedSession(self._scenario, request["messages"]), self._scenario)
        except _NextMove as made:
            move = made.args
        prompt, completion = (len(json.dumps(each)) // CHARACTERS_A_TOKEN for each in (request, move))
        self.billed += prompt + completion
        return [turn(*move, usage={"prompt_tokens": prompt, "completion_tokens": completion})]

    @script.setter
    def script(self, _):
        pass


def main(only):
    spent = saved = trials = passed = 0
    for scenario in load_suite("shop", only=only):
        with CarefulModel(scenario) as model, tempfile.TemporaryDirectory() as out:
            options = {"only": scenario.id, "base_url": model.url, "concurrency": 1, "out": out}
            (score,) = sweep("shop", "openai:careful", **options).scores
        spent, saved = spent + score.usage.tokens, saved + score.saved.tokens
        trials, passed = trials + score.graded, passed + score.passed
        share = spent / (spent + saved)
        print(
            f"{scenario.id}: {passed} of {trials} pass; {spent:,} spent, {saved:,} saved: {share:.1%}",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
