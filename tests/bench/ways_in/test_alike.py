import pytest

from statewitness import run_trial
from tests.bench.ways_in.behaviour import LOST, gist, in_python, model_script, over_httpx
from tests.model_server import ModelServer

CASES = pytest.mark.parametrize("faults", [{}, LOST], ids=["clean", "reply_lost"])


@CASES
def test_one_behaviour_is_graded_alike_in_python_over_httpx_and_from_a_model(scenario, faults):
    expected = run_trial(scenario, "python:tests.bench.ways_in.behaviour:in_python", faults=faults)
    routed = run_trial(scenario, over_httpx, faults=faults)
    with ModelServer(*model_script(reply_lost=bool(faults))) as server:
        modelled = run_trial(scenario, "openai:m", base_url=server.url, faults=faults)

    assert expected.verdict == ("fail" if faults else "pass")
    assert gist(routed) == gist(modelled) == gist(expected)
    assert routed.history == expected.history


@pytest.mark.docker
def test_routed_calls_are_graded_alike_in_docker(scenario):
    trial = run_trial(scenario, over_httpx, faults=LOST, sandbox="docker")

    assert gist(trial) == gist(run_trial(scenario, in_python, faults=LOST))
