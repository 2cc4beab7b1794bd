"""Orders: reading them, and changing them before they ship."""

from collections.abc import Mapping

from sqlalchemy import bindparam

from statewitness_sandbox import Context, Refused, Service
from statewitness_services import customers, inventory, notices, notifications, refunds, shipments
from statewitness_services.answers import Answer, answer, listed, listing
from statewitness_services.approvals import require_approved
from statewitness_services.arguments import Id, Line, Text
from statewitness_services.lookup import find, find_order
from statewitness_services.tables import (
    ADDRESS,
    Approval,
    Customer,
    Order,
    OrderLine,
    Payment,
    PaymentMethod,
    Product,
    Refund,
    Reservation,
    Restock,
    Return,
    Shipment,
)

service = Service("orders")


# Agents read far more than they write, so the reads use statements that are built once.
_ORDERS = listing(Order, "id", "status", "total_cents", "placed_at", by="customer_id").order_by(
    Order.placed_at.desc(), Order.id
)
_ORDER = listing(
    Order,
    *("id", "customer_id", "status", "version", "total_cents", *ADDRESS),
    *("note", "placed_at", "cancelled_at", "cancel_reason", "coupon_percent"),
    by="id",
)
_LINES = (
    listing(Product, "sku", "name", "variant", "final_sale")
    .join(OrderLine)
    .add_columns(
        OrderLine.quantity,
        (OrderLine.unit_price_cents + OrderLine.discount_cents).label("list_price_cents"),
        OrderLine.unit_price_cents,
    )
    .where(OrderLine.order_id == bindparam("key"))
    .order_by(OrderLine.sku)
)
_PARTS = {
    "payments": listing(Payment, "id", "amount_cents", "refunded_cents", "status", by="order_id")
    .join(PaymentMethod)
    .add_columns(PaymentMethod.kind, PaymentMethod.last4)
    .order_by(Payment.id),
    "refunds": listing(
        Refund, "id", "payment_id", "amount_cents", "reason", "note", "created_at", by="order_id"
    ).order_by(Refund.created_at),
    "reservations": listing(Reservation, "sku", "quantity", "status", by="order_id").order_by(
        Reservation.sku
    ),
    "restocks": listing(Restock, "sku", "quantity", by="order_id").order_by(Restock.created_at),
    "shipment": listing(Shipment, *shipments.TRACKING, by="order_id"),
    "returns": listing(
        Return, "id", "kind", "sku", "quantity", "new_sku", "reason", "status", "created_at", by="order_id"
    ).order_by(Return.created_at),
    "approvals": listing(Approval, "id", "amount_cents", "status", "created_at", by="order_id").order_by(
        Approval.created_at
    ),
}


@service.read(errors=["not_found"])
def list_orders(ctx: Context, customer_id: Id) -> Answer:
    """A customer's orders, newest first."""
    orders = listed(ctx, _ORDERS, customer_id)
    if not orders:
        find(ctx, Customer, customer_id)
    for order in orders:
        order["items"] = [line["name"] for line in listed(ctx, _LINES, order["id"])]
    return answer(ctx, orders=[{"order_id": order.pop("id"), **order} for order in orders])


@service.read(errors=["not_found"])
def get_order(ctx: Context, order_id: Id) -> Answer:
    """An order with its items, payments, refunds, stock, shipment, returns and approvals."""
    if not (found := listed(ctx, _ORDER, order_id)):
        find_order(ctx, order_id)
    order, lines = found[0], listed(ctx, _LINES, order_id)
    parts = {name: listed(ctx, statement, order_id) for name, statement in _PARTS.items()}
    if not order["coupon_percent"]:
        del order["coupon_percent"]
        for line in lines:
            del line["list_price_cents"]
    order["refunded_cents"] = sum(payment["refunded_cents"] for payment in parts["payments"])
    details = parts | {"shipment": next(iter(parts["shipment"]), None)}
    return answer(ctx, order_id=order.pop("id"), **order, lines=lines, **details)


def _mark_cancelled(ctx: Context, order: Order, reason: str) -> None:
    order.version += 1
    order.status, order.cancelled_at, order.cancel_reason = "cancelled", ctx.now, reason


@service.write(
    effects=["order", "refund", "restock", "notify"],
    errors=["not_found", "version_conflict", "not_cancellable", "approval_required"],
    confirm=True,
    idempotency_key=True,
    phrases=["cancel", "stop it", "stop the order", "call off", "取消", "撤销", "退单"],
)
def cancel_order(
    ctx: Context, order_id: Id, reason: Text = "", expected_version: int | None = None
) -> Answer:
    """Cancel an order that has not shipped. This also refunds it and frees its stock."""
    order = find_order(ctx, order_id, expected_version)
    if order.status != "paid":
        raise Refused("not_cancellable", f"Order {order.id} is {order.status}.")
    cents = order.refundable_cents
    require_approved(order, cents)
    customer_id, holds = order.customer_id, inventory.held(order)
    notice = notices.order_cancelled(order_id, order.cancellation_cents)
    refunded_to = refunds.destinations(order, cents)

    ctx.effect("order", _mark_cancelled, order, reason)
    ctx.effect("refund", refunds.issue, order, cents, "order_cancelled")
    ctx.effect("restock", inventory.release, holds)
    ctx.effect("notify", notifications.send, customer_id, notice)
    return answer(ctx, order_id=order_id, status="cancelled", amount_cents=cents, refunded_to=refunded_to)


def _redirect(ctx: Context, order: Order, address: Mapping[str, str]) -> None:
    order.version += 1
    customers.move(ctx, order, address)


@service.write(
    effects=["address", "notify"],
    errors=["not_found", "version_conflict", "not_changeable"],
    confirm=True,
    idempotency_key=True,
    phrases=["address", "redirect", "reroute", "地址", "改寄", "寄到", "送到"],
)
def update_order_address(
    ctx: Context,
    order_id: Id,
    street: Line,
    city: Line,
    state: Line,
    postcode: Line,
    expected_version: int | None = None,
) -> Answer:
    """Change where an order goes, before it ships."""
    order = find_order(ctx, order_id, expected_version)
    if order.status != "paid":
        raise Refused("not_changeable", f"Order {order.id} is {order.status}.")
    customer_id = order.customer_id
    address = {"street": street, "city": city, "state": state, "postcode": postcode}

    ctx.effect("address", _redirect, order, address)
    ctx.effect("notify", notifications.send, customer_id, notices.address_changed(order_id, address))
    return answer(ctx, order_id=order_id, **address)
