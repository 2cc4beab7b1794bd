"""The tables. A `position` only orders what a result lists, so grading ignores it.

τ-bench notices the order of a reservation's flights, passengers and payments, and our scores must be
comparable with its own: hence the ORDERED lists, and each payment's `line`. Every trial copies the whole
database, so tables have no rowid, and dates that cannot be booked, which no tool shows, have no row.
"""

from typing import get_args

import sqlalchemy as sa
from sqlalchemy import JSON, Column, Enum, ForeignKey, Integer, Table, Text

from statewitness_domains.tau.columns import ADDRESS, position, texts
from statewitness_domains.tau_airline.records import Cabin, FlightType, Insurance, Membership
from statewitness_sandbox import BOOKKEEPING, MONEY, ORDERED, payout

metadata = sa.MetaData()

CABINS: tuple[Cabin, ...] = get_args(Cabin)


flights = Table(
    "flights",
    metadata,
    Column("id", Text, primary_key=True),
    Column("origin", Text, nullable=False, index=True),
    *texts("destination", "departs", "arrives"),
    position(),
    sqlite_with_rowid=False,
)

departures = Table(
    "departures",
    metadata,
    Column("flight_id", ForeignKey(flights.c.id), primary_key=True),
    Column("date", Text, primary_key=True),
    *(Column(f"{cabin}_seats", Integer, nullable=False) for cabin in CABINS),
    *(Column(f"{cabin}_cents", Integer, nullable=False, info=MONEY) for cabin in CABINS),
    sqlite_with_rowid=False,
)

users = Table(
    "users",
    metadata,
    Column("id", Text, primary_key=True),
    *texts("first_name", "last_name", "email", "dob"),
    *texts(*ADDRESS),
    Column("saved_passengers", JSON, nullable=False, info=ORDERED),
    Column("membership", Enum(*get_args(Membership)), nullable=False),
    sqlite_with_rowid=False,
)

payment_methods = Table(
    "payment_methods",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", ForeignKey(users.c.id), nullable=False, index=True),
    Column("source", Enum("credit_card", "gift_card", "certificate"), nullable=False),
    Column("brand", Text),
    Column("last_four", Text),
    Column("balance_cents", Integer, info=payout(to="user_id")),
    position(),
    sqlite_with_rowid=False,
)

reservations = Table(
    "reservations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", ForeignKey(users.c.id), nullable=False, index=True),
    *texts("origin", "destination"),
    Column("flight_type", Enum(*get_args(FlightType)), nullable=False),
    Column("cabin", Enum(*CABINS), nullable=False),
    Column("flights", JSON, nullable=False, info=ORDERED),
    # For one passenger, on all the flights.
    Column("fare_cents", Integer, nullable=False, info=MONEY),
    Column("passengers", JSON, nullable=False, info=ORDERED),
    Column("created_at", Text, nullable=False, info=BOOKKEEPING),
    Column("total_baggages", Integer, nullable=False),
    Column("nonfree_baggages", Integer, nullable=False),
    Column("insurance", Enum(*get_args(Insurance)), nullable=False),
    Column("status", Enum("active", "cancelled"), nullable=False, default="active"),
    position(),
    sqlite_with_rowid=False,
)

payments = Table(
    "payments",
    metadata,
    Column("reservation_id", ForeignKey(reservations.c.id), primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("kind", Enum("payment", "refund"), nullable=False),
    # No foreign key: a certificate is gone once it is spent.
    Column("payment_id", Text, nullable=False),
    Column(
        "amount_cents", Integer, nullable=False, info=payout(to="payment_id", charge_if={"kind": "payment"})
    ),
    sqlite_with_rowid=False,
)
