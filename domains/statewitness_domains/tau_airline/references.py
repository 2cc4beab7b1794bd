"""The data files say some things twice, and the tables hold each once. The copies must agree."""

from collections.abc import Iterator

from statewitness_domains.tau_airline.records import Database


def broken_references(database: Database) -> Iterator[tuple[str, str, str]]:
    """Each contradiction: the part of the database, the place in it, and what is wrong."""
    for key, flight in database.flights.items():
        if key != flight.flight_number:
            yield "flights", f"{key}.flight_number", "it differs from its key"
    seen: set[str] = set()
    for user_id, user in database.users.items():
        for key, method in user.payment_methods.items():
            if key != method.id or key in seen:
                yield "users", f"{user_id}.payment_methods.{key}", "its id must be its key, and unique"
            seen.add(key)
        for key in user.reservations:
            if key not in database.reservations or database.reservations[key].user_id != user_id:
                yield "users", f"{user_id}.reservations", f"{key!r} is not a reservation of this user"
    for key, reservation in database.reservations.items():
        owner = database.users.get(reservation.user_id)
        if key != reservation.reservation_id:
            yield "reservations", f"{key}.reservation_id", "it differs from its key"
        if owner is None or key not in owner.reservations:
            yield "reservations", f"{key}.user_id", "no such user lists this reservation"
