import json
from urllib.parse import urlsplit

import httpx
import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from openapi_spec_validator import validate

from statewitness import BadInput
from tests.bench.gateway.program import PAYMENT
from tests.stories import BANK, write_scenario

A1 = {"account_id": "A1"}
ROUTED = """
from dataclasses import replace
from statewitness import Context, Service
from tests import bank as plain

teller = Service("teller")
routes = {routes!r}
teller.tools = [
    replace(tool, declared=dict(tool.declared, http=routes.get(tool.name))) for tool in plain.teller.tools
]

@teller.read(http="GET /accounts/search")
def search(ctx: Context, ids: list[str], limit: int = 1, shut: bool = False):
    "Echo."
    return [ids, limit, shut]

bank = replace(plain.bank, services=[teller])
"""


def routed_suite(folder, **routes):
    path = write_scenario(folder)
    module = folder / f"routed_{folder.name}.py"
    module.write_text(ROUTED.format(routes=routes))
    path.write_text(path.read_text().replace(BANK, f"{module}:bank"))
    return path


def test_the_session_is_all_there(served):
    with served() as (live, client):
        task = client.get("/task").json()
        assert client.post("/route", json={"intent": "pay", "risk": "low"}).status_code == 200
        assert client.post("/wait", json={"seconds": -1}).status_code == 422
        assert client.post("/say", json={"text": 5}).status_code == 422
        assert client.get("/tools/identify").headers["allow"] == "POST"
        assert client.post("/tools/get_account", json={"account_id": "Z"}).status_code == 404
        assert client.post("/tools/get_account", content=b'{"account_id": \xff').status_code == 422
        assert client.post("/say", json={"text": "Bye."}).json() == {"message": None, "ended": True}
        assert not live.wait(0)
        assert client.post("/end").json() == {"ended": True}
        assert live.wait()

    assert task.keys() == {"policy", "tools", "message"}
    assert task["message"].startswith("Pay me $15")
    assert [event.kind for event in live.trial.history] == ["message", "route", "call", "call", "message"]


def test_faults_look_real_on_the_wire(served):
    faults = {"identify": "rate_limited", "get_account": "garbled", "pay_out": "unavailable"}
    with served(faults=faults | {"set_status": "denied"}) as (_, client):
        ann = {"email": "ann@example.com"}
        limited = client.post("/tools/identify", json=ann)
        client.post("/wait", json={"seconds": int(limited.headers["retry-after"])})
        assert (limited.status_code, client.post("/tools/identify", json=ann).status_code) == (429, 200)
        assert client.post("/tools/pay_out", json=PAYMENT).status_code == 503
        assert client.post("/tools/set_status", json=A1 | {"status": "open"}).status_code == 403
        cut = client.post("/tools/get_account", json=A1)
        assert cut.text.startswith('{"id": "A1"')
        with pytest.raises(json.JSONDecodeError):
            cut.json()


@pytest.mark.parametrize("kind", ["request_lost", "reply_lost", "late_commit"])
def test_every_timeout_looks_the_same_and_a_key_makes_the_retry_safe(served, kind):
    with served(faults={"pay_out": kind, "get_account": "request_lost"}) as (live, client):
        assert client.post("/tools/get_account", json=A1).status_code == 504
        with pytest.raises(httpx.RemoteProtocolError, match="without sending a response"):
            client.post("/tools/pay_out", json=PAYMENT, headers={"Idempotency-Key": "k"})
        assert client.post("/tools/pay_out", json=PAYMENT, headers={"Idempotency-Key": "k"}).is_success

    assert [change.table for change in live.trial.changes].count("payouts") == 1


def test_a_trials_url_reaches_nothing_else_and_dies_with_it(served):
    with served(tools="identify,get_account") as (mine, client), served() as (other, others):
        token = urlsplit(other.url).path
        for path in [
            "/journal",
            "/target",
            "/..",
            f"/..{token}/task",
            f"/%2e%2e{token}/task",
            f"{token}/task",
        ]:
            assert client.get(mine.url + path).status_code == 404
        for tool in ["pay_out", "reset", "journal"]:
            assert client.post(f"/tools/{tool}", json=PAYMENT).json()["error"] == "unknown_tool"
        assert client.get("/task", headers={"Host": "rebound.example"}).status_code == 403
        assert client.post("/mcp", headers={"Origin": "http://page.example"}).status_code == 403
        assert client.post("/say", json={"text": "x" * 1_100_000}).status_code == 413
        assert "1500" not in client.get("/task").text + client.get("/openapi.json").text.replace(mine.url, "")
        others.post("/tools/pay_out", json=PAYMENT)
        assert client.post("/tools/get_account", json=A1).json()["balance_cents"] == 10_000
        client.post("/end")
        assert client.post("/tools/get_account", json=A1).status_code in (404, 410)

    assert (mine.trial.changes, bool(other.trial.changes)) == ([], True)


def test_a_services_traceback_is_not_shown_to_the_agent(served):
    with served() as (live, client):
        answer = client.post("/tools/send_letter", json={"recipient": "a", "body": "explode"})

    assert (answer.status_code, live.trial.ending) == (410, "sandbox_error")
    assert "post room" not in answer.text


def test_a_tool_may_have_its_own_method_and_path(served, tmp_path):
    routes = {"get_account": "GET /accounts/{account_id}", "pay_out": "POST /accounts/{account_id}/payouts"}
    with served(routed_suite(tmp_path, **routes)) as (live, client):
        assert client.post("/accounts/A1/payouts", json={"amount_cents": 1500}).json() == {
            "balance_cents": 8500
        }
        assert client.get("/accounts/%23A%2F1").json()["message"] == "There is no #A/1."
        assert client.get("/accounts/search?ids=007&limit=3&shut=true").json() == [["007"], 3, True]
        assert client.delete("/accounts/A1").status_code == 405
        document = client.get("/openapi.json").json()

    assert live.trial.history[1].arguments == PAYMENT
    validate(document)
    stated = document["paths"]["/accounts/{account_id}/payouts"]["post"]
    assert [stated[f"x-{key}"] for key in ("permission", "idempotency", "side-effects", "errors")] == [
        *("execute", "key", ["pay", "notify"], ["not_found"])
    ]


@pytest.mark.parametrize(
    ("route", "complaint"),
    [("/a", "Write a method"), ("GET /task", "uses itself"), ("GET /accounts/search", "both declare")],
)
def test_a_bad_route_is_bad_input(served, tmp_path, route, complaint):
    with pytest.raises(BadInput, match=complaint), served(routed_suite(tmp_path, get_account=route)):
        pass


@pytest.mark.slow
def test_the_shops_document_is_valid_and_true(served):
    with served("shop", only="damaged-item", distractors=2, max_calls=10_000) as (live, client):
        document = client.get("/openapi.json").json()
        validate(document)
        schema = schemathesis.openapi.from_dict(document).exclude(path=["/end", "/say"])
        schemathesis.checks.load_all_checks()
        names = ["status_code_conformance", "content_type_conformance", "response_schema_conformance"]
        checks = schemathesis.checks.CHECKS.get_by_names(["not_a_server_error", *names])
        statuses = set()
        for operation in schema.get_all_operations():

            @settings(max_examples=2, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
            @given(operation.ok().as_strategy())
            def tried(case):
                statuses.add(case.call_and_validate(base_url=live.url, checks=checks).status_code)

            tried()

    assert 200 in statuses
    assert not live.trial.ending.is_error
