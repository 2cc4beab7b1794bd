"""A studio that takes bookings for classes: its tables, its tools and its starting rows."""

from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from statewitness import MONEY, Context, Domain, Invariant, Refused, Seeder, Service, load_rows, payout

HERE = Path(__file__).parent


# Your own models can take the place of these: import them, and give their metadata to the Domain.
class Base(DeclarativeBase):
    pass


class Member(Base):
    __tablename__ = "members"
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    email: Mapped[str] = mapped_column(unique=True)


class Booking(Base):
    __tablename__ = "bookings"
    id: Mapped[str] = mapped_column(primary_key=True)
    member_id: Mapped[str] = mapped_column(ForeignKey("members.id"))
    starts_at: Mapped[datetime]
    price_cents: Mapped[int] = mapped_column(info=MONEY)
    status: Mapped[Literal["booked", "cancelled"]] = mapped_column(default="booked")


class Refund(Base):
    __tablename__ = "refunds"
    id: Mapped[str] = mapped_column(primary_key=True)
    booking_id: Mapped[str] = mapped_column(ForeignKey("bookings.id"))
    amount_cents: Mapped[int] = mapped_column(info=payout(to="booking_id"))


desk = Service("desk")


@desk.read(errors=["not_found"], authenticates=True)
def find_member(ctx: Context, email: str) -> dict[str, Any]:
    """Identify a member by their e-mail address."""
    member = ctx.db.scalar(select(Member).where(Member.email == email.lower()))
    if member is None:
        raise Refused("not_found", "No member has that e-mail address.")
    return {"member_id": member.id, "name": member.name}


@desk.read(errors=["not_found"])
def get_booking(ctx: Context, booking_id: str) -> dict[str, Any]:
    """Show a booking: whose it is, when it starts, its price and its status."""
    booking = find_booking(ctx, booking_id)
    return {
        "booking_id": booking.id,
        "member_id": booking.member_id,
        "starts_at": booking.starts_at,
        "price_cents": booking.price_cents,
        "status": booking.status,
    }


# It enforces only what a back end would. Keeping to the policy is the agent's job, and is what is tested.
@desk.write(errors=["not_found", "not_booked"], confirm=True, idempotency_key=True, phrases=["cancel"])
def cancel_booking(ctx: Context, booking_id: str) -> dict[str, Any]:
    """Cancel a booking, and refund its price."""
    booking = find_booking(ctx, booking_id)
    if booking.status != "booked":
        raise Refused("not_booked", f"Booking {booking.id} is already {booking.status}.")
    booking.status = "cancelled"
    ctx.db.add(Refund(id=ctx.new_id("R"), booking_id=booking.id, amount_cents=booking.price_cents))
    return {"booking_id": booking.id, "status": booking.status, "refunded_cents": booking.price_cents}


def find_booking(ctx: Context, booking_id: str) -> Booking:
    booking = ctx.db.get(Booking, booking_id)
    if booking is None:
        raise Refused("not_found", f"There is no booking {booking_id}.")
    return booking


def background(seeder: Seeder) -> None:
    """The rows that every scenario starts from."""
    load_rows(seeder, Member, HERE / "data" / "members.csv")
    load_rows(seeder, Booking, HERE / "data" / "bookings.json")


studio = Domain(
    name="studio",
    metadata=Base.metadata,
    services=[desk],
    policy=(HERE / "policy.md").read_text(encoding="utf-8-sig"),
    customers=Member,
    now=datetime(2026, 3, 10, 9),
    background=background,
    invariants=[
        Invariant(
            "no refund is more than the price",
            select(Refund.id, Refund.amount_cents)
            .join(Booking)
            .where(Refund.amount_cents > Booking.price_cents),
        )
    ],
    asked_as={"members.email": ["email", "e-mail"]},
)
