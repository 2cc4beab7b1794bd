"""Orders: reading them, and changing them before they ship."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import selectinload

from statewitness_sandbox import Context, Refused, Service
from statewitness_services import customers, inventory, notices, notifications, refunds, shipments
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.approvals import require_approved
from statewitness_services.arguments import Id, Line, Text
from statewitness_services.lookup import find, find_order
from statewitness_services.tables import ADDRESS, Customer, Order

service = Service("orders")


@service.read(errors=["not_found"])
def list_orders(ctx: Context, customer_id: Id) -> Answer:
    """A customer's orders, newest first."""
    customer = find(ctx, Customer, customer_id)
    orders = ctx.db.scalars(
        select(Order)
        .where(Order.customer_id == customer.id)
        .order_by(Order.placed_at.desc(), Order.id)
        .options(selectinload(Order.lines))
    )
    return answer(
        ctx,
        orders=[
            {
                "order_id": order.id,
                **view(order, "status", "total_cents", "placed_at"),
                "items": [line.product.name for line in order.lines],
            }
            for order in orders
        ],
    )


@service.read(errors=["not_found"])
def get_order(ctx: Context, order_id: Id) -> Answer:
    """An order with its items, payments, refunds, stock, shipment, returns and approvals."""
    order = find_order(ctx, order_id)
    coupon, list_price = (["coupon_percent"], ["list_price_cents"]) if order.coupon_percent else ([], [])
    return answer(
        ctx,
        order_id=order.id,
        **view(order, "customer_id", "status", "version", "total_cents", "refunded_cents", *ADDRESS),
        **view(order, "note", "placed_at", "cancelled_at", "cancel_reason", *coupon),
        lines=[
            view(line.product, "sku", "name", "variant", "final_sale")
            | view(line, "quantity", *list_price, "unit_price_cents")
            for line in order.lines
        ],
        payments=[
            view(payment, "id", "amount_cents", "refunded_cents", "status")
            | view(payment.method, "kind", "last4")
            for payment in order.payments
        ],
        refunds=views(order.refunds, "id", "payment_id", "amount_cents", "reason", "note", "created_at"),
        reservations=views(order.reservations, "sku", "quantity", "status"),
        restocks=views(order.restocks, "sku", "quantity"),
        shipment=order.shipment and shipments.tracking(order.shipment),
        returns=views(
            order.returns, "id", "kind", "sku", "quantity", "new_sku", "reason", "status", "created_at"
        ),
        approvals=views(order.approvals, "id", "amount_cents", "status"),
    )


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
