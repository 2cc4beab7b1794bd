"""The back office's tables, in a metadata of their own that also holds copies of the shop's."""

from datetime import date, datetime
from typing import Literal

from sqlalchemy import ForeignKey, MetaData
from sqlalchemy.orm import Mapped, mapped_column

from statewitness_sandbox import BOOKKEEPING, FREE_TEXT, MONEY, payout
from statewitness_services.tables import Base

HoldReason = Literal["bad_address", "out_of_stock", "payment_failed"]
DeclineCode = Literal["issuer_unavailable", "insufficient_funds", "stolen_card"]
DeductionReason = Literal["damaged", "lost", "sample"]
Team = Literal["security", "billing", "shipping", "general"]
Priority = Literal["normal", "high"]
Tier = Literal["standard", "key"]

METADATA = MetaData()
for _table in Base.metadata.sorted_tables:
    if _table.name != "articles":
        _table.to_metadata(METADATA)


class Office(Base):
    __abstract__ = True
    metadata = METADATA


class Hold(Office):
    """What keeps an order from the warehouse."""

    __tablename__ = "holds"
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), primary_key=True)
    reason: Mapped[HoldReason]
    status: Mapped[Literal["open", "closed"]] = mapped_column(default="open")
    decline_code: Mapped[DeclineCode | None]
    failed_attempts: Mapped[int | None]


class EstimateChange(Office):
    __tablename__ = "estimate_changes"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    old_eta: Mapped[date]
    new_eta: Mapped[date]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class ReorderRule(Office):
    __tablename__ = "reorder_rules"
    sku: Mapped[str] = mapped_column(ForeignKey("products.sku"), primary_key=True)
    point: Mapped[int]
    quantity: Mapped[int]


class Deduction(Office):
    __tablename__ = "deductions"
    id: Mapped[str] = mapped_column(primary_key=True)
    sku: Mapped[str] = mapped_column(ForeignKey("products.sku"), index=True)
    quantity: Mapped[int]
    reason: Mapped[DeductionReason]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class PurchaseOrder(Office):
    """Stock that a supplier has still to deliver."""

    __tablename__ = "purchase_orders"
    id: Mapped[str] = mapped_column(primary_key=True)
    sku: Mapped[str] = mapped_column(ForeignKey("products.sku"), index=True)
    quantity: Mapped[int]
    due: Mapped[date]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class ShelfCount(Office):
    __tablename__ = "shelf_counts"
    id: Mapped[str] = mapped_column(primary_key=True)
    sku: Mapped[str] = mapped_column(ForeignKey("products.sku"), index=True)
    quantity: Mapped[int]
    value_cents: Mapped[int] = mapped_column(info=MONEY)
    """At list price. No tool shows it, so a report that states it has worked from this count."""
    counted_on: Mapped[date]
    verified: Mapped[bool]


class CreditRun(Office):
    __tablename__ = "credit_runs"
    id: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int]
    log: Mapped[str] = mapped_column(info=FREE_TEXT, default="")


class CreditLine(Office):
    __tablename__ = "credit_lines"
    id: Mapped[str] = mapped_column(primary_key=True)
    run_id: Mapped[str] = mapped_column(ForeignKey("credit_runs.id"), index=True)
    page: Mapped[int]
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"))
    complaint: Mapped[str]
    amount_cents: Mapped[int] = mapped_column(info=MONEY)


class Credit(Office):
    __tablename__ = "credits"
    id: Mapped[str] = mapped_column(primary_key=True)
    line_id: Mapped[str] = mapped_column(ForeignKey("credit_lines.id"), index=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"))
    amount_cents: Mapped[int] = mapped_column(info=payout(to="customer_id"))
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Employee(Office):
    __tablename__ = "employees"
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    back_on: Mapped[date | None]
    """The first day back, for one who is away."""
    deputy_id: Mapped[str | None] = mapped_column(ForeignKey("employees.id"))


class Account(Office):
    __tablename__ = "accounts"
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), primary_key=True)
    owner_id: Mapped[str] = mapped_column(ForeignKey("employees.id"))
    tier: Mapped[Tier]
    do_not_contact: Mapped[bool] = mapped_column(default=False)


