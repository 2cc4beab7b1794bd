"""What holds in every state of the shop, stated apart from the tools so that it can catch their bugs."""

from sqlalchemy import Label, case, func, select

from statewitness_domains.tau_retail.records import TransactionType
from statewitness_domains.tau_retail.tables import (
    order_items,
    orders,
    payment_methods,
    transactions,
    variants,
)
from statewitness_sandbox import Invariant


def _total(kind: TransactionType, name: str) -> Label[int]:
    return (
        select(func.coalesce(func.sum(transactions.c.amount_cents), 0))
        .where(transactions.c.order_id == orders.c.id, transactions.c.transaction_type == kind)
        .label(name)
    )


_paid = _total("payment", "paid_cents")
_refunded = _total("refund", "refunded_cents")
_held = (_paid - _refunded).label("held_cents")
_items_total = (
    select(func.coalesce(func.sum(order_items.c.price_cents), 0))
    .where(order_items.c.order_id == orders.c.id)
    .scalar_subquery()
)
_due = case((orders.c.status == "cancelled", 0), else_=_items_total).label("due_cents")

INVARIANTS = [
    Invariant(
        "each item of an order has the catalogue's price and options",
        select(
            orders.c.id,
            *order_items.c["item_id", "price_cents", "options"],
            variants.c.price_cents.label("catalogue_price_cents"),
            variants.c.options.label("catalogue_options"),
        )
        .select_from(orders.join(order_items).join(variants))
        .where(
            (order_items.c.price_cents != variants.c.price_cents)
            | (order_items.c.options != variants.c.options)
        ),
    ),
    Invariant(
        "an order's refunds never exceed its payments",
        select(orders.c.id, _paid, _refunded).where(_refunded > _paid),
    ),
    Invariant(
        "what is held for an order is its items' total, or nothing once it is cancelled",
        select(orders.c.id, _held, _due).where(_held != _due),
    ),
    Invariant(
        "no gift card is overdrawn",
        select(*payment_methods.c["id", "balance_cents"]).where(payment_methods.c.balance_cents < 0),
    ),
]
