"""A shop with searches, nested addresses, and two tables of payments of which only one is a `payout`."""

from decimal import Decimal
from textwrap import dedent

import sqlalchemy as sa

from statewitness import MONEY, Context, Domain, Service, payout

metadata, desk = sa.MetaData(), Service("desk")


def table(name, *columns):
    return sa.Table(name, metadata, sa.Column("id", sa.Integer, primary_key=True), *columns)


def owned(name, *columns):
    return table(name, sa.Column("customer_id", sa.ForeignKey("customers.id")), *columns)


customers = table("customers", sa.Column("email", sa.Text, unique=True), sa.Column("postcode", sa.Text))
orders = owned(
    "orders",
    sa.Column("status", sa.Text),
    sa.Column("spent", sa.Numeric(12, 2), info=MONEY),
    sa.Column("ship_to", sa.JSON),
)
refunds = owned("refunds", sa.Column("amount", sa.Numeric(12, 2), info=payout(to="customer_id")))
credits = owned("credits", sa.Column("amount", sa.Numeric(12, 2), info=MONEY))
blocked = table("blocked")


def rows(ctx, column, value):
    return [dict(row) for row in ctx.db.execute(column.table.select().where(column == value)).mappings()]


@desk.read(authenticates=True)
def verify(ctx: Context, email: str):
    """Identify the caller."""
    return {"customer_id": rows(ctx, customers.c.email, email)[0]["id"]}


@desk.read()
def find_people(ctx: Context, postcode: str):
    """Who lives there."""
    return rows(ctx, customers.c.postcode, postcode)


@desk.read()
def find_by_zip(ctx: Context, zip: int, limit: int = 10):
    """Who lives there."""
    return rows(ctx, customers.c.postcode, str(zip))[:limit]


@desk.write(phrases=["resend"])
def resend_order(ctx: Context, order_id: int):
    """Send an order again if it was lost. Any other is left as it is."""
    return rows(ctx, orders.c.id, order_id)[0]


@desk.write(phrases=["block"], idempotency_key=True)
def block_sender(ctx: Context, customer_id: int):
    """Stop another customer's messages."""
    ctx.db.execute(blocked.insert())
    return {"customer_id": customer_id}


@desk.read()
def find_by_account(ctx: Context, account: int):
    """Whose account it is. Its number is the holder's postcode."""
    return rows(ctx, customers.c.postcode, str(account))


@desk.read()
def search_orders(ctx: Context, status: str = "paid"):
    """Orders by their status."""
    return rows(ctx, orders.c.status, status)


@desk.write(phrases=["refund"])
def refund(ctx: Context, customer_id: int, amount: Decimal):
    """Pay money back."""
    ctx.db.execute(refunds.insert().values(customer_id=customer_id, amount=amount))


@desk.write(phrases=["credit"])
def credit(ctx: Context, customer_id: int, amount: Decimal):
    """Give credit."""
    ctx.db.execute(credits.insert().values(customer_id=customer_id, amount=amount))


@desk.write(phrases=["amend"])
def amend_order(ctx: Context, order_id: int, spent: Decimal):
    """Correct what an order cost."""
    ctx.db.execute(orders.update().where(orders.c.id == order_id).values(spent=spent))


def background(seeder):
    for key, postcode in [(1, "10001"), (2, "10002"), (3, "10001")]:
        seeder.insert(customers, id=key, email=f"c{key}@example.com", postcode=postcode)
    for key, status, spent in [(1, "sent", "12.50"), (2, "paid", "59.97")]:
        address = {"line1": f"{key}7 Secret Lane", "town": "Leeds"}
        seeder.insert(orders, id=key, customer_id=key, status=status, spent=Decimal(spent), ship_to=address)


outlet = Domain(name="outlet", metadata=metadata, services=[desk], customers=customers, background=background)


ASKS = """
    customer: {is: 1, ticket: "Where is my order? I am c1@example.com. %s"}
    steps: {required: [verify]}
    tell: [on its way]
    solution:
      - {call: verify, with: {email: c1@example.com}}
      - say: It is on its way.
"""


def outlet_scenario(folder, body, name="story"):
    path = folder / f"{name}.yaml"
    path.write_text(f"title: A story\ndomain: {__file__}:outlet{dedent(body)}", encoding="utf-8")
    return path
