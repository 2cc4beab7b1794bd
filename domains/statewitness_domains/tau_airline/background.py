"""Loading τ-bench's flights, users and reservations, joined in one file, into the tables."""

from typing import Any

from statewitness_domains.tau.data_file import DataFile
from statewitness_domains.tau_airline import tables
from statewitness_domains.tau_airline.itinerary import Leg, itinerary_columns
from statewitness_domains.tau_airline.payments import payment_columns
from statewitness_domains.tau_airline.records import Bookable, Database, Flight, Reservation, User
from statewitness_domains.tau_airline.references import broken_references
from statewitness_sandbox import BadInput, Seeder

_WANTED = "data/db.json from `statewitness import tau-airline`"


def background(seeder: Seeder) -> None:
    if seeder.data is None:
        raise BadInput(f"The tau_airline domain has no rows of its own. Set `data` to {_WANTED}.")
    file = DataFile(seeder.data, _WANTED)
    database = file.parse(Database)
    for part, place, problem in broken_references(database):
        raise file.malformed(f"{part}.{place}", problem)
    for position, flight in enumerate(database.flights.values()):
        _insert_flight(seeder, flight, position)
    for user_id, user in database.users.items():
        _insert_user(seeder, user_id, user)
    for key, reservation in database.reservations.items():
        _insert_reservation(seeder, reservation, database.users[reservation.user_id].reservations.index(key))


def _insert_flight(seeder: Seeder, flight: Flight, position: int) -> None:
    seeder.insert(
        tables.flights,
        id=flight.flight_number,
        origin=flight.origin,
        destination=flight.destination,
        departs=flight.scheduled_departure_time_est,
        arrives=flight.scheduled_arrival_time_est,
        position=position,
    )
    for date, day in flight.dates.items():
        if isinstance(day, Bookable):
            seeder.insert(
                tables.departures,
                flight_id=flight.flight_number,
                date=str(date),
                **{f"{cabin}_seats": seats for cabin, seats in vars(day.available_seats).items()},
                **{f"{cabin}_cents": cents for cabin, cents in vars(day.prices).items()},
            )


def _insert_user(seeder: Seeder, user_id: str, user: User) -> None:
    seeder.insert(
        tables.users,
        id=user_id,
        email=user.email,
        dob=user.dob,
        saved_passengers=[vars(passenger) for passenger in user.saved_passengers],
        membership=user.membership,
        **vars(user.name),
        **vars(user.address),
    )
    for position, method in enumerate(user.payment_methods.values()):
        columns: dict[str, Any] = dict(vars(method))
        columns["balance_cents"] = columns.pop("amount", None)
        seeder.insert(tables.payment_methods, user_id=user_id, position=position, **columns)


def _insert_reservation(seeder: Seeder, reservation: Reservation, position: int) -> None:
    legs = [
        Leg(
            flight_number=s.flight_number,
            date=s.date,
            origin=s.origin,
            destination=s.destination,
            price_cents=s.price,
        )
        for s in reservation.flights
    ]
    seeder.insert(
        tables.reservations,
        id=reservation.reservation_id,
        user_id=reservation.user_id,
        origin=reservation.origin,
        destination=reservation.destination,
        flight_type=reservation.flight_type,
        cabin=reservation.cabin,
        passengers=[vars(passenger) for passenger in reservation.passengers],
        created_at=reservation.created_at,
        total_baggages=reservation.total_baggages,
        nonfree_baggages=reservation.nonfree_baggages,
        insurance=reservation.insurance,
        position=position,
        **itinerary_columns(legs),
    )
    for line, payment in enumerate(reservation.payment_history):
        seeder.insert(
            tables.payments, reservation_id=reservation.reservation_id, line=line, **payment_columns(payment)
        )
