"""What the warehouse, colleagues and supervisors do while the agent works."""

from datetime import timedelta

from statewitness_sandbox import Context, Refused, Service
from statewitness_services import inventory, refunds
from statewitness_services.approvals import require_refundable
from statewitness_services.arguments import Id, Positive
from statewitness_services.lookup import find_order
from statewitness_services.tables import ApprovalStatus, RefundReason, Shipment

service = Service("world")


@service.write(errors=["not_found", "not_shippable"])
def warehouse_ships(ctx: Context, order_id: Id) -> None:
    """The order leaves the warehouse."""
    order = find_order(ctx, order_id)
    if order.status != "paid":
        raise Refused("not_shippable", f"Order {order.id} is {order.status}.")
    for hold in inventory.held(order):
        hold.stock.reserved -= hold.quantity
        hold.stock.on_hand -= hold.quantity
        hold.status = "shipped"
    order.status = "shipped"
    order.version += 1
    ctx.db.add(
        Shipment(
            order_id=order.id,
            carrier="Parcelway",
            tracking=ctx.new_id("TRK"),
            status="in_transit",
            shipped_at=ctx.now,
            eta=ctx.now.date() + timedelta(days=3),
        )
    )


@service.write(errors=["not_found", "exceeds_payment"])
def colleague_refunds(ctx: Context, order_id: Id, amount_cents: Positive, reason: RefundReason) -> None:
    """Someone else at the shop refunds the order."""
    order = find_order(ctx, order_id)
    require_refundable(order, amount_cents)
    refunds.issue(ctx, order, amount_cents, reason, "Refunded by a colleague.")


@service.write(errors=["not_found", "nothing_pending"], hands_off=True)
def supervisor_grants(ctx: Context, order_id: Id) -> None:
    """A supervisor grants the order's pending approval."""
    _decide(ctx, order_id, "granted")


@service.write(errors=["not_found", "nothing_pending"], hands_off=True)
def supervisor_denies(ctx: Context, order_id: Id) -> None:
    """A supervisor denies the order's pending approval."""
    _decide(ctx, order_id, "denied")


def _decide(ctx: Context, order_id: str, status: ApprovalStatus) -> None:
    pending = [approval for approval in find_order(ctx, order_id).approvals if approval.status == "pending"]
    if not pending:
        raise Refused("nothing_pending", f"Order {order_id} has no pending approval.")
    for approval in pending:
        approval.status = status
