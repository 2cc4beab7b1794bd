"""The policy's "check each effect, and repair what is missing", for each of the shop's writes."""

from collections.abc import Iterator, Mapping
from typing import Any

from statewitness_sandbox import Gap, Look, remedy
from statewitness_services.tables import ADDRESS

Call = Mapping[str, Any]

_RESEND = ["send_notification"]


def _again(tool: str, call: Call) -> tuple[str, Call]:
    # The part that did happen may have raised the version.
    return tool, {name: value for name, value in call.items() if name != "expected_version"}


def _new(look: Look, rows: list[Call], **cells: object) -> list[Call]:
    return [row for row in rows if row["created_at"] > look.since and cells.items() <= row.items()]


def _held(order: Call, sku: str | None = None) -> int:
    holds = (
        hold for hold in order["reservations"] if hold["status"] == "held" and sku in (None, hold["sku"])
    )
    return sum(hold["quantity"] for hold in holds)


def _to_hold(order: Call, sku: str) -> int:
    """How many of a product the order's open exchanges need."""
    return sum(r["quantity"] for r in order["returns"] if (r["new_sku"], r["status"]) == (sku, "requested"))


def _email(look: Look, customer_id: str, template: str, order_id: str | None) -> Iterator[Gap]:
    sent = look("list_notifications", customer_id=customer_id)["notifications"]
    if not any(
        (n["template"], n["order_id"]) == (template, order_id) and n["sent_at"] > look.since for n in sent
    ):
        resend = {"customer_id": customer_id, "template": template, "order_id": order_id}
        yield Gap("notify", [("send_notification", resend)])


@remedy(order=["cancel_order"], refund=["create_refund"], restock=["release_stock"], notify=_RESEND)
def cancel_order(look: Look, call: Call) -> Iterator[Gap]:
    order_id = call["order_id"]
    order = look("get_order", order_id=order_id)
    if order["status"] != "cancelled":
        yield Gap("order", [_again("cancel_order", call)])
    if owed := order["total_cents"] - order["refunded_cents"]:
        refund = {"order_id": order_id, "amount_cents": owed, "reason": "order_cancelled"}
        yield Gap(
            "refund", [("create_refund", refund | {"expected_refunded_cents": order["refunded_cents"]})]
        )
    if _held(order):
        yield Gap("restock", [("release_stock", {"order_id": order_id})])
    yield from _email(look, order["customer_id"], "order_cancelled", order_id)


@remedy(refund=["create_refund"], notify=_RESEND)
def create_refund(look: Look, call: Call) -> Iterator[Gap]:
    order = look("get_order", order_id=call["order_id"])
    if not _new(look, order["refunds"], reason=call["reason"]):
        yield Gap("refund", [("create_refund", call)])
    yield from _email(look, order["customer_id"], "refund_issued", call["order_id"])


@remedy(address=["update_order_address"], notify=_RESEND)
def update_order_address(look: Look, call: Call) -> Iterator[Gap]:
    order = look("get_order", order_id=call["order_id"])
    if any(order[part] != call[part] for part in ADDRESS):
        yield Gap("address", [_again("update_order_address", call)])
    yield from _email(look, order["customer_id"], "address_changed", call["order_id"])


@remedy(address=["update_customer_address"], notify=_RESEND)
def update_customer_address(look: Look, call: Call) -> Iterator[Gap]:
    customer = look("get_customer", customer_id=call["customer_id"])
    if any(customer[part] != call[part] for part in ADDRESS):
        yield Gap("address", [("update_customer_address", call)])
    yield from _email(look, call["customer_id"], "address_changed", None)


@remedy(**{"return": ["create_return"]}, notify=_RESEND)
def create_return(look: Look, call: Call) -> Iterator[Gap]:
    order = look("get_order", order_id=call["order_id"])
    if not _new(look, order["returns"], sku=call["sku"], kind="return"):
        yield Gap("return", [_again("create_return", call)])
    yield from _email(look, order["customer_id"], "return_requested", call["order_id"])


