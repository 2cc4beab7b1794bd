"""Making a reservation."""

from itertools import count
from string import ascii_uppercase, digits
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import insert

from statewitness_domains.tau.money import to_cents
from statewitness_domains.tau_airline import itinerary, payments, reservations, tables, users
from statewitness_domains.tau_airline.parameters import (
    CabinClass,
    Destination,
    Flights,
    Origin,
    PaidBags,
    Passengers,
    Shares,
    TotalBags,
    UserId,
)
from statewitness_domains.tau_airline.prices import BAG_CENTS, INSURANCE_CENTS, in_dollars
from statewitness_domains.tau_airline.records import FlightType, Insurance, Payment
from statewitness_sandbox import Context, Refused, Service

service = Service("booking")

# The time stands still at the one that the policy states.
_NOW = "2024-05-15T15:00:00"
# The id that τ-bench gives first. Recorded agents go on to use it.
_FIRST_ID = int("HATHAT", 36)

# The id is settled before the effect, so a repeat of the effect finds its work done.
_INSERT = insert(tables.reservations).prefix_with("OR IGNORE")


@service.write(
    effects=["reservation", "payment"],
    errors=["user_not_found", *itinerary.ERRORS, *payments.ERRORS, "wrong_total"],
    confirm=True,
    phrases=["book", "reserve", "new reservation"],
)
def book_reservation(
    ctx: Context,
    user_id: UserId,
    origin: Origin,
    destination: Destination,
    flight_type: FlightType,
    cabin: CabinClass,
    flights: Flights,
    passengers: Passengers,
    payment_methods: Shares,
    total_baggages: TotalBags,
    nonfree_baggages: PaidBags,
    insurance: Annotated[Insurance, Field(description="Whether every passenger is insured.")],
) -> Any:
    """Book and pay for a trip. The price is each passenger's fares and insurance, plus the paid bags.

    Only seats and money are checked. Get the user's explicit yes first.
    """
    users.find_user(ctx, user_id)
    legs = itinerary.plan_legs(ctx, flights, cabin, len(passengers))
    fare = itinerary.fare_cents(legs)
    price = (fare + INSURANCE_CENTS * (insurance == "yes")) * len(passengers) + BAG_CENTS * nonfree_baggages
    charges = [Payment(share.payment_id, to_cents(share.amount)) for share in payment_methods]
    payments.require_funds(payments.methods_of(ctx, user_id), charges)
    if (paid := sum(charge.amount for charge in charges)) != price:
        problem = f"The price is ${in_dollars(price)}, but the payments come to ${in_dollars(paid)}."
        raise Refused("wrong_total", problem)
    booking = reservations.Booking(
        id=_free_id(ctx),
        user_id=user_id,
        origin=origin,
        destination=destination,
        flight_type=flight_type,
        cabin=cabin,
        flights=legs,
        fare_cents=fare,
        passengers=[passenger.model_dump() for passenger in passengers],
        created_at=_NOW,
        total_baggages=total_baggages,
        nonfree_baggages=nonfree_baggages,
        insurance=insurance,
        status="active",
        position=len(users.reservation_ids(ctx, user_id)),
    )

    ctx.effect("reservation", Context.sql, _INSERT, **vars(booking))
    ctx.effect("payment", payments.collect, booking.id, charges)
    return booking.shown(charges)


def _free_id(ctx: Context) -> str:
    ids = (_lettered(number) for number in count(_FIRST_ID))
    return next(key for key in ids if not reservations.exists(ctx, key))


def _lettered(number: int) -> str:
    """The number in base 36."""
    return (_lettered(number // 36) if number >= 36 else "") + (digits + ascii_uppercase)[number % 36]
