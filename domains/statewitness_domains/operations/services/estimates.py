"""The day on which a parcel is said to arrive."""

from datetime import date

from sqlalchemy import select

from statewitness_domains.operations.tables import EstimateChange
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, views
from statewitness_services.arguments import Id
from statewitness_services.lookup import find_order
from statewitness_services.shipments import tracking
from statewitness_services.tables import Shipment

service = Service("estimates")


def _shipment(ctx: Context, order_id: str) -> Shipment:
    order = find_order(ctx, order_id)
    if order.shipment is None:
        raise Refused("not_shipped", f"Order {order.id} has not shipped, so it has no estimate.")
    return order.shipment


def _move(ctx: Context, shipment: Shipment, eta: date) -> None:
    change = EstimateChange(
        id=ctx.new_id("EC"), order_id=shipment.order_id, old_eta=shipment.eta, new_eta=eta, created_at=ctx.now
    )
    ctx.db.add(change)
    shipment.eta = eta


@service.read(errors=["not_found", "not_shipped"])
def get_estimate(ctx: Context, order_id: Id) -> Answer:
    """A parcel's status and delivery estimate, with each earlier change of that estimate."""
    shipment = _shipment(ctx, order_id)
    changes = ctx.db.scalars(
        select(EstimateChange).filter_by(order_id=order_id).order_by(EstimateChange.created_at)
    )
    return answer(
        ctx,
        order_id=order_id,
        **tracking(shipment),
        changes=views(changes, "old_eta", "new_eta", "created_at"),
    )


@service.write(effects=["estimate"], errors=["not_found", "not_shipped", "unchanged"], idempotency_key=True)
def move_estimate(ctx: Context, order_id: Id, eta: date) -> Answer:
    """Set the day on which a parcel is expected."""
    shipment = _shipment(ctx, order_id)
    if shipment.eta == eta:
        raise Refused("unchanged", f"The estimate for {order_id} is {eta} already.")

    ctx.effect("estimate", _move, shipment, eta)
    return answer(ctx, order_id=order_id, eta=eta)
