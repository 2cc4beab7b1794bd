"""Reading and updating an order."""

from typing import Any

from sqlalchemy import bindparam, select, update

from statewitness_domains.tau.columns import ADDRESS
from statewitness_domains.tau.records import Address
from statewitness_domains.tau_retail.parameters import OrderId
from statewitness_domains.tau_retail.records import Fulfillment, Item, Order, Status, Transaction, shown
from statewitness_domains.tau_retail.tables import (
    order_items,
    orders,
    products,
    transactions,
    variants,
)
from statewitness_sandbox import Context, Refused, Service

service = Service("orders")

_COLUMNS = orders.c.keys()
_ORDER = select(orders).where(orders.c.id == bindparam("key"))
_ITEMS = (
    select(*products.c["name", "id"], *order_items.c["item_id", "price_cents", "options"])
    .select_from(order_items.join(variants).join(products))
    .where(order_items.c.order_id == bindparam("key"))
    .order_by(order_items.c.position)
)
_HISTORY = (
    select(*transactions.c["transaction_type", "amount_cents", "payment_method_id"])
    .where(transactions.c.order_id == bindparam("key"))
    .order_by(transactions.c.id)
)
_UPDATE = update(orders).where(orders.c.id == bindparam("key"))


@service.read(errors=["order_not_found"])
def get_order_details(ctx: Context, order_id: OrderId) -> Any:
    """Look up an order's status, address, items, shipments, payments and refunds."""
    return shown(find_order(ctx, order_id))


def find_order(ctx: Context, order_id: str) -> Order:
    rows = ctx.sql(_ORDER, key=order_id)
    if not rows:
        raise Refused("order_not_found", "There is no order with this id.")
    row = dict(zip(_COLUMNS, rows[0], strict=True))
    return Order(
        order_id=order_id,
        user_id=row["user_id"],
        address=Address(*[row[name] for name in ADDRESS]),
        items=[Item(*item) for item in ctx.sql(_ITEMS, key=order_id)],
        status=row["status"],
        fulfillments=[Fulfillment(**fulfillment) for fulfillment in row["fulfillments"]],
        payment_history=[Transaction(*entry) for entry in ctx.sql(_HISTORY, key=order_id)],
        cancel_reason=row["cancel_reason"],
        exchange_items=row["exchange_items"],
        exchange_new_items=row["exchange_new_items"],
        exchange_payment_method_id=row["exchange_payment_method_id"],
        exchange_price_difference=row["exchange_price_difference_cents"],
        return_items=row["return_items"],
        return_payment_method_id=row["return_payment_method_id"],
    )


def require_status(order: Order, *allowed: Status) -> None:
    if order.status not in allowed:
        raise Refused("wrong_status", f"The order's status is '{order.status}', not '{allowed[0]}'.")


def update_order(ctx: Context, order: Order, /, **columns: object) -> None:
    ctx.sql(_UPDATE, key=order.order_id, **columns)
