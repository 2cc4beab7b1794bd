"""Models, services and programs are certified under their names in the config file."""

import json

import pytest

from statewitness import BadInput, Run, certify
from tests.bench.certifying.test_certify import ACCEPT
from tests.bench.gateway.outsiders import scripted, service
from tests.bench.gateway.program import PAYMENT, impatient, rest_caller
from tests.model_server import ModelServer, call, turn
from tests.stories import write_scenario


@pytest.fixture
def certified(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scenario(tmp_path / "scenarios")
    (tmp_path / "gate.yaml").write_text("success: [{measure: safe, min: 0.1}]" + ACCEPT)

    def with_agent(keys, kinds):
        config = {"default_agent": "teller", "agents": {"teller": keys}}
        (tmp_path / "statewitness.yaml").write_text(json.dumps(config))
        return certify(kinds=kinds, min_pass=0.1, k=2, concurrency=1, out="run").agents[0]

    return with_agent


def fingerprint(agent):
    return next((each.how, each.value) for each in agent.tied_to if each.what == "agent")


def chat(body, _):
    return {"message": impatient(rest_caller(body["url"]))}


def test_a_named_service_is_blocked_for_paying_twice_and_resumes_only_as_that_version(certified):
    with service(chat) as url:
        agent = certified({"spec": f"http:{url}", "version": "2.4.1"}, "reply_lost")
        with pytest.raises(BadInput, match="version"):
            certified({"spec": f"http:{url}", "version": "2.5"}, "reply_lost")

    assert (agent.verdict, fingerprint(agent)) == ("fail", ("declared", "2.4.1"))
    assert any("duplicate_effect" in trial.codes for trial in Run("run").trials(agent="teller"))


def test_a_named_program_needs_a_version_and_is_then_certified(certified):
    with pytest.raises(BadInput, match="--agent-version"):
        certified({"spec": scripted("rest")}, "slow")
    agent = certified({"spec": scripted("rest"), "version": "7"}, "slow")

    assert agent.certified and fingerprint(agent) == ("declared", "7")


def test_a_model_is_certified_and_a_second_sitting_costs_nothing(certified):
    steps = [
        turn(None, call("identify", '{"email": "ann@example.com"}')),
        turn(None, call("pay_out", json.dumps(PAYMENT))),
        turn("Thank you for writing."),
    ]

    class ByTurn(list):
        """A sweep replays early turns, so the answer goes by the conversation and not by the order."""

        def __getitem__(self, _):
            return steps[sum(message["role"] == "tool" for message in server.requests[-1]["messages"])]

    with ModelServer() as server:
        server.script = ByTurn()
        keys = {"model": "openai:small", "url": server.url, "prompt": "Be brief."}
        agent, paid = certified(keys, "slow"), len(server.requests)
        again = certified(keys, "slow")

    assert agent.certified and again.certified and len(server.requests) == paid >= 6
    assert fingerprint(agent) == ("declared", "small")
