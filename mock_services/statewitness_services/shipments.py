"""Parcels on their way."""

from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, view
from statewitness_services.arguments import Id
from statewitness_services.lookup import find_order
from statewitness_services.tables import Shipment

service = Service("shipments")


TRACKING = ("carrier", "tracking", "status", "shipped_at", "eta", "delivered_at")


def tracking(shipment: Shipment) -> Answer:
    return view(shipment, *TRACKING)


@service.read(errors=["not_found", "not_shipped"])
def track_shipment(ctx: Context, order_id: Id) -> Answer:
    """Where an order's parcel is, and when it is due."""
    order = find_order(ctx, order_id)
    if order.shipment is None:
        raise Refused("not_shipped", f"Order {order.id} is {order.status}, and has not shipped.")
    return answer(ctx, order_id=order.id, **tracking(order.shipment))
