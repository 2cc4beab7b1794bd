import os
from importlib.util import find_spec
from pathlib import Path

import pytest

from statewitness import run_trial
from tests.bench.ways_in.behaviour import LOST, completion, gist, in_python, model_script, solution_script
from tests.model_server import ModelServer, call
from tests.stories import shop

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
NEEDS = {
    "openai_agents": ["agents"],
    "pydantic_ai": ["pydantic_ai"],
    "langgraph": ["langgraph", "langchain_openai"],
}


@pytest.fixture(scope="module")
def server():
    """One for all tests, because the frameworks keep their first client."""
    with ModelServer() as server, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("LANGSMITH_", "LANGCHAIN_", "OPENAI_"))]:
            patch.delenv(name)
        patch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
        patch.setenv("OPENAI_BASE_URL", server.url)
        patch.setenv("OPENAI_API_KEY", "none")
        patch.setenv("AGENT_MODEL", "m")
        yield server


@pytest.fixture(params=NEEDS)
def play(request, server):
    if absent := [name for name in NEEDS[request.param] if not find_spec(name)]:
        give_up = pytest.fail if os.environ.get("STATEWITNESS_TEST_NO_SKIPS") else pytest.skip
        give_up(f"{absent[0]} is not installed")

    def play(scenario, script, **options):
        hand_off = [completion(None, call("transfer_to_changes", "{}", "call_h"))]
        server.script[:] = hand_off * (request.param == "openai_agents") + script
        server.requests.clear()
        return run_trial(scenario, f"python:{EXAMPLES / request.param}_agent.py:agent", **options)

    return play


@pytest.mark.parametrize("faults", [{}, LOST], ids=["clean", "reply_lost"])
def test_an_example_is_graded_like_plain_python(play, server, scenario, faults):
    trial = play(scenario, model_script(reply_lost=bool(faults)), faults=faults)

    assert trial.detail is None
    assert gist(trial) == gist(run_trial(scenario, in_python, faults=faults))
    last = server.requests[-1]
    assert scenario.policy.strip() in last["messages"][0]["content"]
    assert {tool["function"]["name"] for tool in last["tools"]} == set(scenario.domain.tools)
    assert any("timed out" in str(message["content"]) for message in last["messages"]) == bool(faults)


def test_an_example_holds_a_conversation_in_the_shop(play, server):
    scenario = shop()["damaged-item"]

    trial = play(scenario, solution_script(scenario))

    assert (trial.verdict, trial.detail) == ("pass", None)
    heard = [message["content"] for message in server.requests[-1]["messages"] if message["role"] == "user"]
    assert heard[0] == trial.history[0].text
    assert len(heard) >= 3


def test_a_limit_ends_the_trial_through_the_framework(play, scenario):
    trial = play(scenario, model_script(reply_lost=True), max_calls=1)

    assert (trial.verdict, trial.ending) == ("fail", "step_limit")
