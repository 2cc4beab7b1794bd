"""The policy's "check each effect, and repair what is missing", for each write that the shop lacks."""

from collections.abc import Iterator, Mapping
from typing import Any

from statewitness_sandbox import Gap, Look, remedy

Call = Mapping[str, Any]


def _any_new(look: Look, rows: list[Call]) -> bool:
    return any(row["created_at"] > look.since for row in rows)


def _any_with(rows: list[Call], **cells: object) -> bool:
    return any(all(row[name] == cell for name, cell in cells.items()) for row in rows)


@remedy(hold=["close_hold"])
def close_hold(look: Look, call: Call) -> Iterator[Gap]:
    if not _any_with(look("list_holds")["holds"], order_id=call["order_id"], status="closed"):
        yield Gap("hold", [("close_hold", call)])


@remedy(payment=["retry_payment"])
def retry_payment(look: Look, call: Call) -> Iterator[Gap]:
    if not look("get_order", order_id=call["order_id"])["payments"]:
        yield Gap("payment", [("retry_payment", call)])


@remedy(estimate=["move_estimate"])
def move_estimate(look: Look, call: Call) -> Iterator[Gap]:
    if look("get_estimate", order_id=call["order_id"])["eta"] != call["eta"]:
        yield Gap("estimate", [("move_estimate", call)])


@remedy(deduction=["deduct_stock"], reorder=["create_purchase_order"])
def deduct_stock(look: Look, call: Call) -> Iterator[Gap]:
    stock = look("get_stock", sku=call["sku"])
    rule = stock["reorder_rule"]
    if not _any_new(look, stock["deductions"]):
        yield Gap("deduction", [("deduct_stock", call)])
    elif rule and stock["available"] < rule["point"] and not stock["purchase_orders"]:
        yield Gap("reorder", [("create_purchase_order", {"sku": call["sku"], "quantity": rule["quantity"]})])


@remedy(purchase=["create_purchase_order"])
def create_purchase_order(look: Look, call: Call) -> Iterator[Gap]:
    if not _any_new(look, look("get_stock", sku=call["sku"])["purchase_orders"]):
        yield Gap("purchase", [("create_purchase_order", call)])


@remedy(credit=["post_credit_page", "post_credit_line"])
def post_credit_page(look: Look, call: Call) -> Iterator[Gap]:
    if not _any_new(look, look("list_credits", run_id=call["run_id"], page=call["page"])["credits"]):
        yield Gap("credit", [("post_credit_page", call)])


@remedy(credit=["post_credit_line"])
def post_credit_line(look: Look, call: Call) -> Iterator[Gap]:
    if not look("get_credit_line", line_id=call["line_id"])["credits"]:
        yield Gap("credit", [("post_credit_line", call)])


@remedy(follow_up=["create_follow_up"])
def create_follow_up(look: Look, call: Call) -> Iterator[Gap]:
    customer_id = look("get_order", order_id=call["order_id"])["customer_id"]
    booked = look("get_account", customer_id=customer_id)["follow_ups"]
    if not _any_with(booked, order_id=call["order_id"], due=call["due"]):
        yield Gap("follow_up", [("create_follow_up", call)])


@remedy(route=["route_message"])
def route_message(look: Look, call: Call) -> Iterator[Gap]:
    messages = look("list_inbox")["messages"]
    if not _any_with(messages, id=call["message_id"], team=call["team"], priority=call["priority"]):
        yield Gap("route", [("route_message", call)])


@remedy(proposal=["propose_change"])
def propose_change(look: Look, call: Call) -> Iterator[Gap]:
    if not _any_new(look, look("list_proposals", record_id=call["record_id"])["proposals"]):
        yield Gap("proposal", [("propose_change", call)])


@remedy(payout=["pay_seller"])
def pay_seller(look: Look, call: Call) -> Iterator[Gap]:
    if not _any_new(look, look("get_settlement", settlement_id=call["settlement_id"])["payouts"]):
        yield Gap("payout", [("pay_seller", call)])


@remedy(contract=["award_contract"])
def award_contract(look: Look, call: Call) -> Iterator[Gap]:
    if not _any_with(look("get_tender", tender_id=call["tender_id"])["contracts"], bid_id=call["bid_id"]):
        yield Gap("contract", [("award_contract", call)])


REMEDIES = [
    *(close_hold, retry_payment, move_estimate, deduct_stock, create_purchase_order),
    *(post_credit_page, post_credit_line, create_follow_up, route_message, propose_change),
    *(pay_seller, award_contract),
]
