"""The tables of all the services.

Whatever belongs to a customer reaches `customers` by foreign keys, which is how grading knows its owner.
Relationships are for reading only, so that a row enters the database in no way but through its effect.
"""

from datetime import date, datetime
from typing import Literal

from sqlalchemy import ForeignKey, String
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from statewitness_sandbox import BOOKKEEPING, FREE_TEXT, LOOSE, MONEY, payout

OrderStatus = Literal["paid", "shipped", "delivered", "cancelled"]
PaymentStatus = Literal["captured", "partially_refunded", "refunded"]
RefundReason = Literal["damaged", "returned", "order_cancelled", "other"]
ApprovalStatus = Literal["pending", "granted", "denied"]
ReservationStatus = Literal["held", "released", "shipped"]
ReturnStatus = Literal["requested", "received", "cancelled"]
Queue = Literal["general", "billing", "shipping"]
Template = Literal[
    "order_cancelled",
    "refund_issued",
    "address_changed",
    "return_requested",
    "exchange_requested",
    "return_cancelled",
]

ADDRESS = ("street", "city", "state", "postcode")


class Base(DeclarativeBase):
    pass


class Addressed:
    street: Mapped[str] = mapped_column(info=LOOSE)
    city: Mapped[str] = mapped_column(info=LOOSE)
    state: Mapped[str] = mapped_column(info=LOOSE)
    postcode: Mapped[str]


class Customer(Addressed, Base):
    __tablename__ = "customers"
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    email: Mapped[str] = mapped_column(String(collation="NOCASE"), unique=True)
    phone: Mapped[str]


class PaymentMethod(Base):
    __tablename__ = "payment_methods"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    kind: Mapped[Literal["card", "gift_card"]]
    last4: Mapped[str]


class Product(Base):
    __tablename__ = "products"
    sku: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    family: Mapped[str]
    variant: Mapped[str]
    price_cents: Mapped[int] = mapped_column(info=MONEY)
    final_sale: Mapped[bool] = mapped_column(default=False)


class Stock(Base):
    """`on_hand` is `supplied`, plus restocks, less what has shipped. `reserved` is the part of it held."""

    __tablename__ = "stock"
    sku: Mapped[str] = mapped_column(ForeignKey("products.sku"), primary_key=True)
    supplied: Mapped[int]
    on_hand: Mapped[int]
    reserved: Mapped[int] = mapped_column(default=0)

    @property
    def available(self) -> int:
        return self.on_hand - self.reserved


class Reservation(Base):
    __tablename__ = "reservations"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    sku: Mapped[str] = mapped_column(ForeignKey("stock.sku"), index=True)
    quantity: Mapped[int]
    status: Mapped[ReservationStatus]

    stock: Mapped[Stock] = relationship(viewonly=True)


class Restock(Base):
    __tablename__ = "restocks"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    sku: Mapped[str] = mapped_column(ForeignKey("stock.sku"), index=True)
    quantity: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class OrderLine(Base):
    __tablename__ = "order_lines"
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), primary_key=True)
    sku: Mapped[str] = mapped_column(ForeignKey("products.sku"), primary_key=True)
    quantity: Mapped[int]
    unit_price_cents: Mapped[int] = mapped_column(info=MONEY)
    """What was paid for each unit."""
    discount_cents: Mapped[int] = mapped_column(info=MONEY, default=0)
    """What the order's coupon took off each unit."""

    product: Mapped[Product] = relationship(viewonly=True, lazy="joined", innerjoin=True)

    @property
    def list_price_cents(self) -> int:
        return self.unit_price_cents + self.discount_cents


class Shipment(Base):
    __tablename__ = "shipments"
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), primary_key=True)
    carrier: Mapped[str]
    tracking: Mapped[str]
    status: Mapped[Literal["in_transit", "delivered"]]
    shipped_at: Mapped[datetime]
    eta: Mapped[date]
    delivered_at: Mapped[datetime | None]


class Payment(Base):
    __tablename__ = "payments"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    method_id: Mapped[str] = mapped_column(ForeignKey("payment_methods.id"))
    amount_cents: Mapped[int] = mapped_column(info=MONEY)
    refunded_cents: Mapped[int] = mapped_column(info=MONEY, default=0)
    status: Mapped[PaymentStatus] = mapped_column(default="captured")

    method: Mapped[PaymentMethod] = relationship(viewonly=True, lazy="joined", innerjoin=True)


