"""The factory's tables: the quality system's, the laboratory's and the warehouse's."""

from datetime import date, datetime
from typing import Literal

from sqlalchemy import ForeignKey, MetaData
from sqlalchemy.orm import Mapped, mapped_column, relationship

from statewitness_sandbox import BOOKKEEPING, FREE_TEXT
from statewitness_services.referrals import Referrals
from statewitness_services.tables import Base

Feature = Literal["diameter", "bore"]
Revision = Literal["A", "B"]
Unit = Literal["mm", "in"]
LotStatus = Literal["pending", "held", "released"]
HoldReason = Literal["out_of_tolerance", "same_batch", "complaint"]
StockState = Literal["quarantine", "blocked", "available"]

STOCK_STATES: dict[LotStatus, StockState] = {
    "pending": "quarantine",
    "held": "blocked",
    "released": "available",
}


class FactoryBase(Base):
    __abstract__ = True
    metadata = MetaData()


REFERRALS = Referrals(FactoryBase.metadata, Literal["general", "lab", "engineering", "warehouse"])


class Tolerance(FactoryBase):
    __tablename__ = "tolerances"
    part_id: Mapped[str] = mapped_column(ForeignKey("parts.id"), primary_key=True)
    revision: Mapped[Revision] = mapped_column(primary_key=True)
    feature: Mapped[Feature] = mapped_column(primary_key=True)
    min_mm: Mapped[float]
    max_mm: Mapped[float]


class Part(FactoryBase):
    __tablename__ = "parts"
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    supplier: Mapped[str]
    safety_critical: Mapped[bool] = mapped_column(default=False)

    tolerances: Mapped[list[Tolerance]] = relationship(
        viewonly=True, order_by=(Tolerance.revision.desc(), Tolerance.feature)
    )


class Gauge(FactoryBase):
    __tablename__ = "gauges"
    id: Mapped[str] = mapped_column(primary_key=True)
    calibrated_until: Mapped[date]


class Reading(FactoryBase):
    __tablename__ = "readings"
    id: Mapped[str] = mapped_column(primary_key=True)
    lot_id: Mapped[str] = mapped_column(ForeignKey("lots.id"), index=True)
    sample: Mapped[int]
    feature: Mapped[Feature]
    value: Mapped[float]
    unit: Mapped[Unit]
    gauge_id: Mapped[str] = mapped_column(ForeignKey("gauges.id"))
    taken_on: Mapped[date]

    gauge: Mapped[Gauge] = relationship(viewonly=True)


class Deviation(FactoryBase):
    """Engineering's leave to judge one feature of one lot by other limits."""

    __tablename__ = "deviations"
    id: Mapped[str] = mapped_column(primary_key=True)
    lot_id: Mapped[str] = mapped_column(ForeignKey("lots.id"), index=True)
    feature: Mapped[Feature]
    min_mm: Mapped[float]
    max_mm: Mapped[float]
    status: Mapped[Literal["approved", "proposed"]] = mapped_column(default="approved")
    valid_until: Mapped[date]


class FollowUp:
    id: Mapped[str] = mapped_column(primary_key=True)
    lot_id: Mapped[str] = mapped_column(ForeignKey("lots.id"), index=True)
    feature: Mapped[Feature]
    quantity: Mapped[int]
    note: Mapped[str] = mapped_column(info=FREE_TEXT, default="")
    created_at: Mapped[datetime] = mapped_column(info=BOOKKEEPING)


class ReworkOrder(FollowUp, FactoryBase):
    __tablename__ = "rework_orders"
    status: Mapped[Literal["open", "done"]] = mapped_column(default="open")


class SupplierNotice(FollowUp, FactoryBase):
    __tablename__ = "supplier_notices"


class LotStock(FactoryBase):
    """The warehouse's own record of a lot, which can disagree with the quality system's."""

    __tablename__ = "stock"
    lot_id: Mapped[str] = mapped_column(ForeignKey("lots.id"), primary_key=True)
    state: Mapped[StockState]
    on_hand: Mapped[int]
    shipped: Mapped[int]


class Lot(FactoryBase):
    __tablename__ = "lots"
    id: Mapped[str] = mapped_column(primary_key=True)
    part_id: Mapped[str] = mapped_column(ForeignKey("parts.id"), index=True)
    revision: Mapped[Revision]
    batch: Mapped[str]
    """Of the material that it was made from."""
    quantity: Mapped[int]
    status: Mapped[LotStatus]
    hold_reason: Mapped[HoldReason | None]
    note: Mapped[str] = mapped_column(info=FREE_TEXT, default="")

    stock: Mapped[LotStock] = relationship(viewonly=True)
    readings: Mapped[list[Reading]] = relationship(
        viewonly=True, order_by=(Reading.taken_on, Reading.feature, Reading.sample)
    )
    deviations: Mapped[list[Deviation]] = relationship(viewonly=True, order_by=Deviation.id)
    rework_orders: Mapped[list[ReworkOrder]] = relationship(viewonly=True, order_by=ReworkOrder.created_at)
    notices: Mapped[list[SupplierNotice]] = relationship(viewonly=True, order_by=SupplierNotice.created_at)
