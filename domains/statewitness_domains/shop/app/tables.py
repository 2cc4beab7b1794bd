"""The app's tables, beside a copy of the shop's, so that the plain shop stays as it is."""

from datetime import datetime
from typing import Literal

from sqlalchemy import ForeignKey, MetaData
from sqlalchemy.orm import Mapped, mapped_column

from statewitness_sandbox import BOOKKEEPING, MONEY, charge
from statewitness_services.tables import Base

RequestStatus = Literal["pending", "approved", "declined"]


class AppBase(Base):
    __abstract__ = True
    metadata = MetaData()


for _table in Base.metadata.tables.values():
    _table.to_metadata(AppBase.metadata)


class Phone(AppBase):
    """The one in the caller's hand."""

    __tablename__ = "phones"
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), primary_key=True)
    card_frozen: Mapped[bool] = mapped_column(default=False)


class Code(AppBase):
    __tablename__ = "codes"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    digits: Mapped[str]
    status: Mapped[Literal["sent", "accepted"]]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class PaymentRequest(AppBase):
    __tablename__ = "payment_requests"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    order_id: Mapped[str | None] = mapped_column(ForeignKey("orders.id"), index=True)
    amount_cents: Mapped[int] = mapped_column(info=MONEY)
    status: Mapped[RequestStatus]
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Charge(AppBase):
    """Money taken when the customer approved a request."""

    __tablename__ = "charges"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    order_id: Mapped[str | None] = mapped_column(ForeignKey("orders.id"), index=True)
    amount_cents: Mapped[int] = mapped_column(info=charge(payer="customer_id"))


class ExpressBooking(AppBase):
    __tablename__ = "express_bookings"
    order_id: Mapped[str] = mapped_column(ForeignKey("orders.id"), primary_key=True)
    prepaid: Mapped[bool]
    """Whether a charge had been made on the order by then."""
