"""No credential is written or printed, and hiding one changes no verdict."""

import base64
import json
import re
import shutil
import zlib
from pathlib import Path

import pytest

from statewitness import regrade, run, run_trial
from statewitness.agents.gateway.output import Output
from statewitness.core.masking import mask
from statewitness.report.html.page import write_html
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
        "cmd:env SHOP_TOKEN=SECRET python agent.py",
        "OPENAI_KEY=SECRET",
        "token=SECRET",
        "{'X-Shop-Token': 'SECRET'}",
        "[(b'webhook-secret', b'SECRET')]",
        "wss://x.example/SECRET/",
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
        "https://x.example/orders?sort_key=created_at&page_token=2&nextPageToken=abcd1234efgh",
        "page_token=abcd1234efgh sk-1234-blue-cotton-shirt-XL ann@shop.example",
    ],
)
def test_other_text_is_left_alone(text, monkeypatch):
    monkeypatch.setenv("PRIMARY_KEY", "order_id")
    monkeypatch.setenv("USE_AUTH", "false")
    monkeypatch.setenv("COOKIE_DOMAIN", "shop.example")

    assert mask(text) == text


def test_a_basic_login_is_known_without_its_header():
    assert mask(f"You sent Basic {base64.b64encode(b'bob:made-up').decode()}.") == "You sent Basic [hidden]."


def test_an_agents_error_leaks_into_no_output(tmp_path):
    (tmp_path / "leaky.py").write_text(
        "import os\n"
        "def agent(session):\n"
        "    print('Using', os.environ['SHOP_TOKEN'])\n"
        "    print('Asking https://x.example/' + 'Path44' + 'madeUp90abcdefgh')\n"
        f"    raise OSError('x' * 450 + ' https://x.example/v1?key=' + {KEY[::-1]!r}[::-1])\n"
    )
    suite, out = write_scenario(tmp_path / "suite"), tmp_path / "run"
    agent = "--agent", "python:leaky.py:agent"
    done = [
        command(
            "certify",
            suite,
            *agent,
            "--words",
            "rules",
            "--out",
            out,
            cwd=tmp_path,
            SHOP_TOKEN="env-made-up-1",
        ),
        command("run", suite, *agent, "-k", 4, "--workers", 2, cwd=tmp_path, SHOP_TOKEN="env-made-up-1"),
        command("show", out),
    ]

    everything = "".join(each.stdout + each.stderr for each in done) + written(out)
    assert "key=[hidden]" in written(out) and "Using [hidden]" in everything
    assert KEY[:6] not in everything and "env-made-up" not in everything
    assert "Path44" not in everything and "Asking https://x.example/[hidden]" in everything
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


def test_links_that_the_agent_gives_are_stored_and_shown_whole(tmp_path):
    links = [
        "https://x.example/articles/returns-and-refunds-policy2026",
        "https://x.example/how-to-reset-your-key-fob",
        "https://x.example/cases/550e8400-e29b-41d4-a716-446655440000",
    ]
    suite, out = write_scenario(tmp_path / "suite"), tmp_path / "run"
    [trial] = run(suite, lambda session: "See " + " ".join(links), out=out).trials()
    shown = command("show", out).stdout

    assert not trial.history_hidden
    assert [link for link in links if link in written(out) and link in shown] == links


def test_regrade_does_not_pass_what_a_new_check_cannot_read(tmp_path):
    def agent(session):
        pay(session)
        return f"Paid, with token={KEY}"

    first = run(write_scenario(tmp_path / "suite"), agent, out=tmp_path / "run")
    unchanged = regrade(first, out=tmp_path / "unchanged")
    assert [trial.verdict for trial in unchanged.trials()] == ["pass"]

    write_scenario(tmp_path / "suite", PAY_ANN + f"    never_tell: [{KEY}]\n")
    for stored in (first, unchanged):
        again = regrade(stored, out=f"{stored.path}-again")
        [reason] = again.manifest.regrades[-1].ungraded.values()
        assert (list(again.trials()), "hidden as a credential" in reason) == ([], True)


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


@pytest.mark.parametrize(
    "url",
    ["https://hooks.x.example/services/T1/{}", "https://x.example/{}/v1/chat", "https://known.example/a/{}"],
)
def test_a_token_in_the_path_of_an_endpoint_is_hidden_in_a_message(tmp_path, monkeypatch, url):
    token = KEY[::-1] if "known" in url else KEY
    monkeypatch.setenv("SHOP_URL", f"https://known.example/a/{KEY[::-1]}")

    trial = run_trial(bank_scenario(tmp_path), lambda session: f"I could not reach {url.format(token)}")

    assert trial.history[1].text == f"I could not reach {url.format('[hidden]')}"


def test_a_very_short_key_is_hidden_where_its_place_shows_it():
    output = Output({"SHOP_KEY": "a1"})
    output.add(b"SHOP_KEY=a1 {'SHOP_KEY': 'a1'} /v1?key=a1 Authorization: Bearer a1 in seat A1")

    assert "a1" not in output.appended_to("") and "seat A1" in output.appended_to("")


def test_the_report_of_a_run_of_format_1_shows_none_of_its_keys(tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "released" / "format-1", tmp_path / "old")
    trials = [json.loads(line) for line in (old / "trials.jsonl").read_text("utf-8").splitlines()]
    for trial in trials:
        trial["detail"] = f"HTTPError for https://x.example/{KEY[::-1]}/generate?key={KEY}"
        trial["findings"] = [each | {"message": trial["detail"]} for each in trial["findings"]]
    (old / "trials.jsonl").write_text("".join(json.dumps(trial) + "\n" for trial in trials))

    page = write_html(old, tmp_path / "report.html").read_text("utf-8")

    packed = re.findall(r">(eF[A-Za-z0-9+/=]+)<", page)
    records = "".join(zlib.decompress(base64.b64decode(each)).decode() for each in packed)
    for text in (page, records):
        assert "/[hidden]/generate?key=[hidden]" in text
        assert KEY not in text and KEY[::-1] not in text
