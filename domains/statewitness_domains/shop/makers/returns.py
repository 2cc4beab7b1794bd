"""Past returns and exchanges."""

from typing import Any

from pydantic import PositiveInt

from statewitness_domains.shop.makers.customers import notify
from statewitness_domains.shop.makers.products import reserve, restock
from statewitness_domains.shop.makers.rows import Row, add, existing, refuse_derived
from statewitness_domains.shop.makers.times import Days, next_event, not_before, soon_after
from statewitness_sandbox import BadInput, Seeder, maker
from statewitness_services import notices
from statewitness_services.tables import (
    Order,
    OrderLine,
    Product,
    ReservationStatus,
    Return,
    ReturnStatus,
    Shipment,
)

_REPLACEMENTS: dict[ReturnStatus, ReservationStatus] = {
    "requested": "held",
    "received": "shipped",
    "cancelled": "released",
}


@maker(Return)
def return_request(
    seeder: Seeder,
    order: str,
    sku: str | None = None,
    status: ReturnStatus = "requested",
    quantity: PositiveInt = 1,
    new_sku: str | None = None,
    days_ago: Days | None = None,
    restocked: bool = True,
    notified: bool = True,
    **columns: Any,
) -> Row:
    """A return, or with `new_sku` an exchange. One that was received is restocked, but not refunded."""
    refuse_derived(columns, order_id="order", kind="new_sku", created_at="days_ago", closed_at="status")
    placed = existing(seeder, Order, id=order)
    if placed["status"] != "delivered":
        raise BadInput(f"only a delivered order can have a return, and this one is {placed['status']}.")
    sku = _returnable(seeder, order, sku, quantity)
    if days_ago is None:
        at = next_event(seeder, placed)
    else:
        at = not_before(
            seeder, days_ago, existing(seeder, Shipment, order_id=order)["delivered_at"], "delivered"
        )
    generated = {
        "order_id": order,
        "sku": sku,
        "quantity": quantity,
        "kind": "exchange" if new_sku else "return",
        "new_sku": existing(seeder, Product, sku=new_sku)["sku"] if new_sku else None,
        "status": status,
        "created_at": at,
        "closed_at": None if status == "requested" else soon_after(at, seeder.now, days=4),
    }
    row = add(seeder, Return, "RT", **generated | columns)

    if new_sku:
        reserve(seeder, order, new_sku, quantity, _REPLACEMENTS[status])
    if status == "received" and restocked:
        restock(seeder, order, sku, quantity, row["closed_at"])
    if notified:
        notify(seeder, placed["customer_id"], notices.return_requested(order, sku, quantity, new_sku), at)
        if status == "cancelled":
            notify(
                seeder,
                placed["customer_id"],
                notices.return_cancelled(order, sku, quantity),
                row["closed_at"],
            )
    return row


def _returnable(seeder: Seeder, order_id: str, sku: str | None, quantity: int) -> str:
    ordered: dict[str, int] = {
        line["sku"]: line["quantity"] for line in seeder.find(OrderLine, order_id=order_id)
    }
    if sku is None and len(ordered) > 1:
        raise BadInput("the order has several items. Say which comes back, with sku.")
    sku = sku or next(iter(ordered))
    earlier = seeder.find(Return, order_id=order_id, sku=sku)
    left = ordered.get(sku, 0) - sum(row["quantity"] for row in earlier if row["status"] != "cancelled")
    if quantity > left:
        raise BadInput(f"the order has {left} of {sku} left to send back.")
    return sku
