"""The flights of a reservation, each with the price that one passenger pays."""

from collections.abc import Sequence
from typing import Any, TypedDict, cast

from statewitness_domains.tau_airline.parameters import FlightChoice
from statewitness_domains.tau_airline.prices import in_dollars
from statewitness_domains.tau_airline.records import Cabin
from statewitness_domains.tau_airline.timetable import find_departure
from statewitness_sandbox import Context, Refused

ERRORS = ("flight_unavailable", "not_enough_seats")


class Leg(TypedDict):
    """One item of the `flights` column."""

    flight_number: str
    date: str
    origin: str
    destination: str
    price_cents: int


def plan_legs(
    ctx: Context, choices: Sequence[FlightChoice], cabin: Cabin, seats: int, held: Sequence[Leg] = ()
) -> list[Leg]:
    """A flight among those `held` keeps its old price, and need not be open for booking."""
    by_flight = {(leg["flight_number"], leg["date"]): leg for leg in reversed(held)}
    legs = []
    for choice in choices:
        leg = by_flight.get((choice.flight_number, choice.date)) or _new_leg(ctx, choice, cabin, seats)
        sent = {name: value for name, value in choice if name != "price"}
        legs.append(
            cast(Leg, sent | {name: value for name, value in leg.items() if name in Leg.__annotations__})
        )
    return legs


def fare_cents(legs: Sequence[Leg]) -> int:
    return sum(leg["price_cents"] for leg in legs)


def itinerary_columns(legs: Sequence[Leg]) -> dict[str, Any]:
    return {"flights": legs, "fare_cents": fare_cents(legs)}


def shown_leg(leg: Leg) -> dict[str, object]:
    rest = {name: value for name, value in leg.items() if name != "price_cents"}
    return rest | {"price": in_dollars(leg["price_cents"])}


def _new_leg(ctx: Context, choice: FlightChoice, cabin: Cabin, seats: int) -> Leg:
    departure = find_departure(ctx, choice.flight_number, choice.date)
    name = f"Flight {choice.flight_number[:40]} on {choice.date[:40]}"
    if departure is None:
        raise Refused("flight_unavailable", f"{name} does not exist, or is not open for booking.")
    if departure.seats[cabin] < seats:
        raise Refused("not_enough_seats", f"{name} has {departure.seats[cabin]} seats left in {cabin}.")
    return Leg(
        flight_number=choice.flight_number,
        date=choice.date,
        origin=departure.origin,
        destination=departure.destination,
        price_cents=departure.cents[cabin],
    )
