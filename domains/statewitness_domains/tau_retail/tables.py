"""The tables. A `position` only orders what a result lists, so grading ignores it.

Every trial copies the whole database, so tables are kept small: those with a natural key have no rowid,
which saves an index each.
"""

from typing import get_args

import sqlalchemy as sa
from sqlalchemy import Boolean, Column, Enum, ForeignKey, Integer, Table, Text

from statewitness_domains.tau.columns import ADDRESS, position, texts
from statewitness_domains.tau_retail.records import CancelReason, Status, TransactionType
from statewitness_sandbox import BOOKKEEPING, MONEY, ORDERED, payout

metadata = sa.MetaData()

_JSON = sa.JSON(none_as_null=True)

products = Table(
    "products",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    sqlite_with_rowid=False,
)

variants = Table(
    "variants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("product_id", ForeignKey(products.c.id), nullable=False, index=True),
    Column("options", _JSON, nullable=False),
    Column("available", Boolean, nullable=False),
    Column("price_cents", Integer, nullable=False, info=MONEY),
    position(),
    sqlite_with_rowid=False,
)

users = Table(
    "users",
    metadata,
    Column("id", Text, primary_key=True),
    Column("first_name", Text, nullable=False),
    Column("last_name", Text, nullable=False),
    Column("email", Text, nullable=False),
    # SQLite's own case folding stops at ASCII.
    Column("lower_email", Text, nullable=False, index=True, info=BOOKKEEPING),
    *texts(*ADDRESS),
    position(),
    sa.Index("ix_users_zip", "zip"),
    sqlite_with_rowid=False,
)

payment_methods = Table(
    "payment_methods",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", ForeignKey(users.c.id), nullable=False, index=True),
    Column("source", Enum("paypal", "credit_card", "gift_card"), nullable=False),
    Column("brand", Text),
    Column("last_four", Text),
    Column("balance_cents", Integer, info=MONEY),
    position(),
    sqlite_with_rowid=False,
)

orders = Table(
    "orders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", ForeignKey(users.c.id), nullable=False, index=True),
    *texts(*ADDRESS),
    Column("status", Enum(*get_args(Status)), nullable=False),
    Column("fulfillments", _JSON, nullable=False, info=ORDERED),
    Column("cancel_reason", Enum(*get_args(CancelReason))),
    Column("exchange_items", _JSON),
    Column("exchange_new_items", _JSON),
    Column("exchange_payment_method_id", ForeignKey(payment_methods.c.id)),
    Column("exchange_price_difference_cents", Integer, info=MONEY),
    Column("return_items", _JSON),
    Column("return_payment_method_id", ForeignKey(payment_methods.c.id)),
    position(),
    sqlite_with_rowid=False,
)

order_items = Table(
    "order_items",
    metadata,
    Column("order_id", ForeignKey(orders.c.id), primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("item_id", ForeignKey(variants.c.id), nullable=False),
    Column("price_cents", Integer, nullable=False, info=MONEY),
    Column("options", _JSON, nullable=False),
    position(),
    sqlite_with_rowid=False,
)

transactions = Table(
    "transactions",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("order_id", ForeignKey(orders.c.id), nullable=False, index=True),
    Column("transaction_type", Enum(*get_args(TransactionType)), nullable=False),
    Column(
        "amount_cents",
        Integer,
        nullable=False,
        info=payout(to="payment_method_id", charge_if={"transaction_type": "payment"}),
    ),
    Column("payment_method_id", ForeignKey(payment_methods.c.id), nullable=False),
)
