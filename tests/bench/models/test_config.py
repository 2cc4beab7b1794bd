"""Named agents and models, and where keys go."""

import json
import logging

import pytest

from statewitness import BadInput, run, run_trial
from statewitness.agents.specs import make_agents
from statewitness.core.config import model_hosts
from statewitness.core.options import Options
from statewitness.models.specs import find_model
from tests.bench.models.turns import DONE, RIGHT, error
from tests.model_server import Answer, ModelServer, call, turn
from tests.stories import write_scenario

HELLO = [{"role": "user", "content": "Hello \ud83d"}]
ANY_API = Answer(DONE.body | {"content": [{"type": "text", "text": "Paid."}]})


def test_an_agent_builds_on_a_named_model_with_values_typed_as_json(tmp_path, pay_ann):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "prompt.md").write_text("Rules: {policy} Be {brief}.")
    with ModelServer(*RIGHT) as server:
        (folder / "team.yaml").write_text(f"""
models:
  local:
    model: openai:qwen3:8b
    url: {server.url}?api-version=7
    parameters: {{temperature: 0.5, seed: 7, user: "7"}}
    extra_body: {{chat_template_kwargs: {{enable_thinking: false}}}}
agents:
  support: {{model: local, prompt_file: prompt.md, parameters: {{seed: 8}}}}
""")
        trial = run_trial(pay_ann, "support", config=folder / "team.yaml")

    sent = server.requests[0]
    assert (trial.agent, trial.verdict) == ("support", "pass")
    assert server.paths[0] == "/v1/chat/completions?api-version=7"
    assert [sent[key] for key in ("model", "temperature", "seed", "user")] == ["qwen3:8b", 0.5, 8, "7"]
    assert sent["chat_template_kwargs"] == {"enable_thinking": False}
    assert sent["messages"][0]["content"].startswith("Rules: Identify the client first.")
    assert model_hosts(Options(config=folder / "team.yaml")) == [server.url]


def test_a_name_can_stand_for_a_program_and_be_the_default(tmp_path, configure):
    (tmp_path / "mine.py").write_text("def agent(session):\n    return 'No.'\n")
    assert make_agents(None, Options())[0].name == "reference"
    configure("default_agent: mine\nagents:\n  mine: {spec: 'python:mine.py:agent', version: 1.10}\n")

    [agent] = make_agents(None, Options())

    assert (agent.name, agent.identity["version"]) == ("mine", "1.10")
    with pytest.raises(BadInput, match="Did you mean 'mine'"):
        make_agents("mien", Options())


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("model: openai:m, promt: x", "Did you mean 'prompt'"),
        ("model: locl", "Did you mean 'local'"),
        ("model: gpt-9-turbo", "Did you mean 'openai:gpt-9-turbo'"),
        ("model: local, mode: reakt", "Did you mean 'react'"),
        ("model: local, api: messages", "chat or responses"),
        ("model: local, prices: {input: 1}", "'output' is missing"),
        ("model: local, prices: {input: -1, output: 1}", "greater than or equal to 0"),
        ("model: local, prompt_file: gone.md", "does not exist"),
        ("model: local, extra_body: {stream: true}", "set by statewitness"),
        ("model: local, url: localhost", "should look like"),
        ("model: local, url: 'http://127.0.0.1:99999'", "out of range"),
        ("model: local, key_env: NOT_SET_ANYWHERE", "is not set"),
        ("model: local, key_env: sk-made-up", "not the key itself"),
        ("model: local, api_key: sk-made-up", "unknown key"),
        ("model: local, extra_body: {api_key: sk-made-up}", "key_env"),
        ("model: local, url: 'http://127.0.0.1/v1?key=sk-made-up'", "key_env"),
        ("model: local, version: 2", "goes with spec"),
        ("spec: 'cmd:true', prompt: x", "goes with model"),
        ("spec: mine", "expected python:"),
        ("prompt: x", "either model"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_without_any_key(configure, keys, problem):
    configure(f"models:\n  local: {{model: openai:m}}\nagents:\n  mine: {{{keys}}}\n")
    with pytest.raises(BadInput) as refusal:
        make_agents("mine", Options())

    assert str(refusal.value).startswith("statewitness.yaml:4: ")
    assert problem in str(refusal.value) and "sk-made-up" not in str(refusal.value)


@pytest.mark.parametrize(
    "change",
    [
        {"prompt": "x"},
        {"mode": "react"},
        {"api": "responses"},
        {"parameters": {"seed": 1}},
        {"extra_body": {"a": 1}},
    ],
)
def test_a_changed_agent_does_not_resume_but_a_repriced_one_does(tmp_path, configure, change):
    suite = write_scenario(tmp_path / "suite")
    with ModelServer(DONE) as server:
        keys = {"model": "openai:m", "url": server.url}
        for harmless in ({}, {"prices": {"input": 1, "output": 1}, "retries": 1}):
            configure(agents={"mine": keys | harmless})
            run(suite, "mine", out="run")
        configure(agents={"mine": keys | change})
        with pytest.raises(BadInput, match="agent mine"):
            run(suite, "mine", out="run")


@pytest.mark.parametrize("kind", ["openai", "anthropic"])
def test_each_server_sees_only_its_own_key(configure, monkeypatch, pay_ann, kind):
    monkeypatch.setenv(f"{kind.upper()}_API_KEY", "sk-default")
    monkeypatch.setenv(f"{kind.upper()}_CUSTOM_HEADERS", "X-Gateway: sk-header\nAuthorization: sk-header")
    monkeypatch.setenv("OWN_KEY", "sk-own")
    with ModelServer(ANY_API) as given, ModelServer(ANY_API) as own, ModelServer(ANY_API) as bare:
        keyed = {"model": f"{kind}:m", "url": own.url, "key_env": "OWN_KEY"}
        models = {"own": keyed, "bare": {"model": f"{kind}:m", "url": bare.url}}
        configure(models=models, agents={"moved": {"model": "own", "url": bare.url}})
        options = Options(base_url=given.url)
        for spec in (f"{kind}:m", "own", "bare"):
            assert find_model(spec, options).complete(HELLO).message["content"] == "Paid."
        run_trial(pay_ann, "moved", base_url=given.url)

    seen = [
        [key for key in ("sk-default", "sk-own", "sk-header") if key in json.dumps(server.headers)]
        for server in (given, own, bare)
    ]
    assert seen == [["sk-default"], ["sk-own"], []]
    assert len(bare.requests) == 2
    assert "Hello ?" in json.dumps(given.requests)


@pytest.mark.parametrize(
    "echo",
    [
        turn("Your key is sk-made/up1."),
        turn(None, call("identify", '{"email": "sk-made/up1"}')),
        Answer(json.dumps(turn("sk-made/up1").body).replace("/", "\\/")),
        error(500, "x" * 495 + " sk-made/up1"),
        error(401, "Incorrect key sk-made****up1"),
        Answer("<p>sk-made%2Fup1</p>", 403),
    ],
)
def test_an_echoed_key_reaches_neither_record_nor_log(play, monkeypatch, caplog, echo):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("OWN_KEY", "sk-made/up1")
    trial, _ = play(echo, DONE, key_env="OWN_KEY", retries=0)

    assert "sk-m" not in trial.model_dump_json() + caplog.text
    assert "[hid" in trial.model_dump_json()
