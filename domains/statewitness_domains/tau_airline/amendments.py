"""Changing the flights, bags or passengers of a reservation."""

from typing import Any

from statewitness_domains.tau_airline import itinerary, payments
from statewitness_domains.tau_airline.parameters import (
    CabinClass,
    Flights,
    PaidBags,
    Passengers,
    PaymentId,
    ReservationId,
    TotalBags,
)
from statewitness_domains.tau_airline.prices import BAG_CENTS
from statewitness_domains.tau_airline.records import Payment
from statewitness_domains.tau_airline.reservations import (
    Booking,
    find_booking,
    get_reservation_details,
    update_booking,
)
from statewitness_sandbox import Context, Refused, Service

service = Service("amendments")

_CHARGE_ERRORS = (*payments.ERRORS, "certificate_not_accepted")


@service.write(
    effects=["reservation", "payment"],
    errors=["reservation_not_found", *itinerary.ERRORS, *_CHARGE_ERRORS],
    confirm=True,
    phrases=["chang", "modif", "upgrad", "downgrad", "switch", "rebook", "reschedul", "new flight"],
)
def update_reservation_flights(
    ctx: Context, reservation_id: ReservationId, cabin: CabinClass, flights: Flights, payment_id: PaymentId
) -> Any:
    """Replace a reservation's flights or their cabin. List the whole trip, with the flights that stay.

    A credit or gift card pays or receives the difference. Only seats and money are checked. Get the user's
    explicit yes first.
    """
    booking = find_booking(ctx, reservation_id)
    seats = len(booking.passengers)
    legs = itinerary.plan_legs(ctx, flights, cabin, seats, booking.flights if cabin == booking.cabin else ())
    charges = _charges(ctx, booking, payment_id, (itinerary.fare_cents(legs) - booking.fare_cents) * seats)

    # The cabin is left as it was booked: τ-bench leaves it, and prices later changes by it.
    ctx.effect("reservation", update_booking, booking, **itinerary.itinerary_columns(legs))
    if charges:
        ctx.effect("payment", payments.collect, booking.id, charges)
    return get_reservation_details(ctx, reservation_id)


@service.write(
    effects=["reservation", "payment"],
    errors=["reservation_not_found", *_CHARGE_ERRORS],
    confirm=True,
    phrases=["bag", "luggage", "suitcase"],
)
def update_reservation_baggages(
    ctx: Context,
    reservation_id: ReservationId,
    total_baggages: TotalBags,
    nonfree_baggages: PaidBags,
    payment_id: PaymentId,
) -> Any:
    """Set the number of checked bags. A credit or gift card pays for each paid bag that is added.

    The free allowance is not checked. Get the user's explicit yes first.
    """
    booking = find_booking(ctx, reservation_id)
    added = max(0, nonfree_baggages - booking.nonfree_baggages)
    charges = _charges(ctx, booking, payment_id, added * BAG_CENTS)

    ctx.effect(
        "reservation",
        update_booking,
        booking,
        total_baggages=total_baggages,
        nonfree_baggages=nonfree_baggages,
    )
    if charges:
        ctx.effect("payment", payments.collect, booking.id, charges)
    return get_reservation_details(ctx, reservation_id)


@service.write(
    effects=["reservation"],
    errors=["reservation_not_found", "wrong_passenger_count"],
    confirm=True,
    phrases=["passenger", "name change", "date of birth"],
)
def update_reservation_passengers(ctx: Context, reservation_id: ReservationId, passengers: Passengers) -> Any:
    """Replace a reservation's passengers with as many others. Get the user's explicit yes first."""
    booking = find_booking(ctx, reservation_id)
    if len(passengers) != len(booking.passengers):
        raise Refused(
            "wrong_passenger_count", f"The number of passengers must stay {len(booking.passengers)}."
        )

    ctx.effect("reservation", update_booking, booking, passengers=[each.model_dump() for each in passengers])
    return get_reservation_details(ctx, reservation_id)


def _charges(ctx: Context, booking: Booking, payment_id: str, cents: int) -> list[Payment]:
    """The method must be good even if nothing is due, but then no payment is recorded."""
    methods, charge = payments.methods_of(ctx, booking.user_id), Payment(payment_id, cents)
    if payment_id in methods and methods[payment_id].source == "certificate":
        raise Refused("certificate_not_accepted", "A certificate cannot pay for a change to a reservation.")
    payments.require_funds(methods, [charge])
    return [charge] if cents else []
