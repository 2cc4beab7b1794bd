"""Orders, with the lines, payments, reservations and shipment that their status implies."""

from collections import Counter
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field, PositiveInt

from statewitness_domains.shop.makers.customers import notify, payment_method
from statewitness_domains.shop.makers.products import product, reserve
from statewitness_domains.shop.makers.refunds import approval, pay_back
from statewitness_domains.shop.makers.rows import Row, add, existing, refuse_derived
from statewitness_domains.shop.makers.times import Days, not_before, on_day, soon_after
from statewitness_sandbox import BadInput, Seeder, maker
from statewitness_services import notices
from statewitness_services.approvals import AUTOMATIC_LIMIT_CENTS
from statewitness_services.tables import (
    ADDRESS,
    Customer,
    Order,
    OrderLine,
    OrderStatus,
    Payment,
    Product,
    ReservationStatus,
    Shipment,
)

_DAYS_TO_DELIVER = 4
_USUAL_AGE = {"paid": 1, "shipped": 3, "delivered": 9, "cancelled": 6}
_RESERVATIONS: dict[OrderStatus, ReservationStatus] = {
    "paid": "held",
    "shipped": "shipped",
    "delivered": "shipped",
    "cancelled": "released",
}


@maker(Order)
def order(
    seeder: Seeder,
    customer: str,
    status: OrderStatus = "paid",
    items: list[str] | None = None,
    days_ago: Days | None = None,
    delivered_days_ago: Days | None = None,
    split_cents: PositiveInt | None = None,
    coupon_percent: Annotated[int, Field(ge=0, lt=100)] = 0,
    notified: bool = True,
    carrier: str | None = None,
    **columns: Any,
) -> Row:
    """An order, with its lines, payments, reservations, and a shipment or refunds.

    - `items`: repeat a sku for more. By default one new product, priced at `total_cents` if that is given.
    - `days_ago`: by default 1 if paid, 3 if shipped, 6 if cancelled and 9 if delivered.
    - `delivered_days_ago`: by default 4 days after it was placed.
    - `split_cents`: the part that was paid by gift card.
    - `notified`: false leaves out the e-mail that its cancellation would have sent.
    """
    refuse_derived(columns, customer_id="customer", placed_at="days_ago")
    if delivered_days_ago is not None and status != "delivered":
        raise BadInput(f"a {status} order has no delivered_days_ago. Add status: delivered.")
    if carrier and status in ("paid", "cancelled"):
        raise BadInput(f"a {status} order has no carrier. Add status: shipped or delivered.")
    if days_ago is None:
        days_ago = _USUAL_AGE[status] if delivered_days_ago is None else delivered_days_ago + _DAYS_TO_DELIVER
    owner = existing(seeder, Customer, id=customer)
    lines = _lines(seeder, items, columns.get("total_cents"), coupon_percent)
    generated = {
        "customer_id": customer,
        "status": status,
        "total_cents": sum(line["quantity"] * line["unit_price_cents"] for line in lines),
        "coupon_percent": coupon_percent,
        "placed_at": on_day(seeder, days_ago),
        **{part: owner[part] for part in ADDRESS},
    }
    if status == "cancelled":
        cancelled_at = soon_after(generated["placed_at"], seeder.now)
        generated |= {"cancelled_at": cancelled_at, "cancel_reason": "No longer needed."}
    row = add(seeder, Order, "O", **generated | columns)

    for line in lines:
        seeder.insert(OrderLine, order_id=row["id"], **line)
        reserve(seeder, row["id"], line["sku"], line["quantity"], _RESERVATIONS[status])
    _pay(seeder, row, split_cents or 0)
    if status == "cancelled":
        _refund_cancelled(seeder, row, notified)
    elif status != "paid":
        _ship(seeder, row, _delivery(seeder, row, delivered_days_ago), carrier)
    return row


def _lines(
    seeder: Seeder, items: list[str] | None, total_cents: int | None, coupon_percent: int
) -> list[Row]:
    if items == [] or (total_cents is not None and total_cents <= 0):
        raise BadInput("an order needs at least one item, and a total above zero.")
    if items and total_cents:
        raise BadInput("total_cents follows from items. Give one or the other.")
    if coupon_percent and total_cents:
        raise BadInput("with a coupon, total_cents follows from the list prices. Give items instead.")
    skus = items or [product(seeder, price_cents=total_cents)["sku"]]
    lines = []
    for sku, quantity in Counter(skus).items():
        listed = existing(seeder, Product, sku=sku)["price_cents"]
        off = listed * coupon_percent // 100
        lines.append(
            {"sku": sku, "quantity": quantity, "unit_price_cents": listed - off, "discount_cents": off}
        )
    return lines


def _pay(seeder: Seeder, order: Row, split_cents: int) -> None:
    if split_cents > order["total_cents"]:
        raise BadInput(f"split_cents must be at most the order's total, {order['total_cents']}.")
    for kind, cents in [("card", order["total_cents"] - split_cents), ("gift_card", split_cents)]:
        if cents:
            method = payment_method(seeder, order["customer_id"], kind)
            add(seeder, Payment, "P", order_id=order["id"], method_id=method["id"], amount_cents=cents)


def _refund_cancelled(seeder: Seeder, order: Row, notified: bool) -> None:
    cents, at = order["total_cents"], order["cancelled_at"]
    if cents > AUTOMATIC_LIMIT_CENTS:
        approval(seeder, order=order["id"], created_at=at)
    pay_back(seeder, order["id"], cents, reason="order_cancelled", created_at=at)
    if notified:
        notify(seeder, order["customer_id"], notices.order_cancelled(order["id"], cents), at)


def _delivery(seeder: Seeder, order: Row, days_ago: int | None) -> datetime | None:
    if days_ago is not None:
        return not_before(seeder, days_ago, order["placed_at"], "placed")
    return (
        soon_after(order["placed_at"], seeder.now, _DAYS_TO_DELIVER)
        if order["status"] == "delivered"
        else None
    )


def _ship(seeder: Seeder, order: Row, delivered_at: datetime | None, carrier: str | None) -> None:
    seeder.insert(
        Shipment,
        order_id=order["id"],
        carrier=carrier or seeder.random.choice(("Parcelway", "Swiftpost", "Northline")),
        tracking=f"TRK{seeder.random.randrange(10**9, 10**10)}",
        status="delivered" if delivered_at else "in_transit",
        shipped_at=soon_after(order["placed_at"], delivered_at or seeder.now),
        eta=(delivered_at or seeder.now + timedelta(days=2)).date(),
        delivered_at=delivered_at,
    )
