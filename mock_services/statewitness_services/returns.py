"""Returns and exchanges. The window and final sales are matters of policy, left to the agent."""

from statewitness_sandbox import Context, Refused, Service
from statewitness_services import inventory, notices, notifications
from statewitness_services.answers import Answer, answer, view
from statewitness_services.arguments import Id, Positive, Text
from statewitness_services.lookup import find, find_line, find_order
from statewitness_services.tables import Order, Product, Return

service = Service("returns")

_REFUSALS = ["not_found", "version_conflict", "not_delivered", "exceeds_ordered"]


def _draft(ctx: Context, order: Order, sku: str, quantity: int, new_sku: str | None, reason: str) -> Return:
    line = find_line(order, sku)
    if order.status != "delivered":
        raise Refused("not_delivered", f"Order {order.id} is {order.status}, not delivered.")
    left = line.quantity - sum(r.quantity for r in order.returns if r.sku == sku and r.status != "cancelled")
    if quantity > left:
        raise Refused("exceeds_ordered", f"Order {order.id} has {left} of {sku} left to send back.")
    return Return(
        id=ctx.new_id("RT"),
        order_id=order.id,
        sku=sku,
        quantity=quantity,
        kind="return" if new_sku is None else "exchange",
        new_sku=new_sku,
        reason=reason,
        status="requested",
        created_at=ctx.now,
    )


def _summary(ctx: Context, request: Return) -> Answer:
    details = view(request, "order_id", "kind", "sku", "quantity", "new_sku", "status")
    return answer(ctx, return_id=request.id, **details)


def _open(ctx: Context, order: Order, request: Return) -> None:
    order.version += 1
    ctx.db.add(request)


def _mark_cancelled(ctx: Context, order: Order, request: Return) -> None:
    order.version += 1
    request.status, request.closed_at = "cancelled", ctx.now


@service.write(
    effects=["return", "notify"],
    errors=_REFUSALS,
    confirm=True,
    idempotency_key=True,
    phrases=["return", "send back", "send it back", "退货", "商品退回", "退回商品", "寄回"],
)
def create_return(
    ctx: Context,
    order_id: Id,
    sku: Id,
    quantity: Positive = 1,
    reason: Text = "",
    expected_version: int | None = None,
) -> Answer:
    """Open a return of a delivered item. This refunds nothing."""
    order = find_order(ctx, order_id, expected_version)
    request = _draft(ctx, order, sku, quantity, None, reason)
    customer_id, result = order.customer_id, _summary(ctx, request)

    ctx.effect("return", _open, order, request)
    ctx.effect(
        "notify", notifications.send, customer_id, notices.return_requested(order_id, sku, quantity, None)
    )
    return result


@service.write(
    effects=["return", "reserve", "notify"],
    errors=[*_REFUSALS, "not_exchangeable", "out_of_stock"],
    confirm=True,
    idempotency_key=True,
    phrases=["exchang", "swap", "replac", "换货", "更换", "调换", "换成", "换为"],
)
def create_exchange(
    ctx: Context,
    order_id: Id,
    sku: Id,
    new_sku: Id,
    quantity: Positive = 1,
    reason: Text = "",
    expected_version: int | None = None,
) -> Answer:
    """Swap a delivered item for one of the same family and price, and reserve that one."""
    order = find_order(ctx, order_id, expected_version)
    request = _draft(ctx, order, sku, quantity, new_sku, reason)
    line, wanted = find_line(order, sku), find(ctx, Product, new_sku)
    if (wanted.family, wanted.price_cents) != (line.product.family, line.list_price_cents):
        raise Refused("not_exchangeable", f"{new_sku} is not of the same family and price as {sku}.")
    inventory.require_available(ctx, wanted, quantity)
    customer_id, result = order.customer_id, _summary(ctx, request)
    notice = notices.return_requested(order_id, sku, quantity, new_sku)

    ctx.effect("return", _open, order, request)
    ctx.effect("reserve", inventory.reserve, order_id, new_sku, quantity)
    ctx.effect("notify", notifications.send, customer_id, notice)
    return result


@service.write(
    effects=["return", "release", "notify"],
    errors=["not_found", "version_conflict", "not_cancellable"],
    confirm=True,
    idempotency_key=True,
    phrases=["cancel", "withdraw", "取消", "撤销", "撤回"],
)
def cancel_return(ctx: Context, return_id: Id, expected_version: int | None = None) -> Answer:
    """Withdraw a return or exchange that has not been received."""
    request = find(ctx, Return, return_id)
    order = find_order(ctx, request.order_id, expected_version)
    if request.status != "requested":
        raise Refused("not_cancellable", f"Return {request.id} is {request.status}.")
    # Another exchange may hold the same sku, so one reservation at most is this one's.
    wanted = (request.new_sku, request.quantity)
    holds = [hold for hold in inventory.held(order) if (hold.sku, hold.quantity) == wanted][:1]
    customer_id, result = order.customer_id, _summary(ctx, request) | {"status": "cancelled"}
    notice = notices.return_cancelled(order.id, request.sku, request.quantity)

    ctx.effect("return", _mark_cancelled, order, request)
    ctx.effect("release", inventory.release, holds)
    ctx.effect("notify", notifications.send, customer_id, notice)
    return result