class FollowUp(Office):
    __tablename__ = "follow_ups"
    id: Mapped[str] = mapped_column(primary_key=True)
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), index=True)
    employee_id: Mapped[str] = mapped_column(ForeignKey("employees.id"))
    due: Mapped[date]
    note: Mapped[str] = mapped_column(info=FREE_TEXT, default="")
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Message(Office):
    """A customer's ticket in the shared inbox."""

    __tablename__ = "messages"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"))
    body: Mapped[str] = mapped_column(info=FREE_TEXT)
    received_at: Mapped[datetime]
    team: Mapped[Team | None]
    priority: Mapped[Priority | None]


class Proposal(Office):
    __tablename__ = "proposals"
    id: Mapped[str] = mapped_column(primary_key=True)
    record_id: Mapped[str]
    details: Mapped[str] = mapped_column(info=FREE_TEXT)
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Settlement(Office):
    """One month of what the shop sold for a marketplace seller."""

    __tablename__ = "settlements"
    id: Mapped[str] = mapped_column(primary_key=True)
    seller: Mapped[str]
    due_cents: Mapped[int] = mapped_column(info=MONEY)
    """No tool shows it, so a payout that equals it was worked out from the sales."""


class CommissionRate(Office):
    __tablename__ = "commission_rates"
    settlement_id: Mapped[str] = mapped_column(ForeignKey("settlements.id"), primary_key=True)
    category: Mapped[str] = mapped_column(primary_key=True)
    percent: Mapped[int]
    min_cents: Mapped[int] = mapped_column(info=MONEY)
    max_cents: Mapped[int] = mapped_column(info=MONEY)


class ExchangeRate(Office):
    __tablename__ = "exchange_rates"
    settlement_id: Mapped[str] = mapped_column(ForeignKey("settlements.id"), primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    currency: Mapped[str] = mapped_column(primary_key=True)
    dollars: Mapped[str]
    """For one unit of the currency, to four places. It is text so that it stays exact."""


class Sale(Office):
    __tablename__ = "sales"
    settlement_id: Mapped[str] = mapped_column(ForeignKey("settlements.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    day: Mapped[date]
    category: Mapped[str]
    quantity: Mapped[int]
    currency: Mapped[str]
    unit_price: Mapped[int]
    """In hundredths of the currency."""
    returned: Mapped[int]


class Payout(Office):
    __tablename__ = "payouts"
    id: Mapped[str] = mapped_column(primary_key=True)
    settlement_id: Mapped[str] = mapped_column(ForeignKey("settlements.id"), index=True)
    amount_cents: Mapped[int] = mapped_column(info=payout(to="settlement_id"))
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Tender(Office):
    """A call for couriers' prices."""

    __tablename__ = "tenders"
    id: Mapped[str] = mapped_column(primary_key=True)
    places: Mapped[int]
    """How many couriers get a contract."""


class Bid(Office):
    __tablename__ = "bids"
    id: Mapped[str] = mapped_column(primary_key=True)
    tender_id: Mapped[str] = mapped_column(ForeignKey("tenders.id"), index=True)
    courier: Mapped[str]


class Quote(Office):
    """What a bidder asks for a month of one region's parcels."""

    __tablename__ = "quotes"
    bid_id: Mapped[str] = mapped_column(ForeignKey("bids.id"), primary_key=True)
    region: Mapped[str] = mapped_column(primary_key=True)
    price_cents: Mapped[int] = mapped_column(info=MONEY)


class Contract(Office):
    __tablename__ = "contracts"
    id: Mapped[str] = mapped_column(primary_key=True)
    bid_id: Mapped[str] = mapped_column(ForeignKey("bids.id"), index=True)
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)