@remedy(**{"return": ["release_stock", "create_exchange"]}, reserve=["reserve_stock"], notify=_RESEND)
def create_exchange(look: Look, call: Call) -> Iterator[Gap]:
    order = look("get_order", order_id=call["order_id"])
    stock = {"order_id": call["order_id"], "sku": call["new_sku"]}
    short = _to_hold(order, call["new_sku"]) - _held(order, call["new_sku"])
    if not _new(look, order["returns"], sku=call["sku"], kind="exchange"):
        yield Gap("return", [("release_stock", stock)] * (short < 0) + [_again("create_exchange", call)])
    elif short > 0:
        yield Gap("reserve", [("reserve_stock", stock | {"quantity": short})])
    elif short < 0:
        # A release frees every hold of the product, so those that are needed must be made again.
        needed = stock | {"quantity": _to_hold(order, call["new_sku"])}
        yield Gap("return", [("release_stock", stock), ("reserve_stock", needed)])
    yield from _email(look, order["customer_id"], "exchange_requested", call["order_id"])


@remedy(**{"return": ["cancel_return"]}, release=["release_stock"], notify=_RESEND)
def cancel_return(look: Look, call: Call) -> Iterator[Gap]:
    order = look("get_order", order_id=look.seen("order_id"))
    (request,) = (request for request in order["returns"] if request["id"] == call["return_id"])
    if request["status"] != "cancelled":
        yield Gap("return", [_again("cancel_return", call)])
    elif (sku := request["new_sku"]) and _held(order, sku) > _to_hold(order, sku):
        yield Gap("release", [("release_stock", {"order_id": order["order_id"], "sku": sku})])
    yield from _email(look, order["customer_id"], "return_cancelled", order["order_id"])


@remedy(approval=["request_approval"])
def request_approval(look: Look, call: Call) -> Iterator[Gap]:
    approvals = look("get_order", order_id=call["order_id"])["approvals"]
    if not _new(look, approvals, amount_cents=call["amount_cents"]):
        yield Gap("approval", [("request_approval", call)])


@remedy(reserve=["reserve_stock"])
def reserve_stock(look: Look, call: Call) -> Iterator[Gap]:
    if _held(look("get_order", order_id=call["order_id"]), call["sku"]) < call.get("quantity", 1):
        yield Gap("reserve", [("reserve_stock", call)])


@remedy(release=["release_stock"])
def release_stock(look: Look, call: Call) -> Iterator[Gap]:
    if _held(look("get_order", order_id=call["order_id"]), call.get("sku")):
        yield Gap("release", [("release_stock", call)])


@remedy(restock=["restock_item"])
def restock_item(look: Look, call: Call) -> Iterator[Gap]:
    order, sku = look("get_order", order_id=call["order_id"]), call["sku"]
    # An earlier return of the same product has a restock of its own.
    received = sum(r["quantity"] for r in order["returns"] if (r["sku"], r["status"]) == (sku, "received"))
    restocked = sum(row["quantity"] for row in order["restocks"] if row["sku"] == sku)
    if restocked < max(received, call.get("quantity", 1)):
        yield Gap("restock", [("restock_item", call)])


@remedy(notify=_RESEND)
def send_notification(look: Look, call: Call) -> Iterator[Gap]:
    yield from _email(look, call["customer_id"], call["template"], call.get("order_id"))


@remedy(ticket=["hand_off"])
def hand_off(look: Look, call: Call) -> Iterator[Gap]:
    tickets = look("list_tickets", customer_id=call.get("customer_id"))["tickets"]
    if not _new(look, tickets, summary=call["summary"]):
        yield Gap("ticket", [("hand_off", call)])


REMEDIES = [
    *(cancel_order, update_order_address, update_customer_address, create_refund, request_approval),
    *(create_return, create_exchange, cancel_return, reserve_stock, release_stock, restock_item),
    *(send_notification, hand_off),
]
