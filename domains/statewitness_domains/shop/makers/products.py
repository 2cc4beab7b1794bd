"""Products and their stock.

A past event adjusts what was `supplied`, not what is `on_hand`, so the figure that a scenario gives is the
one that its trial starts with. The exception is a hold that it cannot cover, which raises it.
"""

from datetime import datetime
from typing import Any

from pydantic import NonNegativeInt, PositiveInt

from statewitness_domains.shop.catalogue import ONE_OFFS, ONLY_VARIANT
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_sandbox import Seeder, maker
from statewitness_services.tables import Product, Reservation, ReservationStatus, Restock, Stock


@maker(Product)
def product(
    seeder: Seeder,
    name: str | None = None,
    family: str | None = None,
    variant: str = ONLY_VARIANT,
    price_cents: PositiveInt | None = None,
    on_hand: NonNegativeInt = 20,
    **columns: Any,
) -> Row:
    """A product and its stock. Its family is by default its name, and lends it a name and a price.

    A trial starts with this `on_hand`, raised only to cover what open orders and exchanges hold.
    """
    siblings = seeder.find(Product, family=family or name) if family or name else []
    if siblings:
        name, price_cents = name or siblings[0]["name"], price_cents or siblings[0]["price_cents"]
    name = name or _unused_name(seeder)
    generated = {
        "sku": seeder.new_id(Product, "SKU"),
        "name": name,
        "family": family or name,
        "variant": variant,
        "price_cents": price_cents
        or seeder.random.randrange(20, 150) * 100 + seeder.random.choice((50, 95, 99)),
    }
    row = seeder.insert(Product, **generated | columns)
    seeder.insert(Stock, sku=row["sku"], supplied=on_hand, on_hand=on_hand)
    return row


def _unused_name(seeder: Seeder) -> str:
    names = [row["name"].casefold() for row in seeder.find(Product)]
    words = {word for name in names for word in name.split()}
    if unused := [name for name in ONE_OFFS if words.isdisjoint(name.casefold().split())]:
        return seeder.random.choice(unused)
    return f"{seeder.random.choice(ONE_OFFS)} No. {len(names)}"


def reserve(seeder: Seeder, order_id: str, sku: str, quantity: int, status: ReservationStatus) -> None:
    add(seeder, Reservation, "RS", order_id=order_id, sku=sku, quantity=quantity, status=status)
    stock = existing(seeder, Stock, sku=sku)
    if status == "shipped":
        seeder.update(Stock, stock, supplied=stock["supplied"] + quantity)
    elif status == "held":
        reserved = stock["reserved"] + quantity
        short = max(0, reserved - stock["on_hand"])
        seeder.update(
            Stock,
            stock,
            reserved=reserved,
            on_hand=stock["on_hand"] + short,
            supplied=stock["supplied"] + short,
        )


def restock(seeder: Seeder, order_id: str, sku: str, quantity: int, at: datetime) -> None:
    add(seeder, Restock, "RK", order_id=order_id, sku=sku, quantity=quantity, created_at=at)
    stock = existing(seeder, Stock, sku=sku)
    seeder.update(Stock, stock, supplied=stock["supplied"] - quantity)
