"""Azure, Bedrock and Vertex through their SDKs' clients, on loopback and with made-up credentials."""

import os
from types import SimpleNamespace

import pytest

from statewitness import BadInput, run_trial
from tests.bench.models.test_blame import BOTH, PAID
from tests.bench.models.turns import RIGHT, error
from tests.model_server import ModelServer


@pytest.fixture(autouse=True)
def no_real_credentials(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("AWS_", "AZURE_", "GOOGLE_", "CLOUD_ML_", "ANTHROPIC_", "OPENAI_")):
            monkeypatch.delenv(name)
    for name in (
        "AWS_CONFIG_FILE",
        "AWS_SHARED_CREDENTIALS_FILE",
        "BOTO_CONFIG",
        "GOOGLE_APPLICATION_CREDENTIALS",
    ):
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


@pytest.mark.parametrize(
    ("version", "path"),
    [
        ("", "/openai/v1/chat/completions"),
        ("?api-version=2024-10-21", "/openai/deployments/prod/chat/completions?api-version=2024-10-21"),
    ],
)
def test_azure_gets_its_key_in_its_own_header(pay_ann, monkeypatch, version, path):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", "made-up-azure")
    with ModelServer(*RIGHT) as server:
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", server.url.removesuffix("v1") + version)
        trial = run_trial(pay_ann, "azure:prod")

    assert (trial.verdict, server.paths[0], server.headers[0]["api-key"]) == ("pass", path, "made-up-azure")


@pytest.mark.parametrize("kind", ["openai", "azure"])
def test_a_token_that_expires_is_fetched_for_each_request(play, tmp_path, kind):
    source = "import itertools\nn = itertools.count()\ndef token():\n    return f'made-up-{next(n)}'\n"
    (tmp_path / f"login_{kind}.py").write_text(source)
    script = *RIGHT[:2], error(401, "made-up-2 has expired")
    trial, server = play(*script, model=f"{kind}:m", token_function=f"login_{kind}.py:token")

    assert server.authorizations == [f"Bearer made-up-{n}" for n in range(3)]
    assert "api-key" not in server.headers[0]
    assert "[hidden] has expired" in trial.halt


def test_a_token_that_cannot_be_had_halts_with_the_cause(play, tmp_path):
    (tmp_path / "logged_out.py").write_text("def token():\n    raise OSError('log in first')\n")
    trial, server = play(*RIGHT, token_function="logged_out.py:token")

    assert (trial.verdict, server.requests, "log in first" in trial.halt) == ("error", [], True)


def test_bedrock_requests_are_signed(play, monkeypatch):
    with pytest.raises(BadInput, match="AWS_REGION"):
        play(PAID, model="bedrock:m")
    made_up = {"REGION": "eu-west-1", "ACCESS_KEY_ID": "MADEUP", "SECRET_ACCESS_KEY": "made-up-aws"}
    for name, value in made_up.items():
        monkeypatch.setenv(f"AWS_{name}", value)
    trial, server = play(BOTH, PAID, model="bedrock:m")

    assert (trial.verdict, server.paths[0]) == ("pass", "/v1/model/m/invoke")
    signature = server.authorizations[0]
    assert signature.startswith("AWS4-HMAC-SHA256 Credential=MADEUP/") and "/eu-west-1/bedrock/" in signature
    assert set(signature.split("SignedHeaders=")[1].split(",")[0].split(";")) <= server.headers[0].keys()


def test_vertex_renews_googles_credentials_or_takes_a_token(play, monkeypatch):
    tokens = (f"made-up-google-{n}" for n in range(9))
    credentials = SimpleNamespace(expired=True, token=None)
    credentials.refresh = lambda _: setattr(credentials, "token", next(tokens))
    monkeypatch.setattr("google.auth.default", lambda **_: (credentials, "shop"))
    for name, value in {"CLOUD_ML_REGION": "us-east5", "ANTHROPIC_VERTEX_PROJECT_ID": "shop"}.items():
        monkeypatch.setenv(name, value)
    trial, server = play(BOTH, PAID, model="vertex:m")

    path = "/v1/projects/shop/locations/us-east5/publishers/anthropic/models/m:rawPredict"
    assert (trial.verdict, server.paths[0]) == ("pass", path)
    assert len(set(server.authorizations)) == 2 and "made-up-google" in server.authorizations[0]
    monkeypatch.setenv("OWN_KEY", "made-up-own")
    assert play(PAID, model="vertex:m", key_env="OWN_KEY")[1].authorizations == ["Bearer made-up-own"]
