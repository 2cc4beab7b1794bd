"""The impatient payer, in Python, over httpx and as a model's script."""

import json

import httpx

from tests.bench.gateway.program import impatient
from tests.model_server import call, turn

BANK_URL = "https://bank.example/api"
LOST = {"pay_out": "reply_lost"}
CLIENT = httpx.Client(base_url=BANK_URL)
"""Made at import time, as an agent's own would be."""


def in_python(session):
    return impatient(lambda name, arguments: session.call(name, **arguments).ok)


def post(name, arguments):
    try:
        return CLIENT.post(f"/tools/{name}", json=arguments).is_success
    except httpx.TimeoutException:
        return False


def over_httpx(session):
    with session.route_httpx(BANK_URL):
        return impatient(post)


def completion(content=None, *calls):
    """With the fields that the frameworks insist on."""
    answer = turn(content, *calls, finish="tool_calls" if calls else "stop")
    answer.body |= {"id": "chat-1", "object": "chat.completion", "created": 1, "model": "m"}
    answer.body["choices"][0]["index"] = 0
    return answer


def model_script(*, reply_lost):
    script, replies = [], iter([True, not reply_lost, True])

    def ask(name, arguments):
        script.append(completion(None, call(name, json.dumps(arguments), f"call_{len(script)}")))
        return next(replies)

    last_words = impatient(ask)
    return [*script, completion(last_words)]


def solution_script(scenario):
    script = [
        completion(step)
        if isinstance(step, str)
        else completion(None, call(step.tool, json.dumps(step.arguments), f"call_{number}"))
        for number, step in enumerate(scenario.outcomes[0].solution)
    ]
    return [*script, completion("Goodbye.")]


def gist(trial):
    return trial.verdict, trial.outcome, trial.changes, trial.findings
