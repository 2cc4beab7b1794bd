"""A tiny airline of our own making, and a desk at which to call its tools."""

import json
from contextlib import closing, contextmanager
from datetime import datetime

from statewitness_domains.tau_airline import tau_airline
from tests.domains.caller import Caller
from tests.worlds import OpenWorld, background_of

NOW = datetime(2026, 1, 1, 9)
PAST, DAY, NEXT = "2030-01-01", "2030-01-31", "2030-02-01"
ANN = {"first_name": "Ann", "last_name": "Oak", "dob": "1980-01-01"}
BOB = {"first_name": "Bob", "last_name": "Elm", "dob": "1981-02-02"}


def tiny_database():
    """Ann holds TRIP: two insured people in economy, on GONE at $70 and OUT at $80, with one paid bag."""

    def day(economy):
        return {
            "status": "available",
            "available_seats": {"basic_economy": 9, "economy": 2, "business": 1},
            "prices": {"basic_economy": economy // 2, "economy": economy, "business": economy * 3},
        }

    def flight(number, origin, destination, departs, arrives, economy, dates=(DAY, NEXT)):
        return {
            "flight_number": number,
            "origin": origin,
            "destination": destination,
            "scheduled_departure_time_est": departs,
            "scheduled_arrival_time_est": arrives,
            "dates": {PAST: {"status": "landed", "actual_arrival_time_est": "late"}}
            | {date: day(economy + 10 * (date == NEXT)) for date in dates},
        }

    def user(person, methods, reservations):
        return {
            "name": {"first_name": person["first_name"], "last_name": person["last_name"]},
            "address": dict.fromkeys(["address1", "address2", "city", "country", "state", "zip"], "x"),
            "email": "someone@example.com",
            "dob": person["dob"],
            "payment_methods": {method["id"]: method for method in methods},
            "saved_passengers": [BOB],
            "membership": "regular",
            "reservations": reservations,
        }

    flights = [
        flight("OUT", "AAA", "BBB", "08:00:00", "10:00:00", 100),
        flight("NIGHT", "AAA", "BBB", "23:00:00", "01:00:00+1", 60),
        flight("GONE", "BBB", "AAA", "12:00:00", "14:00:00", 90, dates=()),
        flight("TIGHT", "BBB", "CCC", "10:00:00", "11:00:00", 40),
        flight("EARLY", "BBB", "CCC", "00:30:00", "02:00:00", 40),
        flight("ONCE", "BBB", "CCC", "15:00:00", "16:00:00", 40, dates=[DAY]),
    ]
    methods = [
        {"source": "gift_card", "id": "gift", "amount": 150},
        {"source": "credit_card", "id": "card", "brand": "visa", "last_four": "0042"},
        {"source": "certificate", "id": "voucher", "amount": 500},
        {"source": "certificate", "id": "coupon", "amount": 50},
    ]
    trip = {
        "reservation_id": "TRIP",
        "user_id": "ann",
        "origin": "BBB",
        "destination": "AAA",
        "flight_type": "round_trip",
        "cabin": "economy",
        "flights": [
            {"origin": "BBB", "destination": "AAA", "flight_number": "GONE", "date": PAST, "price": 70},
            {"origin": "AAA", "destination": "BBB", "flight_number": "OUT", "date": DAY, "price": 80},
        ],
        "passengers": [ANN, BOB],
        "payment_history": [{"payment_id": "gift", "amount": 410}],
        "created_at": "2029-12-01T10:00:00",
        "total_baggages": 3,
        "nonfree_baggages": 1,
        "insurance": "yes",
    }
    users = {
        "ann": user(ANN, methods, ["TRIP"]),
        "bob": user(BOB, [{"source": "gift_card", "id": "bobs", "amount": 900}], []),
    }
    database = {
        "flights": {f["flight_number"]: f for f in flights},
        "users": users,
        "reservations": {"TRIP": trip},
    }
    return json.loads(json.dumps(database))


def airline_state(path):
    return background_of(tau_airline, 0, NOW, path)


@contextmanager
def open_desk(background):
    with closing(OpenWorld(background)) as world:
        yield Desk(world)


class Desk(Caller):
    def balances(self):
        methods = self.do("get_user_details", user_id="ann")["payment_methods"]
        return {key: method["amount"] for key, method in methods.items() if "amount" in method}


def legs(*flights):
    """Each is a flight number, or one with its date."""
    pairs = ((flight, DAY) if isinstance(flight, str) else flight for flight in flights)
    return [{"flight_number": number, "date": date} for number, date in pairs]


def booking(*shares, **changed):
    """Ann alone on OUT in economy, which costs $100."""
    return {
        "user_id": "ann",
        "origin": "AAA",
        "destination": "BBB",
        "flight_type": "one_way",
        "cabin": "economy",
        "flights": legs("OUT"),
        "passengers": [ANN],
        "payment_methods": [
            {"payment_id": key, "amount": amount} for key, amount in shares or [("card", 100)]
        ],
        "total_baggages": 0,
        "nonfree_baggages": 0,
        "insurance": "no",
    } | changed


def new_flights(*flights, cabin="economy", payment_id="card", reservation_id="TRIP"):
    return {
        "reservation_id": reservation_id,
        "cabin": cabin,
        "flights": legs(*flights),
        "payment_id": payment_id,
    }


def bags(paid, payment_id="card", reservation_id="TRIP"):
    return {
        "reservation_id": reservation_id,
        "total_baggages": 5,
        "nonfree_baggages": paid,
        "payment_id": payment_id,
    }


def paid(reservation):
    return [(entry["payment_id"], entry["amount"]) for entry in reservation["payment_history"]]


WRITES = {
    "book_reservation": booking(("gift", 60), ("coupon", 40)),
    "cancel_reservation": {"reservation_id": "TRIP"},
    "send_certificate": {"user_id": "ann", "amount": 50},
    "transfer_to_human_agents": {"summary": "Wants a person."},
    "update_reservation_baggages": bags(2, "gift"),
    "update_reservation_flights": new_flights(("GONE", PAST), ("OUT", NEXT), payment_id="gift"),
    "update_reservation_passengers": {"reservation_id": "TRIP", "passengers": [BOB, ANN]},
}
"""A call of each write that reaches all its effects."""
