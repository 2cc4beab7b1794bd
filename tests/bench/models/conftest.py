import json

import pytest

from statewitness import run_trial
from tests.model_server import ModelServer
from tests.stories import bank_scenario


@pytest.fixture(autouse=True)
def clean_slate(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for provider in ("OPENAI", "ANTHROPIC"):
        for name in ("API_KEY", "AUTH_TOKEN", "BASE_URL", "CUSTOM_HEADERS"):
            monkeypatch.delenv(f"{provider}_{name}", raising=False)


@pytest.fixture(scope="session")
def pay_ann(tmp_path_factory):
    return bank_scenario(tmp_path_factory.mktemp("pay_ann"))


@pytest.fixture
def configure(tmp_path):
    """Write statewitness.yaml, from text or from its sections."""

    def configure(text=None, **sections):
        (tmp_path / "statewitness.yaml").write_text(text or json.dumps(sections, indent=1))

    return configure


@pytest.fixture
def play(pay_ann, configure):
    """One trial of a named agent with these keys, against a server with this script."""

    def play(*script, timeout=600, **keys):
        with ModelServer(*script) as server:
            configure(agents={"mine": {"model": "openai:m", "url": server.url} | keys})
            return run_trial(pay_ann, "mine", timeout=timeout), server

    return play
