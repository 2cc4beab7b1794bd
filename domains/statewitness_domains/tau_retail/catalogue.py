"""Products and their variants, which the tools call items."""

from typing import Any

from sqlalchemy import bindparam, select

from statewitness_domains.tau_retail.parameters import ItemId, ProductId
from statewitness_domains.tau_retail.records import Product, Variant, shown
from statewitness_domains.tau_retail.tables import products, variants
from statewitness_sandbox import Context, Refused, Service

service = Service("catalogue")

_TYPES = select(products.c.name, products.c.id).order_by(products.c.name)
_NAME = select(products.c.name).where(products.c.id == bindparam("key"))
_ALL_VARIANTS = select(*variants.c["id", "options", "available", "price_cents"])
_VARIANT = _ALL_VARIANTS.where(variants.c.id == bindparam("key"))
_VARIANT_OF = _VARIANT.where(variants.c.product_id == bindparam("product"))
_VARIANTS_OF = _ALL_VARIANTS.where(variants.c.product_id == bindparam("key")).order_by(variants.c.position)


@service.read()
def list_all_product_types(ctx: Context) -> dict[str, str]:
    """List the name and product id of every type of product that the shop sells."""
    return dict(ctx.sql(_TYPES))


@service.read(errors=["product_not_found"])
def get_product_details(ctx: Context, product_id: ProductId) -> Any:
    """Look up a product, with the options, availability and price of each of its items."""
    rows = ctx.sql(_NAME, key=product_id)
    if not rows:
        raise Refused("product_not_found", "There is no product with this id.")
    (name,) = rows[0]
    items = [Variant(*row) for row in ctx.sql(_VARIANTS_OF, key=product_id)]
    return shown(Product(name, product_id, {item.item_id: item for item in items}))


@service.read(errors=["item_not_found"])
def get_item_details(ctx: Context, item_id: ItemId) -> Any:
    """Look up one item's options, availability and price."""
    rows = ctx.sql(_VARIANT, key=item_id)
    if not rows:
        raise Refused("item_not_found", "There is no item with this id.")
    return shown(Variant(*rows[0]))


def available_variant(ctx: Context, product_id: str, item_id: str) -> Variant:
    rows = ctx.sql(_VARIANT_OF, key=item_id, product=product_id)
    if not rows:
        raise Refused("item_not_found", f"Product {product_id} has no item {item_id[:40]!r}.")
    variant = Variant(*rows[0])
    if not variant.available:
        raise Refused("item_unavailable", f"Item {item_id} is not available.")
    return variant
