"""A store with serial keys, public order numbers and decimal money, none of it marked."""

from decimal import Decimal

from sqlalchemy import ForeignKey, Numeric, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from statewitness import Context, Domain, Refused, Service


class Base(DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customers"
    id: Mapped[int] = mapped_column(primary_key=True)
    email: Mapped[str] = mapped_column(unique=True)


class Order(Base):
    __tablename__ = "orders"
    id: Mapped[int] = mapped_column(primary_key=True)
    number: Mapped[str] = mapped_column(unique=True)
    customer_id: Mapped[int] = mapped_column(ForeignKey("customers.id"))
    boxes: Mapped[int] = mapped_column(default=0)


class Refund(Base):
    __tablename__ = "refunds"
    id: Mapped[int] = mapped_column(primary_key=True)
    order_id: Mapped[int] = mapped_column(ForeignKey("orders.id"))
    amount: Mapped[Decimal] = mapped_column(Numeric(12, 2))


desk = Service("desk")


def find(ctx, number):
    if order := ctx.db.scalar(select(Order).where(Order.number == number)):
        return order
    raise Refused("not_found", f"There is no {number}.")


@desk.read(errors=["not_found"])
def get_order(ctx: Context, number: str):
    """One order."""
    return {"number": number, "customer_id": find(ctx, number).customer_id}


@desk.write(errors=["not_found"], phrases=["refund"])
def refund(ctx: Context, number: str, amount: Decimal):
    """Refund part of an order."""
    ctx.db.add(Refund(order_id=find(ctx, number).id, amount=amount))


@desk.write(errors=["not_found", "full"])
def add_boxes(ctx: Context, number: str, count: int):
    """An order holds at most five."""
    order = find(ctx, number)
    if order.boxes + count > 5:
        raise Refused("full", "They do not fit.")
    order.boxes += count


def background(seeder):
    for key in (1, 2):
        seeder.insert(Customer, id=key, email=f"c{key}@example.com")
    for key, customer in [(1, 1), (2, 1), (3, 2)]:
        seeder.insert(Order, id=key, number=f"SO-100{key}", customer_id=customer)


store = Domain(
    name="store", metadata=Base.metadata, services=[desk], customers=Customer, background=background
)
