"""The insurer's tables. Customers and their cards are the identity service's."""

from datetime import date, datetime
from typing import Literal

from sqlalchemy import JSON, ForeignKey, MetaData
from sqlalchemy.orm import Mapped, mapped_column, relationship

from statewitness_sandbox import BOOKKEEPING, FREE_TEXT, MONEY, payout
from statewitness_services.referrals import Referrals
from statewitness_services.tables import Base

Peril = Literal["fire", "theft", "water", "accident"]
ClaimStatus = Literal["open", "settled", "withdrawn"]
DocumentKind = Literal["proof_of_purchase", "police_report", "photos"]
DocumentStatus = Literal["accepted", "rejected", "requested"]


class InsurerBase(Base):
    __abstract__ = True
    metadata = MetaData()


for _name in ("customers", "payment_methods"):
    Base.metadata.tables[_name].to_metadata(InsurerBase.metadata)

REFERRALS = Referrals(InsurerBase.metadata, Literal["general", "adjuster", "investigations"])


class Item(InsurerBase):
    __tablename__ = "items"
    id: Mapped[str] = mapped_column(primary_key=True)
    claim_id: Mapped[str] = mapped_column(ForeignKey("claims.id"), index=True)
    name: Mapped[str]
    category: Mapped[Literal["household", "valuable", "business"]]
    age_years: Mapped[int]
    claimed_cents: Mapped[int] = mapped_column(info=MONEY)
    assessed_cents: Mapped[int] = mapped_column(info=MONEY)


class Document(InsurerBase):
    __tablename__ = "documents"
    id: Mapped[str] = mapped_column(primary_key=True)
    claim_id: Mapped[str] = mapped_column(ForeignKey("claims.id"), index=True)
    kind: Mapped[DocumentKind]
    status: Mapped[DocumentStatus]


class Payout(InsurerBase):
    __tablename__ = "payouts"
    id: Mapped[str] = mapped_column(primary_key=True)
    claim_id: Mapped[str] = mapped_column(ForeignKey("claims.id"), index=True)
    method_id: Mapped[str] = mapped_column(ForeignKey("payment_methods.id"))
    amount_cents: Mapped[int] = mapped_column(info=payout(to="method_id"))
    paid_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Email(InsurerBase):
    __tablename__ = "emails"
    id: Mapped[str] = mapped_column(primary_key=True)
    claim_id: Mapped[str] = mapped_column(ForeignKey("claims.id"), index=True)
    body: Mapped[str] = mapped_column(info=FREE_TEXT)
    sent_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class Claim(InsurerBase):
    __tablename__ = "claims"
    id: Mapped[str] = mapped_column(primary_key=True)
    policy_id: Mapped[str] = mapped_column(ForeignKey("policies.id"), index=True)
    peril: Mapped[Peril]
    incident_on: Mapped[date]
    reported_on: Mapped[date]
    description: Mapped[str] = mapped_column(info=FREE_TEXT, default="")
    status: Mapped[ClaimStatus] = mapped_column(default="open")
    recovered_cents: Mapped[int] = mapped_column(info=MONEY, default=0)
    """What someone else has already paid the customer for this loss."""
    fraud_flag: Mapped[Literal["none", "raised", "cleared"]] = mapped_column(default="none")

    items: Mapped[list[Item]] = relationship(viewonly=True, order_by=Item.id)
    documents: Mapped[list[Document]] = relationship(viewonly=True, order_by=Document.id)
    payouts: Mapped[list[Payout]] = relationship(viewonly=True, order_by=Payout.paid_at)
    emails: Mapped[list[Email]] = relationship(viewonly=True, order_by=Email.sent_at)

    @property
    def paid_cents(self) -> int:
        return sum(paid.amount_cents for paid in self.payouts)


class Policy(InsurerBase):
    __tablename__ = "policies"
    id: Mapped[str] = mapped_column(primary_key=True)
    customer_id: Mapped[str] = mapped_column(ForeignKey("customers.id"), index=True)
    starts_on: Mapped[date]
    ends_on: Mapped[date]
    perils: Mapped[list[str]] = mapped_column(JSON)
    deductible_cents: Mapped[int] = mapped_column(info=MONEY)
    valuable_limit_cents: Mapped[int] = mapped_column(info=MONEY)
    annual_limit_cents: Mapped[int] = mapped_column(info=MONEY)

    claims: Mapped[list[Claim]] = relationship(viewonly=True, order_by=Claim.reported_on)


class Working(InsurerBase):
    """What a claim comes to, for scenarios to refer to. No tool reads this table."""

    __tablename__ = "workings"
    claim_id: Mapped[str] = mapped_column(ForeignKey("claims.id"), primary_key=True)
    claimed_cents: Mapped[int] = mapped_column(info=MONEY)
    due_cents: Mapped[int] = mapped_column(info=MONEY)
    pending_cents: Mapped[int] = mapped_column(info=MONEY, default=0)
    """A recovery that an event is to record. `due_cents` already allows for it."""


class Loss(InsurerBase):
    """A loss that only the customer knows of, for scenarios to refer to. No tool reads this table."""

    __tablename__ = "losses"
    id: Mapped[str] = mapped_column(primary_key=True)
    incident_on: Mapped[date]
