import gzip
import json

import pytest

from statewitness.core.history import OUTAGES, Call
from statewitness_sandbox import BadInput
from statewitness_sandbox.contracts.http import RawResponse
from statewitness_sandbox.errors import SandboxError
from tests.backend.documents import Recorder, api_of, call, reply, sent

TOKEN = "4f9a1c77e0b34d52a6c8"
ANN = {"id": 3, "email": "ann.lee@example.com"}


def answer(*responses, tool="get_order"):
    recorder = Recorder(*responses)
    return call(api_of().log_in(recorder, None), tool, id=1), recorder


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        *(("get_order", {"id": text}) for text in ("..", ".", "1/cancel", "1\\2", "", None)),
        ("get_order", {}),
        ("get_order", {"id": 1, "admin": True}),
        ("edit_order", {"id": 1, "X-Reason": "a\r\nX-Admin: 1"}),
        ("edit_order", {"id": 1, "_method": "DELETE"}),
    ],
)
def test_what_cannot_be_sent_is_refused(tool, arguments):
    recorder = Recorder()
    refusal = call(api_of().log_in(recorder, None), tool, **arguments)
    assert (refusal.result["error"], recorder.requests) == ("invalid_arguments", [])


def test_text_stays_text_and_the_application_validates():
    api = api_of()
    assert sent(api, "get_order", id="1?a=b#%2F").target == "/orders/1%3Fa%3Db%23%252F"
    assert sent(api, "list_orders", q="a&admin=1").target == "/orders?q=a%26admin%3D1"
    assert json.loads(sent(api, "edit_order", id=1, quantity="x", more=None).body) == {
        "quantity": "x",
        "more": None,
    }


def test_a_success_keeps_its_body():
    packed = RawResponse(201, (("Content-Encoding", "gzip"),), gzip.compress(b'[{"n": 1.5}]'))
    assert answer(packed)[0].result == [{"n": 1.5}]
    assert answer(RawResponse(200, (), b"NaN"))[0].result == "NaN"
    done = answer(RawResponse(204), tool="edit_order")[0]
    assert Call(tool="edit_order", arguments={}, ok=done.ok, result=done.result).status == "success"


@pytest.mark.parametrize("status", [400, 403, 404, 429, 500, 503, 504])
def test_a_refusal_keeps_its_status_and_excuses_nothing(status):
    refusal = answer(reply(["no"], status))[0]
    assert (refusal.ok, refusal.result["status"], refusal.result["body"]) == (False, status, ["no"])
    assert refusal.result["error"] == ("not_found" if status == 404 else f"http_{status}")
    assert refusal.result["error"] not in OUTAGES


def test_redirects_are_followed_only_on_the_application():
    def moved(status, to):
        return RawResponse(status, (("Location", to),))

    _, recorder = answer(moved(307, "http://localhost/orders/1/"), tool="edit_order")
    assert [(each.method, each.target) for each in recorder.requests][1] == ("PATCH", "/orders/1/")
    for away, tool in ((moved(302, "//other.example/x"), "get_order"), (moved(303, "/x"), "edit_order")):
        shown, recorder = answer(away, tool=tool)
        assert (shown.ok, shown.result["location"], len(recorder.requests)) == (True, away.headers[0][1], 1)


def test_a_token_by_request_is_sent_and_never_shown():
    login = {
        "request": "POST /login",
        "with": {"user": "${customer.id}", "password": "opensesame"},
        "headers": {"Authorization": "Bearer ${answer.data.t}", "X-Auth-User": "${customer.email}"},
    }
    echo = {"seen": f"Bearer {TOKEN}", "password": "opensesame", "email": ANN["email"]}
    recorder = Recorder(reply({"data": {"t": TOKEN}}), reply(echo))

    shown = call(api_of(login=login).log_in(recorder, ANN), "list_orders").result

    assert json.loads(recorder.requests[0].body) == {"user": 3, "password": "opensesame"}
    assert recorder.headers["authorization"] == f"Bearer {TOKEN}"
    assert shown == {"seen": "Bearer [hidden]", "password": "[hidden]", "email": ANN["email"]}


def test_a_cookie_login_with_a_csrf_token():
    login = {
        "before": "GET /login",
        "request": "POST /login",
        "form": True,
        "with": {"csrf": "${cookie.csrftoken}"},
        "headers": {"X-CSRFToken": "${cookie.csrftoken}"},
    }
    recorder = Recorder(
        reply("", 200, ("Set-Cookie", "csrftoken=one; Secure"), ("Set-Cookie", "old=1")),
        reply("", 302, *(("Set-Cookie", c) for c in ("csrftoken=two", f"sid={TOKEN}", "old=; Max-Age=0"))),
        reply({"cookie": TOKEN}),
    )
    shown = call(api_of(login=login).log_in(recorder, None), "list_orders").result

    assert recorder.requests[1].body == b"csrf=one"
    assert (recorder.headers["x-csrftoken"], recorder.headers["cookie"]) == (
        "two",
        f"csrftoken=two; sid={TOKEN}",
    )
    assert shown == {"cookie": "[hidden]"}


@pytest.mark.parametrize(
    ("response", "customer", "message"),
    [
        (reply({"password": "hunter2-x9"}, 401), ANN, r"was refused.*401.*\[hidden\]"),
        (reply({"token": "t"}), ANN, "Did you mean 'token'"),
        (reply({}), None, "needs a customer"),
    ],
)
def test_a_login_that_fails_says_why(response, customer, message):
    login = {
        "request": "POST /login",
        "with": {"user": "${customer.email}", "password": "hunter2-x9"},
        "headers": {"Authorization": "${answer.tokn}"},
    }
    with pytest.raises(SandboxError, match=message):
        api_of(login=login).log_in(Recorder(response), customer)


def test_a_mistyped_reference_is_found_on_loading():
    with pytest.raises(BadInput, match="Did you mean 'customer'"):
        api_of(login={"basic": "${custmer.email}:pw"})
