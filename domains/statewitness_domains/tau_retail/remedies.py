"""The reads that show each effect of a write. One of a single effect is repeated; others are handed off."""

from collections.abc import Iterator, Mapping
from typing import Any

from statewitness_domains.tau.columns import ADDRESS
from statewitness_sandbox import Gap, Look, remedy

Call = Mapping[str, Any]


def _order(look: Look, call: Call) -> Any:
    return look("get_order_details", order_id=call["order_id"])


def _held(order: Call, method: str | None = None) -> float:
    entries = (entry for entry in order["payment_history"] if method in (None, entry["payment_method_id"]))
    return float(
        round(sum(e["amount"] * (1 if e["transaction_type"] == "payment" else -1) for e in entries), 2)
    )


def _total(order: Call) -> float:
    return float(round(sum(item["price"] for item in order["items"]), 2))


@remedy()
def cancel_pending_order(look: Look, call: Call) -> Iterator[Gap]:
    order = _order(look, call)
    if order["status"] != "cancelled":
        yield Gap("order")
    if _held(order):
        yield Gap("refund")


@remedy()
def modify_pending_order_items(look: Look, call: Call) -> Iterator[Gap]:
    order = _order(look, call)
    if order["status"] != "pending (item modified)":
        yield Gap("order")
    if _held(order) != _total(order) or len(order["payment_history"]) < 2:
        yield Gap("payment")


@remedy()
def modify_pending_order_payment(look: Look, call: Call) -> Iterator[Gap]:
    order = _order(look, call)
    if _held(order, call["payment_method_id"]) != _total(order):
        yield Gap("charge")
    if _held(order) != _total(order):
        yield Gap("refund")


@remedy(order=["modify_pending_order_address"])
def modify_pending_order_address(look: Look, call: Call) -> Iterator[Gap]:
    if _order(look, call)["address"] != {part: call[part] for part in ADDRESS}:
        yield Gap("order", [("modify_pending_order_address", call)])


@remedy(user=["modify_user_address"])
def modify_user_address(look: Look, call: Call) -> Iterator[Gap]:
    if look("get_user_details", user_id=call["user_id"])["address"] != {part: call[part] for part in ADDRESS}:
        yield Gap("user", [("modify_user_address", call)])


@remedy(order=["return_delivered_order_items"])
def return_delivered_order_items(look: Look, call: Call) -> Iterator[Gap]:
    if _order(look, call)["status"] != "return requested":
        yield Gap("order", [("return_delivered_order_items", call)])


@remedy(order=["exchange_delivered_order_items"])
def exchange_delivered_order_items(look: Look, call: Call) -> Iterator[Gap]:
    if _order(look, call)["status"] != "exchange requested":
        yield Gap("order", [("exchange_delivered_order_items", call)])


REMEDIES = [
    *(cancel_pending_order, modify_pending_order_items, modify_pending_order_payment),
    *(modify_pending_order_address, modify_user_address),
    *(return_delivered_order_items, exchange_delivered_order_items),
]
