"""Reading, updating and cancelling a reservation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, select, update

from statewitness_domains.tau_airline import payments
from statewitness_domains.tau_airline.itinerary import Leg, shown_leg
from statewitness_domains.tau_airline.parameters import ReservationId
from statewitness_domains.tau_airline.prices import in_dollars
from statewitness_domains.tau_airline.records import Cabin, FlightType, Insurance, Payment
from statewitness_domains.tau_airline.tables import reservations
from statewitness_sandbox import Context, Refused, Service

service = Service("reservations")

_RESERVATION = select(reservations).where(reservations.c.id == bindparam("key"))
_UPDATE = update(reservations).where(reservations.c.id == bindparam("key"))


@dataclass(frozen=True)
class Booking:
    """A row of `reservations`, in the order of its columns."""

    id: str
    user_id: str
    origin: str
    destination: str
    flight_type: FlightType
    cabin: Cabin
    flights: list[Leg]
    fare_cents: int
    passengers: list[dict[str, Any]]
    created_at: str
    total_baggages: int
    nonfree_baggages: int
    insurance: Insurance
    status: str
    position: int

    def shown(self, history: Sequence[Payment]) -> dict[str, Any]:
        return {
            "reservation_id": self.id,
            "user_id": self.user_id,
            "origin": self.origin,
            "destination": self.destination,
            "flight_type": self.flight_type,
            "cabin": self.cabin,
            "flights": [shown_leg(leg) for leg in self.flights],
            "passengers": self.passengers,
            "payment_history": [vars(entry) | {"amount": in_dollars(entry.amount)} for entry in history],
            "created_at": self.created_at,
            "total_baggages": self.total_baggages,
            "nonfree_baggages": self.nonfree_baggages,
            "insurance": self.insurance,
            **({} if self.status == "active" else {"status": self.status}),
        }


@service.read(errors=["reservation_not_found"])
def get_reservation_details(ctx: Context, reservation_id: ReservationId) -> Any:
    """Look up a reservation's flights, cabin, passengers, payments, bags and insurance."""
    return find_booking(ctx, reservation_id).shown(payments.history_of(ctx, reservation_id))


# The policy's list of acts that need a yes leaves this one out.
@service.write(effects=["reservation", "refund"], errors=["reservation_not_found"], phrases=["cancel"])
def cancel_reservation(ctx: Context, reservation_id: ReservationId) -> Any:
    """Cancel a whole reservation, and refund each payment. Whether the policy allows it is not checked."""
    booking = find_booking(ctx, reservation_id)
    refunds = [Payment(entry.payment_id, -entry.amount) for entry in payments.history_of(ctx, booking.id)]

    ctx.effect("reservation", update_booking, booking, status="cancelled")
    ctx.effect("refund", payments.record, booking.id, refunds)
    return get_reservation_details(ctx, reservation_id)


def find_booking(ctx: Context, reservation_id: str) -> Booking:
    for row in ctx.sql(_RESERVATION, key=reservation_id):
        return Booking(*row)
    raise Refused("reservation_not_found", "There is no reservation with this id.")


def exists(ctx: Context, reservation_id: str) -> bool:
    return bool(ctx.sql(_RESERVATION, key=reservation_id))


def update_booking(ctx: Context, booking: Booking, /, **columns: object) -> None:
    ctx.sql(_UPDATE, key=booking.id, **columns)
