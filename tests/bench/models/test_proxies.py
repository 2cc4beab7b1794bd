import pytest

from statewitness import BadInput, run_trial
from tests.model_server import ModelServer, turn
from tests.stories import bank_scenario


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """How many requests a model on loopback gets, with just these proxy variables set."""

    def ask(**variables):
        for name in ("all_proxy", "http_proxy", "https_proxy", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
            monkeypatch.delenv(name.upper(), raising=False)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        with ModelServer(turn("No.")) as server:
            run_trial(bank_scenario(tmp_path), "openai:m", base_url=server.url)
        return len(server.requests)

    return ask


def test_a_proxy_that_is_not_for_the_model_is_never_set_up(asked):
    assert asked(ALL_PROXY="socks://127.0.0.1:1", NO_PROXY="127.0.0.1") == 1
    assert asked(HTTPS_PROXY="socks://127.0.0.1:1") == 1


def test_one_that_is_and_cannot_be_used_is_named(asked):
    with pytest.raises(BadInput, match="must start with http://"):
        asked(ALL_PROXY="socks://127.0.0.1:1")
