"""Any one effect of any write can be lost. The reply hides it, a read shows it, and a write repairs it."""

import functools
from contextlib import closing

import pytest

from statewitness_domains.shop import shop as domain
from statewitness_sandbox import Context
from tests.domains.shop.counter import Given, counter_for, empty

ADDRESS = {"street": "9 Elm St", "city": "Salem", "state": "OR", "postcode": "97301"}
WRITES = {
    "update_customer_address": {"customer_id": "me", **ADDRESS},
    "update_order_address": {"order_id": "paid", **ADDRESS},
    "cancel_order": {"order_id": "paid"},
    "create_refund": {"order_id": "delivered", "amount_cents": 1500, "reason": "damaged"},
    "request_approval": {"order_id": "paid", "amount_cents": 100, "reason": "why not"},
    "create_return": {"order_id": "delivered", "sku": "red"},
    "create_exchange": {"order_id": "delivered", "sku": "red", "new_sku": "blue"},
    "cancel_return": {"return_id": "swap"},
    "reserve_stock": {"order_id": "paid", "sku": "blue"},
    "release_stock": {"order_id": "paid"},
    "restock_item": {"order_id": "delivered", "sku": "red"},
    "send_notification": {"customer_id": "me", "template": "refund_issued", "order_id": "delivered"},
    "hand_off": {"customer_id": "me", "summary": "Wants a person."},
}


def resend(template, order_id):
    return [("send_notification", {"customer_id": "me", "template": template, "order_id": order_id})]


# What is not listed here is repaired by repeating the call.
REPAIRS = {
    ("update_customer_address", "notify"): resend("address_changed", None),
    ("update_order_address", "notify"): resend("address_changed", "paid"),
    ("cancel_order", "refund"): [
        ("create_refund", {"order_id": "paid", "amount_cents": 2000, "reason": "order_cancelled"})
    ],
    ("cancel_order", "restock"): [("release_stock", {"order_id": "paid"})],
    ("cancel_order", "notify"): resend("order_cancelled", "paid"),
    ("create_refund", "notify"): resend("refund_issued", "delivered"),
    ("create_return", "notify"): resend("return_requested", "delivered"),
    ("create_exchange", "return"): [
        ("release_stock", {"order_id": "delivered", "sku": "blue"}),
        ("create_exchange", WRITES["create_exchange"]),
    ],
    ("create_exchange", "reserve"): [("reserve_stock", {"order_id": "delivered", "sku": "blue"})],
    ("create_exchange", "notify"): resend("exchange_requested", "delivered"),
    ("cancel_return", "release"): [("release_stock", {"order_id": "delivered", "sku": "green"})],
    ("cancel_return", "notify"): resend("return_cancelled", "delivered"),
}


@functools.cache
def initial_state():
    with closing(Given(empty())) as given:
        given.customer(id="me")
        for colour in ("red", "blue", "green"):
            given.product(sku=colour, name="Scarf", variant=colour, price_cents=2000)
        given.order(id="paid", customer="me", items=["red"], split_cents=500)
        given.order(id="delivered", customer="me", status="delivered", items=["red", "red"], split_cents=3000)
        given.refund(order="delivered", amount_cents=100)
        given.return_request(id="swap", order="delivered", new_sku="green")
        return given.initial_state()


def without_incidentals(value):
    if isinstance(value, list):
        return sorted(map(without_incidentals, value), key=repr)
    if not isinstance(value, dict):
        return value
    return {
        name: without_incidentals(part)
        for name, part in value.items()
        if name not in ("id", "version", "as_of") and not name.endswith("_at")
    }


def visible(shop):
    """The state as an agent can read it, and apart from that the e-mails."""
    orders = [shop.do("get_order", order_id=order) for order in ("paid", "delivered")]
    for order in orders:
        order["reservations"] = [hold for hold in order["reservations"] if hold["status"] != "released"]
    rest = [shop.do(tool, customer_id="me") for tool in ("get_customer", "list_tickets")]
    mail = shop.do("list_notifications", customer_id="me")["notifications"]
    return without_incidentals([*orders, *rest]), without_incidentals(mail)


@pytest.mark.parametrize(
    ("tool", "lost"), [(tool.name, effect) for tool in domain.tools.values() for effect in tool.effects]
)
def test_a_lost_effect_can_be_seen_and_repaired(tool, lost, monkeypatch):
    with counter_for(initial_state()) as shop:
        reply = shop.do(tool, **WRITES[tool])
        state, mail = visible(shop)

    with counter_for(initial_state()) as shop:
        effect = Context.effect
        with monkeypatch.context() as fault:
            fault.setattr(
                Context, "effect", lambda ctx, name, *rest: name == lost or effect(ctx, name, *rest)
            )
            served = shop.call(tool, **WRITES[tool])
        assert served.result == reply
        assert {change.effect for change in served.changes} == set(domain.tools[tool].effects) - {lost}
        assert visible(shop) != (state, mail)

        for repair, arguments in REPAIRS.get((tool, lost), [(tool, WRITES[tool])]):
            shop.do(repair, **arguments)

        repaired_state, repaired_mail = visible(shop)
        assert repaired_state == state
        assert all(message in repaired_mail for message in mail)
        assert lost != "notify" or repaired_mail == mail
        assert shop.broken() == []
