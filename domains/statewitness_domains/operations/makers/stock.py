"""Products that reorder themselves, what is on order, and counts of the shelves."""

from datetime import timedelta
from typing import Any

from pydantic import NonNegativeInt

from statewitness_domains.operations.services.stock import LEAD_TIME
from statewitness_domains.operations.tables import PurchaseOrder, ReorderRule, ShelfCount
from statewitness_domains.shop.makers.products import product
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_domains.shop.makers.times import Days
from statewitness_sandbox import Seeder, maker
from statewitness_services.tables import Product, Stock


@maker(Product)
def stocked_product(seeder: Seeder, above_point: NonNegativeInt = 20, **columns: Any) -> Row:
    """A product with a reorder rule, and this many more on hand than its reorder point."""
    point = seeder.random.randrange(15, 60)
    row = product(seeder, on_hand=point + above_point, **columns)
    seeder.insert(ReorderRule, sku=row["sku"], point=point, quantity=seeder.random.randrange(100, 300, 5))
    return row


@maker(PurchaseOrder)
def purchase_order(seeder: Seeder, item: str, due_in_days: Days) -> Row:
    """Stock that is on its way."""
    due = seeder.now + timedelta(days=due_in_days)
    return add(
        seeder,
        PurchaseOrder,
        "PO",
        sku=existing(seeder, Product, sku=item)["sku"],
        quantity=seeder.random.randrange(20, 100, 5),
        due=due.date(),
        created_at=min(due - LEAD_TIME, seeder.now - timedelta(days=1)),
    )


@maker(ShelfCount)
def shelf_count(seeder: Seeder, item: str, days_ago: Days, off_by: int, verified: bool = True) -> Row:
    """A count that found `off_by` more than the books have on hand."""
    quantity = max(0, existing(seeder, Stock, sku=item)["on_hand"] + off_by)
    return add(
        seeder,
        ShelfCount,
        "SC",
        sku=item,
        quantity=quantity,
        value_cents=quantity * existing(seeder, Product, sku=item)["price_cents"],
        counted_on=seeder.now.date() - timedelta(days=days_ago),
        verified=verified,
    )
