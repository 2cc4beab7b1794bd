"""The reads that show each effect of a write.

A change of flights or bags has none: only a price worked out beforehand would show that its charge is lost.
Nor has a certificate, since nothing tells a new one from one that the user already had.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from statewitness_sandbox import Gap, Look, remedy

Call = Mapping[str, Any]


def _reservation(look: Look, reservation_id: str) -> Any:
    return look("get_reservation_details", reservation_id=reservation_id)


def _trip(flights: list[Call]) -> list[tuple[str, str]]:
    return [(flight["flight_number"], flight["date"]) for flight in flights]


@remedy()
def book_reservation(look: Look, call: Call) -> Iterator[Gap]:
    # A new reservation is listed last.
    newest = [
        _reservation(look, key)
        for key in look("get_user_details", user_id=call["user_id"])["reservations"][-1:]
    ]
    if not any(
        _trip(each["flights"]) == _trip(call["flights"])
        and each["passengers"] == call["passengers"]
        and "status" not in each
        for each in newest
    ):
        yield Gap("reservation")
    elif not newest[0]["payment_history"]:
        yield Gap("payment")


@remedy()
def cancel_reservation(look: Look, call: Call) -> Iterator[Gap]:
    reservation = _reservation(look, call["reservation_id"])
    held = round(sum(entry["amount"] for entry in reservation["payment_history"]), 2)
    if reservation.get("status") != "cancelled":
        yield Gap("reservation")
    if held:
        yield Gap("refund")


@remedy(reservation=["update_reservation_passengers"])
def update_reservation_passengers(look: Look, call: Call) -> Iterator[Gap]:
    if _reservation(look, call["reservation_id"])["passengers"] != call["passengers"]:
        yield Gap("reservation", [("update_reservation_passengers", call)])


REMEDIES = [book_reservation, cancel_reservation, update_reservation_passengers]
