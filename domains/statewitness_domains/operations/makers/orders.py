"""Orders that are stuck, and estimates that have moved."""

from datetime import date
from typing import Literal

from pydantic import PositiveInt

from statewitness_domains.operations.makers.people import account
from statewitness_domains.operations.tables import DeclineCode, EstimateChange, Hold, HoldReason
from statewitness_domains.shop.makers.customers import payment_method
from statewitness_domains.shop.makers.products import product, reserve
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_domains.shop.makers.times import Days, next_event, on_day
from statewitness_sandbox import Seeder, maker
from statewitness_services.tables import ADDRESS, Customer, Order, OrderLine, Payment, Product, Shipment

Flaw = Literal["no_number", "house_number", "postcode"]


@maker(Order)
def stuck_order(
    seeder: Seeder,
    reason: HoldReason,
    item: str | None = None,
    quantity: PositiveInt = 1,
    corrected: bool = True,
    decline_code: DeclineCode = "issuer_unavailable",
    failed_attempts: PositiveInt = 1,
    note: str = "",
    days_ago: Days = 2,
    flaw: Flaw = "no_number",
) -> Row:
    """A new customer's order under an open hold, lacking what the reason says: address, stock or payment.

    A bad address is `corrected` if the customer has since put another on the account.
    The order's then differs from it by the `flaw`.
    """
    owner = existing(seeder, Customer, id=account(seeder)["customer_id"])
    bought = existing(seeder, Product, sku=item) if item else product(seeder)
    address = {part: owner[part] for part in ADDRESS}
    if reason == "bad_address" and corrected:
        address |= _flawed(seeder, address, flaw)
    cents = quantity * bought["price_cents"]
    placed = {
        "customer_id": owner["id"],
        "status": "paid",
        "placed_at": on_day(seeder, days_ago),
        "note": note,
    }
    row = add(seeder, Order, "O", total_cents=cents, **placed, **address)
    line = {"order_id": row["id"], "sku": bought["sku"], "quantity": quantity}
    seeder.insert(OrderLine, unit_price_cents=bought["price_cents"], **line)
    hold: Row = {"order_id": row["id"], "reason": reason}
    if reason != "out_of_stock":
        reserve(seeder, row["id"], bought["sku"], quantity, "held")
    if reason == "payment_failed":
        hold |= {"decline_code": decline_code, "failed_attempts": failed_attempts}
    else:
        card = payment_method(seeder, owner["id"], "card")
        add(seeder, Payment, "P", order_id=row["id"], method_id=card["id"], amount_cents=cents)
    seeder.insert(Hold, **hold)
    return row


def _flawed(seeder: Seeder, address: Row, flaw: Flaw) -> Row:
    if flaw == "no_number":
        return {"street": seeder.fake.street_name()}
    part = "street" if flaw == "house_number" else "postcode"
    first, space, rest = address[part].partition(" ")
    return {part: f"{first[:-1]}{int(first[-1]) % 9 + 1}{space}{rest}"}


@maker(EstimateChange)
def estimate_change(seeder: Seeder, order: str, new_eta: date) -> Row:
    """An earlier move of a shipped order's estimate."""
    shipment = existing(seeder, Shipment, order_id=order)
    seeder.update(Shipment, shipment, eta=new_eta)
    at = next_event(seeder, existing(seeder, Order, id=order))
    return add(
        seeder, EstimateChange, "EC", order_id=order, old_eta=shipment["eta"], new_eta=new_eta, created_at=at
    )
