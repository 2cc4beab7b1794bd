"""Flights, users and reservations, as τ-bench's data files have them."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from statewitness_domains.tau.money import Cents, SignedCents
from statewitness_domains.tau.records import Address, CreditCard, Name, Record

Cabin = Literal["basic_economy", "economy", "business"]
FlightType = Literal["one_way", "round_trip"]
Insurance = Literal["yes", "no"]
Membership = Literal["regular", "silver", "gold"]
Count = Annotated[int, Field(ge=0, le=10**6)]
Day = Annotated[date, Field(lt=date.max)]


@dataclass(frozen=True)
class Seats(Record):
    basic_economy: Count
    economy: Count
    business: Count


@dataclass(frozen=True)
class Prices(Record):
    basic_economy: Cents
    economy: Cents
    business: Cents


@dataclass(frozen=True)
class Bookable(Record):
    status: Literal["available"]
    available_seats: Seats
    prices: Prices


@dataclass(frozen=True)
class Closed(Record):
    """No tool shows such a date, so its actual and estimated times are left unread."""

    __pydantic_config__ = ConfigDict(extra="ignore", strict=True)

    status: Literal["on time", "delayed", "flying", "landed", "cancelled"]


@dataclass(frozen=True)
class Flight(Record):
    flight_number: str
    origin: str
    destination: str
    scheduled_departure_time_est: str
    scheduled_arrival_time_est: str
    dates: dict[Day, Annotated[Bookable | Closed, Field(discriminator="status")]]


@dataclass(frozen=True)
class Prepaid(Record):
    source: Literal["gift_card", "certificate"]
    id: str
    amount: Cents


@dataclass(frozen=True)
class Passenger(Record):
    first_name: str
    last_name: str
    dob: str


@dataclass(frozen=True)
class User(Record):
    name: Name
    address: Address
    email: str
    dob: str
    payment_methods: dict[str, Annotated[CreditCard | Prepaid, Field(discriminator="source")]]
    saved_passengers: list[Passenger]
    membership: Membership
    reservations: list[str]


@dataclass(frozen=True)
class Segment(Record):
    origin: str
    destination: str
    flight_number: str
    date: str
    price: Cents


@dataclass(frozen=True)
class Payment(Record):
    payment_id: str
    amount: SignedCents
    """Negative for a refund."""


@dataclass(frozen=True)
class Reservation(Record):
    reservation_id: str
    user_id: str
    origin: str
    destination: str
    flight_type: FlightType
    cabin: Cabin
    flights: list[Segment]
    passengers: list[Passenger]
    payment_history: list[Payment]
    created_at: str
    total_baggages: Count
    nonfree_baggages: Count
    insurance: Insurance


@dataclass(frozen=True)
class Database(Record):
    flights: dict[str, Flight]
    users: dict[str, User]
    reservations: dict[str, Reservation]