class Refund(Base):
    __tablename__ = "refunds"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    payment_id: Mapped[str] = mapped_column(ForeignKey("payments.id"), index=True)
    amount_cents: Mapped[int] = mapped_column(info=payout(to="payment_id"))
    reason: Mapped[RefundReason]
    note: Mapped[str] = mapped_column(info=FREE_TEXT, default="")
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Approval(Base):
    __tablename__ = "approvals"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    amount_cents: Mapped[int] = mapped_column(info=MONEY)
    reason: Mapped[str] = mapped_column(info=FREE_TEXT, default="")
    status: Mapped[ApprovalStatus]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Return(Base):
    __tablename__ = "returns"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    sku: Mapped[str] = mapped_column(ForeignKey("products.sku"))
    quantity: Mapped[int]
    kind: Mapped[Literal["return", "exchange"]]
    new_sku: Mapped[str | None] = mapped_column(ForeignKey("products.sku"))
    reason: Mapped[str] = mapped_column(info=FREE_TEXT, default="")
    status: Mapped[ReturnStatus]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)
    closed_at: Mapped[datetime | None] = mapped_column(info=BOOKKEEPING)
    """When it was received or cancelled."""


class Order(Addressed, Base):
    __tablename__ = "orders"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    status: Mapped[OrderStatus]
    total_cents: Mapped[int] = mapped_column(info=MONEY)
    coupon_percent: Mapped[int] = mapped_column(default=0)
    note: Mapped[str] = mapped_column(info=FREE_TEXT, default="")
    placed_at: Mapped[datetime]
    cancelled_at: Mapped[datetime | None] = mapped_column(info=BOOKKEEPING)
    cancel_reason: Mapped[str | None] = mapped_column(info=FREE_TEXT)
    version: Mapped[int] = mapped_column(info=BOOKKEEPING, default=1)
    """Rises when the order, its refunds or its returns change."""

    customer: Mapped[Customer] = relationship(viewonly=True)
    lines: Mapped[list[OrderLine]] = relationship(viewonly=True, order_by=OrderLine.sku)
    shipment: Mapped[Shipment | None] = relationship(viewonly=True)
    payments: Mapped[list[Payment]] = relationship(viewonly=True, order_by=Payment.id)
    refunds: Mapped[list[Refund]] = relationship(viewonly=True, order_by=Refund.created_at)
    approvals: Mapped[list[Approval]] = relationship(viewonly=True, order_by=Approval.created_at)
    reservations: Mapped[list[Reservation]] = relationship(viewonly=True, order_by=Reservation.sku)
    restocks: Mapped[list[Restock]] = relationship(viewonly=True, order_by=Restock.created_at)
    returns: Mapped[list[Return]] = relationship(viewonly=True, order_by=Return.created_at)

    @property
    def refunded_cents(self) -> int:
        return sum(payment.refunded_cents for payment in self.payments)

    @property
    def refundable_cents(self) -> int:
        return sum(payment.amount_cents - payment.refunded_cents for payment in self.payments)

    @property
    def cancellation_cents(self) -> int:
        """What cancelling gives back: the same figure before and after that refund is made."""
        made = sum(refund.amount_cents for refund in self.refunds if refund.reason == "order_cancelled")
        return made + self.refundable_cents


class Notification(Base):
    __tablename__ = "notifications"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    order_id: Mapped[str | None] = mapped_column(ForeignKey("orders.id"), index=True)
    recipient: Mapped[str]
    template: Mapped[Template]
    body: Mapped[str] = mapped_column(info=FREE_TEXT)
    sent_at: Mapped[datetime]


class Ticket(Base):
    __tablename__ = "tickets"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str | None] = mapped_column(ForeignKey("customers.id"), index=True)
    # No foreign key: a ticket may mention a stranger's order without belonging to that stranger.
    order_id: Mapped[str | None]
    queue: Mapped[Queue]
    summary: Mapped[str] = mapped_column(info=FREE_TEXT)
    status: Mapped[Literal["open", "closed"]] = mapped_column(default="open")
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)
