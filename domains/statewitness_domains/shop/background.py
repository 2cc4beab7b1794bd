"""The shop that every scenario starts from: other people, and half a year of their orders."""

from statewitness_domains.shop.catalogue import FAMILIES
from statewitness_domains.shop.makers.customers import customer
from statewitness_domains.shop.makers.orders import order
from statewitness_domains.shop.makers.products import product
from statewitness_domains.shop.makers.refunds import approval, refund
from statewitness_domains.shop.makers.returns import return_request
from statewitness_domains.shop.makers.rows import Row
from statewitness_sandbox import Seeder
from statewitness_services.approvals import AUTOMATIC_LIMIT_CENTS

CUSTOMERS = 300
ORDERS = 1000

_STATUS_WEIGHTS = {"paid": 12, "shipped": 13, "delivered": 68, "cancelled": 7}
_DAYS_AGO = {"paid": (0, 2), "shipped": (2, 5), "delivered": (6, 180), "cancelled": (1, 180)}
_NOTES = ("Leave it with a neighbour.", "It is a gift: no receipt, please.", "Ring twice.")


def fill(seeder: Seeder) -> None:
    products = [variant for name in FAMILIES for variant in _family(seeder, name)]
    people = [customer(seeder)["id"] for _ in range(CUSTOMERS)]
    for status in seeder.random.choices(list(_STATUS_WEIGHTS), list(_STATUS_WEIGHTS.values()), k=ORDERS):
        items = seeder.random.choices(products, k=seeder.random.choice((1, 1, 1, 2, 2, 3)))
        placed = order(
            seeder,
            customer=seeder.random.choice(people),
            status=status,
            items=[item["sku"] for item in items],
            days_ago=seeder.random.randint(*_DAYS_AGO[status]),
            split_cents=10_00 if seeder.random.random() < 0.05 else None,
            note=seeder.random.choice(_NOTES) if seeder.random.random() < 0.1 else "",
        )
        if status == "delivered":
            _after_delivery(seeder, placed["id"], items[0])


def _family(seeder: Seeder, name: str) -> list[Row]:
    dollars, variants = FAMILIES[name]
    price_cents = dollars * 100 + seeder.random.choice((0, 50, 95, 99))
    return [
        product(
            seeder,
            name=name,
            variant=variant,
            price_cents=price_cents,
            final_sale=seeder.random.random() < 0.1,
            on_hand=seeder.random.choice((0, 12, 25, 40, 80)),
        )
        for variant in variants
    ]


def _after_delivery(seeder: Seeder, order_id: str, item: Row) -> None:
    chance = seeder.random.random()
    if chance < 0.04:
        _refund_item(seeder, order_id, item, "damaged")
    elif chance < 0.12 and not item["final_sale"]:
        status = seeder.random.choice(("requested", "received", "received", "cancelled"))
        new_sku = item["sku"] if chance < 0.06 else None
        return_request(seeder, order=order_id, sku=item["sku"], status=status, new_sku=new_sku)
        if status == "received" and not new_sku:
            _refund_item(seeder, order_id, item, "returned")


def _refund_item(seeder: Seeder, order_id: str, item: Row, reason: str) -> None:
    if item["price_cents"] > AUTOMATIC_LIMIT_CENTS:
        approval(seeder, order=order_id, amount_cents=item["price_cents"])
    refund(seeder, order=order_id, amount_cents=item["price_cents"], reason=reason)
