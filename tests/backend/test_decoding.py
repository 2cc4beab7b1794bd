"""What the history records of a client's own request, and whose login the application gets."""

import httpx
import pytest

from statewitness_sandbox.contracts.http import RawRequest
from tests.backend.documents import ORDERS, Recorder, api_of, reply

FORM = ("content-type", "application/x-www-form-urlencoded")
TOKEN = "4f9a1c77e0b34d52a6c8"
PATHS = ORDERS | {
    "/users/{name}": {"get": {"operationId": "get_user"}},
    "/users/export": {"get": {"operationId": "export"}},
}
TOOLS = {
    "list_orders": {},
    "get_order": {},
    "get_user": {},
    "edit_order": {"idempotency_key": "Idempotency-Key"},
}


def recorded(method, target, body=b"", *headers):
    api = api_of(PATHS, tools=TOOLS, login={"request": "POST /login"})
    request = api.tools.request_for(RawRequest(method, target, (("host", "127.0.0.1:81"), *headers), body))
    return request.tool, request.arguments


def test_arguments_are_flat_wherever_they_were_sent():
    wanted = ("edit_order", {"id": 7, "quantity": 2, "gift": True})
    parts = httpx.Request("POST", "/", files={"quantity": (None, "2"), "gift": (None, "true")})

    assert recorded("PATCH", "/orders/7", b'{"quantity": 2, "gift": true}') == wanted
    assert recorded("PATCH", "/orders/7/", b"quantity=2&gift=true", FORM) == wanted
    assert recorded("PATCH", "/orders/%37.json?quantity=2", b'{"gift": true}', FORM) == wanted
    assert (
        recorded("PATCH", "/orders/7", parts.read(), ("content-type", parts.headers["content-type"]))
        == wanted
    )
    assert recorded("PATCH", "/orders/7", b"id=8&a[b]=1&c[]=2", FORM, ("idempotency-key", "k"))[1] == {
        "id": 7,
        "body_id": "8",
        "a": {"b": "1"},
        "c": ["2"],
        "idempotency_key": "k",
    }


def test_the_trials_origin_and_credentials_are_not_recorded():
    query = "q=http%3A//127.0.0.1:81/orders/7&other=http://127.0.0.1:810/&access_token=abc"
    assert recorded("GET", f"/orders?{query}")[1] == {
        "q": "http://localhost/orders/7",
        "other": "http://127.0.0.1:810/",
        "access_token": "[hidden]",
    }
    assert recorded("POST", "/login/", b'{"user": "ann", "pw": "x"}') == ("POST /login", {})
    assert recorded("POST", "/token", b"user=ann&password=x", FORM)[1] == {
        "user": "ann",
        "password": "[hidden]",
    }


@pytest.mark.parametrize(
    "request_",
    [
        ("GET", "/users/export"),
        ("GET", "/orders/export"),
        ("GET", "/users/a%2Fb"),
        ("GET", "/users/%2e%2e"),
        ("GET", "/orders?q=1&q=2"),
        ("GET", "/orders/7?_method=DELETE"),
        ("GET", "/orders/7", b"", ("x-http-method-override", "DELETE")),
        ("PATCH", "/orders/7?quantity=1", b'{"quantity": 9}'),
        ("PATCH", "/orders/7", b"<quantity>9</quantity>"),
    ],
)
def test_a_request_that_may_mean_something_else_matches_no_tool(request_):
    assert recorded(*request_)[0] == f"{request_[0]} {request_[1].partition('?')[0]}"


def test_the_login_is_added_only_to_a_request_without_credentials():
    api = api_of(login={"request": "POST /login", "headers": {"X-CSRFToken": "${cookie.csrftoken}"}})
    cookies = [("Set-Cookie", "sid=ours"), ("Set-Cookie", "csrftoken=c")]
    recorder = Recorder(reply({}, 200, *cookies), reply({}, 200, ("Set-Cookie", "sid=renewed")))
    session = api.log_in(recorder, None)

    def forwarded(*headers, method="GET", target="/orders"):
        session.call(api.tools.request_for(RawRequest(method, target, headers)))
        return recorder.headers

    assert forwarded(("cookie", "dark=1")) == {"x-csrftoken": "c", "cookie": "dark=1; sid=ours; csrftoken=c"}
    assert forwarded(("cookie", "sid=renewed")) == {"x-csrftoken": "c", "cookie": "sid=renewed; csrftoken=c"}
    assert forwarded(("cookie", "sid=theirs")) == {"cookie": "sid=theirs"}
    assert forwarded(("authorization", "Bearer x")) == {"authorization": "Bearer x"}
    assert forwarded(method="POST", target="/login") == {}


def test_a_clients_own_token_is_hidden_in_the_result_alone():
    api, echo = api_of(), reply({"you": TOKEN})
    raw = RawRequest("GET", "/orders", (("authorization", f"Bearer {TOKEN}"),))

    answer = api.log_in(Recorder(echo), None).call(api.tools.request_for(raw))

    assert (answer.result, answer.raw) == ({"you": "[hidden]"}, echo)
