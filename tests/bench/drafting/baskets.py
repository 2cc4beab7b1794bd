"""A domain whose ids and tokens are random, whose reads write, and whose prices can drift."""

import itertools
import json
import secrets
from datetime import date, datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from statewitness import MONEY, Context, Domain, Refused, Service


class Base(DeclarativeBase):
    pass


class Shopper(Base):
    __tablename__ = "shoppers"
    id: Mapped[int] = mapped_column(primary_key=True)
    api_token: Mapped[str] = mapped_column(unique=True)
    email: Mapped[str] = mapped_column(unique=True)


class Product(Base):
    __tablename__ = "products"
    id: Mapped[int] = mapped_column(primary_key=True)
    code: Mapped[str] = mapped_column(unique=True)
    price_cents: Mapped[int] = mapped_column(info=MONEY)
    views: Mapped[int] = mapped_column(default=0)


class Basket(Base):
    __tablename__ = "baskets"
    id: Mapped[str] = mapped_column(primary_key=True)
    shopper_id: Mapped[int] = mapped_column(ForeignKey("shoppers.id"))
    token: Mapped[str]
    status: Mapped[str]


class Line(Base):
    __tablename__ = "lines"
    id: Mapped[int] = mapped_column(primary_key=True)
    basket_id: Mapped[str] = mapped_column(ForeignKey("baskets.id"))
    product_id: Mapped[int] = mapped_column(ForeignKey("products.id"))
    price_cents: Mapped[int] = mapped_column(info=MONEY)
    note: Mapped[str]
    code: Mapped[str]
    terms: Mapped[str | None]


class Visit(Base):
    __tablename__ = "visits"
    id: Mapped[int] = mapped_column(primary_key=True)
    page: Mapped[str]


store, drift = Service("store"), itertools.count(1)


@store.read()
def get_product(ctx: Context, product_id: int):
    """A product."""
    product = ctx.db.get(Product, product_id)
    product.views += 1
    ctx.db.add(Visit(page=product.code))
    return {"code": product.code, "price_cents": product.price_cents}


@store.write()
def create_basket(ctx: Context, shopper_id: int):
    """An empty basket."""
    basket = Basket(
        id=ctx.new_id("B"), shopper_id=shopper_id, token=f"t0{secrets.token_hex(6)}", status="open"
    )
    ctx.db.add(basket)
    return {"baskets": [{"id": basket.id, "pass": basket.token}]}


@store.write(errors=["not_found"])
def add_line(ctx: Context, basket_id: str, proof: str, product_id: int, note: str = "", haggle: bool = False):
    """Put a product in a basket."""
    basket, product = ctx.db.get(Basket, basket_id), ctx.db.get(Product, product_id)
    if not (basket and product and basket.token == proof):
        raise Refused("not_found", "No such basket or product.")
    price = product.price_cents - (next(drift) if haggle else 0)
    terms = json.dumps({"fee": 100, "offer": secrets.token_hex(6)}) if haggle else None
    ctx.db.add(
        Line(
            basket_id=basket.id,
            product_id=product.id,
            price_cents=price,
            note=note,
            code=product.code,
            terms=terms,
        )
    )
    return {"price_cents": price}


@store.read()
def list_slots(ctx: Context, day: date, after: datetime | None = None):
    """Delivery times."""
    return ["09:00"]


def background(seeder):
    for number, name in enumerate(("ann", "bob"), 1):
        seeder.insert(Shopper, id=number, api_token=f"{name}-5150", email=f"{name}@example.com")
        seeder.insert(Product, id=number, code=f"LAMP-{number}", price_cents=2000 * number)


baskets = Domain(
    name="baskets",
    metadata=Base.metadata,
    services=[store],
    customers=Shopper,
    now=datetime(2026, 3, 10, 9),
    background=background,
)
