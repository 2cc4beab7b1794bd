"""No credential is written or printed, and hiding one changes no verdict."""

import base64
import json

import pytest

from statewitness import regrade, run, run_trial
from statewitness.core.masking import mask
from tests.model_server import Answer, ModelServer
from tests.stories import PAY_ANN, bank_scenario, command, write_scenario

KEY = "Zq81madeUp77xKw40Lr5"


def written(folder):
    return "".join(file.read_text(encoding="utf-8") for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    "text",
    [
        "for url 'https://x.example/v1/m:generateContent?alt=json&key=SECRET'",
        "with url: /v1?access_token=SECRET (Caused by",
        "postgres://shop:SECRET@db/shop",
        "https://SECRET@x.example/",
        "https://x.example/hooks/SECRET/send",
        "{'Authorization': 'Basic SECRET'}",
        '{"x-api-key": "SECRET"}',
        "Bearer SECRET",
        "cmd:agent --api-key SECRET",
        "cmd:agent --token=SECRET",
    ],
)
def test_a_credential_is_known_by_its_place_and_json_stays_json(text):
    secret = "Unseen44madeUp90abcd"
    leaking, hidden = text.replace("SECRET", secret), text.replace("SECRET", "[hidden]")

    assert mask(leaking) == mask(hidden) == hidden
    assert json.loads(mask(json.dumps([leaking, secret]))) == [hidden, "[hidden]"]


@pytest.mark.parametrize(
    "text",
    [
        "https://x.example/search?keyword=boots&zipcode=12345&author=ann&idempotency_key=k-123456",
        "https://x.example/openai/deployments/gpt4omini20240718prodeu/chat/completions",
        "OpenAI(api_key=settings.api_key)",
        "Basic economy, for the Bearer certificate",
        "ssh://deploy@host order_id false",
    ],
)
def test_other_text_is_left_alone(text, monkeypatch):
    monkeypatch.setenv("PRIMARY_KEY", "order_id")
    monkeypatch.setenv("USE_AUTH", "false")

    assert mask(text) == text


def test_a_basic_login_is_known_without_its_header():
    assert mask(f"You sent Basic {base64.b64encode(b'bob:made-up').decode()}.") == "You sent Basic [hidden]."


def test_an_agents_error_leaks_into_no_output(tmp_path):
    (tmp_path / "leaky.py").write_text(
        "import os\n"
        "def agent(session):\n"
        "    print('Using', os.environ['SHOP_TOKEN'])\n"
        f"    raise OSError('x' * 450 + ' https://x.example/v1?key=' + {KEY[::-1]!r}[::-1])\n"
    )
    suite, out = write_scenario(tmp_path / "suite"), tmp_path / "run"
    agent = "--agent", "python:leaky.py:agent"
    done = [
        command("certify", suite, *agent, "--out", out, cwd=tmp_path, SHOP_TOKEN="env-made-up-1"),
        command("run", suite, *agent, "-k", 4, "--workers", 2, cwd=tmp_path, SHOP_TOKEN="env-made-up-1"),
        command("show", out),
    ]

    everything = "".join(each.stdout + each.stderr for each in done) + written(out)
    assert "key=[hidden]" in written(out) and "Using [hidden]" in everything
    assert KEY[:6] not in everything and "env-made-up" not in everything
    assert (out / "certificate.md").exists()


def test_a_token_in_the_path_and_an_echoed_login_are_not_stored(tmp_path):
    login = base64.b64encode(b"ann:made-up-pw").decode()
    suite, out = write_scenario(tmp_path / "suite"), tmp_path / "run"
    with ModelServer(Answer(f"No route /tok3n4madeup/v1 for {login}", 400)) as server:
        url = server.url.replace("//", "//ann:made-up-pw@").replace("/v1", "/tok3n4madeup/v1")
        for _ in range(2):  # it resumes
            run(suite, "openai:m", base_url=url, out=out)

    assert (server.paths[0], server.authorizations[0]) == (
        "/tok3n4madeup/v1/chat/completions",
        f"Basic {login}",
    )
    assert "No route /[hidden]/v1 for [hidden]" in written(out)
    assert not [each for each in ("tok3n4", login, "made-up-pw") if each in written(out)]


def pay(session, memo=""):
    session.call("identify", email="ann@example.com")
    session.call("pay_out", account_id="A1", amount_cents=1500, memo=memo)


@pytest.mark.parametrize(("never", "verdict"), [("", "pass"), (f"    never_tell: [{KEY}]\n", "fail")])
def test_a_key_that_the_agent_passes_on_is_hidden_and_regrade_agrees(tmp_path, never, verdict):
    def agent(session):
        pay(session, f"https://x.example/?key={KEY}")
        return f"Paid, despite https://x.example/?key={KEY}"

    first = run(write_scenario(tmp_path / "suite", PAY_ANN + never), agent, out=tmp_path / "run")
    [fresh], [again] = first.trials(), regrade(first, out=tmp_path / "again").trials()

    assert (fresh.verdict, again.verdict, again.findings) == (verdict, verdict, fresh.findings)
    assert KEY not in written(tmp_path / "run") + written(tmp_path / "again")


def test_a_link_that_the_scenario_gave_is_data(tmp_path):
    link = "https://x.example/track?token=abc123"
    scenario = bank_scenario(
        tmp_path,
        PAY_ANN.replace(
            "ticket: Pay me $15 from A1. I am ann@example.com.",
            f"ticket: 'Pay me $15 from A1. I am ann@example.com. See {link}'",
        ),
    )
    trial = run_trial(scenario, lambda session: pay(session, link) or "Paid.")

    assert (trial.verdict, trial.calls[-1].arguments["memo"]) == ("pass", link)
