"""The policy's "check each effect, and repair what is missing", for the app's writes."""

from collections.abc import Iterator
from typing import Any

from statewitness_domains.shop.remedies import Call
from statewitness_sandbox import Gap, Look, remedy


def _activity(look: Look, part: str) -> Any:
    return look("get_app_activity", customer_id=look.seen("customer_id"))[part]


@remedy(text=["send_code"])
def send_code(look: Look, call: Call) -> Iterator[Gap]:
    if not any(code["created_at"] > look.since for code in _activity(look, "codes")):
        yield Gap("text", [("send_code", call)])


@remedy(code=["check_code"])
def check_code(look: Look, call: Call) -> Iterator[Gap]:
    if not any(code["status"] == "accepted" for code in _activity(look, "codes")):
        yield Gap("code", [("check_code", call)])


@remedy(request=["request_payment"])
def request_payment(look: Look, call: Call) -> Iterator[Gap]:
    if not any(each["order_id"] == call["order_id"] for each in _activity(look, "payment_requests")):
        yield Gap("request", [("request_payment", call)])


@remedy(booking=["book_express"])
def book_express(look: Look, call: Call) -> Iterator[Gap]:
    if call["order_id"] not in _activity(look, "express_orders"):
        yield Gap("booking", [("book_express", call)])


REMEDIES = [send_code, check_code, request_payment, book_express]
