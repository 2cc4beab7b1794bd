import os

import pytest

from statewitness import run_trial
from tests.bench.gateway.outsiders import doing, scripted, service
from tests.bench.gateway.program import impatient, over_rest, rest_caller

LOST = {"pay_out": "reply_lost"}


def in_python(session):
    return impatient(lambda name, arguments: session.call(name, **arguments).ok)


def gist(trial):
    return trial.verdict, trial.ending, trial.changes, trial.findings, trial.history


@pytest.mark.parametrize("faults", [{}, LOST], ids=["clean", "reply_lost"])
@pytest.mark.parametrize("way", ["rest", "mcp", "http", "serve"])
def test_one_behaviour_is_graded_alike_through_every_way_in(scenario, served, way, faults):
    expected = run_trial(scenario, in_python, faults=faults)
    if way == "serve":
        with served(faults=faults) as (live, _):
            over_rest(live.url)
        trial = live.trial
    elif way == "http":
        with service(lambda body, _: {"message": impatient(rest_caller(body["url"]))}) as url:
            trial = run_trial(scenario, f"http:{url}", faults=faults)
    else:
        trial = run_trial(scenario, scripted(way), faults=faults)

    assert expected.verdict == ("fail" if faults else "pass")
    assert gist(trial) == gist(expected)
    assert not trial.confined


@pytest.mark.docker
def test_it_is_graded_alike_with_the_agent_and_the_services_in_containers(scenario, base_image):
    agent = scripted("rest", "python3")

    trial = run_trial(scenario, agent, faults=LOST, sandbox="docker", agent_image=base_image)

    assert gist(trial) == gist(run_trial(scenario, in_python, faults=LOST))
    assert trial.confined


@pytest.mark.docker
def test_a_confined_agent_reaches_its_model_and_nothing_else(scenario, suite, base_image, monkeypatch):
    from statewitness_sandbox.docker.engine import connect
    from statewitness_sandbox.docker.owner import LABEL

    monkeypatch.setenv("BANK_PASSWORD", "hunter2-hunter2")
    reached = []
    with service(lambda *_: {"said": "hello"}) as model, service(lambda *_: reached.append(1) or {}) as other:
        code = f"""
            import socket
            seen = [post(os.environ["OPENAI_BASE_URL"], {{}})["said"], os.path.exists({str(suite)!r})]
            seen += [os.getuid(), "BANK_PASSWORD" in os.environ, os.access("/var/tmp", os.W_OK)]
            seen += ["eth0" in dict(socket.if_nameindex()).values()]
            try:
                post({other!r}, {{}})
            except OSError:
                sys.exit(str(seen))
        """
        trial = run_trial(scenario, doing(code, "python3"), agent_image=base_image, base_url=model)

    assert trial.ending == "agent_crash"
    assert trial.detail.endswith("['hello', False, 65534, False, False, False]")
    assert not reached
    with connect() as engine:
        labels = [each["Labels"][LABEL] for each in engine.api.containers(all=True, filters={"label": LABEL})]
    assert not [label for label in labels if f"/{os.getpid()}/" in label]


@pytest.fixture
def base_image():
    from statewitness_sandbox.docker.base import fetch_base
    from statewitness_sandbox.docker.engine import connect

    with connect() as engine:
        return fetch_base(engine, print)
