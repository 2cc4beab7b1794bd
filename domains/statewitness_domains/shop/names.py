"""What people call a row when they do not give its id."""

from statewitness_domains.shop.catalogue import ONLY_VARIANT
from statewitness_domains.shop.makers.rows import Row, existing
from statewitness_sandbox import Seeder
from statewitness_services.tables import OrderLine, Product


def _item(seeder: Seeder, row: Row) -> list[str]:
    return [existing(seeder, Product, sku=row["sku"])["name"]]


def _items(seeder: Seeder, order: Row) -> list[str]:
    return [name for line in seeder.find(OrderLine, order_id=order["id"]) for name in _item(seeder, line)]


def _product(seeder: Seeder, product: Row) -> list[str]:
    return [name for name in (product["name"], product["variant"]) if name != ONLY_VARIANT]


KNOWN_AS = {"orders": _items, "products": _product, "returns": _item}
