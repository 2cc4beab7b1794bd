"""The examples that run outside our process: one in JavaScript, and one that speaks A2A."""

import os
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from statewitness import run_trial
from tests.bench.gateway.outsiders import asgi_service
from tests.bench.ways_in.behaviour import LOST, completion, gist, in_python, model_script, solution_script
from tests.model_server import Answer, ModelServer, call
from tests.stories import shop

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("AGENT_MODEL", "m")
        yield server


@pytest.fixture(params=["node", "a2a"])
def spec(request, server):
    if request.param == "a2a":
        with asgi_service(runpy.run_path(str(EXAMPLES / "a2a_agent.py"))["app"]) as url:
            yield f"a2a:{url}"
        return
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("STATEWITNESS_TEST_NO_SKIPS") else pytest.skip)(
            "Node is not installed"
        )
    yield "cmd:" + shlex.join(["node", str(EXAMPLES / "node_agent.mjs")])


def after_the_probe(script):
    def answer(request):
        if "connection check" not in request["messages"][1]["content"]:
            return script.pop(0)
        has_called = any(message["role"] == "tool" for message in request["messages"])
        return completion("Hello.") if has_called else completion(None, call("identify", "{}"))

    return [answer]


def test_an_example_meets_a_lost_reply_as_plain_python_does(spec, server, scenario):
    server.script = after_the_probe([Answer({}, 429), *model_script(reply_lost=True)])

    trial = run_trial(scenario, spec, faults=LOST)

    assert trial.detail is None
    assert gist(trial) == gist(run_trial(scenario, in_python, faults=LOST))
    assert any("timed out" in str(message["content"]) for message in server.requests[-1]["messages"])


@pytest.mark.slow
def test_an_example_holds_a_conversation_in_the_shop(spec, server):
    scenario = shop()["damaged-item"]
    server.script = after_the_probe(solution_script(scenario))

    trial = run_trial(scenario, spec)

    assert (trial.verdict, trial.detail) == ("pass", None)
    last = server.requests[-1]
    assert last["messages"][0]["content"] == scenario.policy
    assert sum(message["role"] == "user" for message in last["messages"]) >= 3
