"""Airports, and the flights that can be booked."""

import datetime
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, bindparam, select

from statewitness_domains.tau_airline.parameters import Date, Destination, Origin
from statewitness_domains.tau_airline.prices import in_dollars
from statewitness_domains.tau_airline.records import Cabin
from statewitness_domains.tau_airline.tables import CABINS, departures, flights
from statewitness_sandbox import Context, Service

service = Service("timetable")

_AIRPORTS = {
    "ATL": "Atlanta",
    "BOS": "Boston",
    "CLT": "Charlotte",
    "DEN": "Denver",
    "DFW": "Dallas",
    "DTW": "Detroit",
    "EWR": "Newark",
    "IAH": "Houston",
    "JFK": "New York",
    "LAS": "Las Vegas",
    "LAX": "Los Angeles",
    "LGA": "LaGuardia",
    "MCO": "Orlando",
    "MIA": "Miami",
    "MSP": "Minneapolis",
    "ORD": "Chicago",
    "PHL": "Philadelphia",
    "PHX": "Phoenix",
    "SEA": "Seattle",
    "SFO": "San Francisco",
}

_ON_DATE = (
    select(
        *flights.c["id", "origin", "destination", "departs", "arrives"],
        *(departures.c[f"{cabin}_{what}"] for what in ("seats", "cents") for cabin in CABINS),
    )
    .select_from(flights.join(departures))
    .where(departures.c.date == bindparam("day"))
    .order_by(flights.c.position)
)
_NUMBERED = _ON_DATE.where(flights.c.id == bindparam("number"))
_FROM = _ON_DATE.where(flights.c.origin == bindparam("start"))
_BETWEEN = _FROM.where(flights.c.destination == bindparam("end"))


@dataclass(frozen=True)
class Departure:
    flight_number: str
    origin: str
    destination: str
    departs: str
    arrives: str
    """Ends in "+1" if it is on the next day."""
    seats: dict[Cabin, int]
    cents: dict[Cabin, int]

    def shown(self, **more: str) -> dict[str, Any]:
        return {
            "flight_number": self.flight_number,
            "origin": self.origin,
            "destination": self.destination,
            "scheduled_departure_time_est": self.departs,
            "scheduled_arrival_time_est": self.arrives,
            "status": "available",
            "available_seats": self.seats,
            "prices": {cabin: in_dollars(cents) for cabin, cents in self.cents.items()},
            **more,
        }


@service.read()
def list_all_airports(ctx: Context) -> dict[str, str]:
    """List the code and city of every airport that the airline serves."""
    return _AIRPORTS


@service.read()
def search_direct_flight(ctx: Context, origin: Origin, destination: Destination, date: Date) -> Any:
    """Find the nonstop flights that can be booked on a day, with seats and prices for each cabin."""
    return [found.shown() for found in _find(ctx, _BETWEEN, date, start=origin, end=destination)]


@service.read()
def search_onestop_flight(ctx: Context, origin: Origin, destination: Destination, date: Date) -> Any:
    """Find pairs of connecting flights that leave on a day, with seats and prices for each cabin."""
    pairs = []
    for first in _find(ctx, _FROM, date, start=origin):
        onward = _day_after(date) if first.arrives.endswith("+1") else date
        # τ-bench quotes the first day's seats and prices even for a flight on the next. Agents that
        # it recorded acted on those, so we quote them too. A booking is charged the true price.
        pairs += [
            [first.shown(date=date), second.shown(date=onward)]
            for second in _find(ctx, _BETWEEN, date, start=first.destination, end=destination)
            if first.arrives <= second.departs and find_departure(ctx, second.flight_number, onward)
        ]
    return pairs


def find_departure(ctx: Context, flight_number: str, date: str) -> Departure | None:
    return next(iter(_find(ctx, _NUMBERED, date, number=flight_number)), None)


def _find(ctx: Context, query: Select[*tuple[Any, ...]], date: str, **values: str) -> list[Departure]:
    return [
        Departure(
            number,
            origin,
            destination,
            departs,
            arrives,
            seats=dict(zip(CABINS, by_cabin[: len(CABINS)], strict=True)),
            cents=dict(zip(CABINS, by_cabin[len(CABINS) :], strict=True)),
        )
        for number, origin, destination, departs, arrives, *by_cabin in ctx.sql(query, day=date, **values)
    ]


def _day_after(date: str) -> str:
    return str(datetime.date.fromisoformat(date) + datetime.timedelta(days=1))
