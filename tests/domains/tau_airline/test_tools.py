import pytest

from tests.domains.tau_airline.airline_world import (
    ANN,
    BOB,
    DAY,
    NEXT,
    PAST,
    bags,
    booking,
    legs,
    new_flights,
    paid,
    tiny_database,
)

FLOWN = ("GONE", PAST)


def test_look_ups_give_back_what_was_loaded(desk):
    database = tiny_database()

    assert desk.do("get_user_details", user_id="ann") == database["users"]["ann"]
    assert desk.do("get_reservation_details", reservation_id="TRIP") == database["reservations"]["TRIP"]


def test_a_search_lists_what_can_be_booked_in_the_timetables_order(desk):
    def found(date):
        flights = desk.do("search_direct_flight", origin="AAA", destination="BBB", date=date)
        return [(flight["flight_number"], flight["prices"]["economy"]) for flight in flights]

    assert found(NEXT) == [("OUT", 110), ("NIGHT", 70)]
    assert found(PAST) == found("soon") == []


def test_a_connection_leaves_no_sooner_than_the_arrival_and_may_be_on_the_next_day(desk):
    pairs = desk.do("search_onestop_flight", origin="AAA", destination="CCC", date=DAY)

    assert [
        (a["flight_number"], b["flight_number"], b["date"], b["prices"]["economy"]) for a, b in pairs
    ] == [
        ("OUT", "TIGHT", DAY, 40),
        ("OUT", "ONCE", DAY, 40),
        ("NIGHT", "TIGHT", NEXT, 40),  # quoted at the first day's price
    ]


def test_a_booking_costs_fares_and_insurance_for_each_passenger_and_the_paid_bags(desk):
    trip = {"flights": legs("OUT", ("TIGHT", NEXT)), "passengers": [ANN, BOB], "insurance": "yes"}

    made = desk.do(
        "book_reservation",
        **booking(("gift", 99.99), ("card", 310.01), **trip, total_baggages=4, nonfree_baggages=1),
    )

    assert paid(made) == [("gift", 99.99), ("card", 310.01)]
    assert desk.balances()["gift"] == 50.01
    assert desk.do("get_reservation_details", reservation_id=made["reservation_id"]) == made


def test_bookings_take_the_next_ids_and_no_seats(desk):
    ids = [desk.do("book_reservation", **booking())["reservation_id"] for _ in range(4)]

    assert ids == ["HATHAT", "HATHAU", "HATHAV", "HATHAW"]
    assert desk.do("get_user_details", user_id="ann")["reservations"] == ["TRIP", *ids]
    assert {change.table for change in desk.changes} == {"reservations", "payments"}


def test_a_certificate_is_spent_whole_and_the_limit_of_one_is_left_to_the_agent(desk):
    desk.do("book_reservation", **booking(("voucher", 100), ("coupon", 0)))

    assert desk.balances() == {"gift": 150}
    assert desk.refusal("book_reservation", **booking(("voucher", 100))) == "payment_method_not_found"


def test_route_party_size_and_bag_allowance_are_left_to_the_agent(desk):
    odd = {"destination": "ZZZ", "cabin": "basic_economy", "passengers": [ANN] * 6, "total_baggages": 40}

    assert desk.do("book_reservation", **booking(("card", 300), **odd)).items() >= odd.items()


def test_further_keys_are_stored_but_cannot_set_a_price_or_an_airport(desk):
    flight = legs("OUT")[0] | {"price": 1, "price_cents": 1, "origin": "ZZZ", "seat": "2A"}

    made = desk.do("book_reservation", **booking(flights=[flight], passengers=[ANN | {"keys": 2}]))

    assert made["flights"] == [
        legs("OUT")[0] | {"price": 100, "origin": "AAA", "destination": "BBB", "seat": "2A"}
    ]
    assert made["passengers"] == [ANN | {"keys": 2}]


def test_a_kept_flight_keeps_its_price_even_once_flown(desk):
    changed = desk.do("update_reservation_flights", **new_flights(FLOWN, ("OUT", NEXT), payment_id="gift"))

    assert [leg["price"] for leg in changed["flights"]] == [70, 110]
    assert paid(changed) == [("gift", 410), ("gift", 60)]
    assert desk.balances()["gift"] == 90


def test_another_cabin_is_priced_afresh_and_refunded_but_not_recorded(desk):
    changed = desk.do(
        "update_reservation_flights", **new_flights("OUT", cabin="basic_economy", payment_id="gift")
    )

    assert (changed["cabin"], paid(changed)[-1]) == ("economy", ("gift", -200))
    assert desk.balances()["gift"] == 350


def test_the_same_flights_again_change_nothing(desk):
    desk.do("update_reservation_flights", **new_flights(FLOWN, "OUT"))

    assert desk.changes == []


def test_added_bags_are_charged_and_removed_ones_are_not_refunded(desk):
    desk.do("update_reservation_baggages", **bags(4, "gift"))
    changed = desk.do("update_reservation_baggages", **bags(0, "gift"))

    assert (changed["total_baggages"], changed["nonfree_baggages"]) == (5, 0)
    assert paid(changed) == [("gift", 410), ("gift", 150)]
    assert desk.balances()["gift"] == 0


def test_cancelling_reverses_each_entry_and_restores_no_balance(desk):
    desk.do("update_reservation_flights", **new_flights("OUT"))

    cancelled = desk.do("cancel_reservation", reservation_id="TRIP")

    assert cancelled["status"] == "cancelled"
    assert paid(cancelled) == [("gift", 410), ("card", -140), ("gift", -410), ("card", 140)]
    assert desk.balances()["gift"] == 150


def test_a_cancelled_reservation_can_be_cancelled_again_and_changed(desk):
    for _ in range(2):
        desk.do("cancel_reservation", reservation_id="TRIP")
    changed = desk.do("update_reservation_baggages", **bags(2))

    assert [amount for _, amount in paid(changed)] == [410, -410, -410, 410, 50]
    assert desk.world.breaches() == []


def test_certificates_take_the_first_free_id_and_can_be_spent(desk):
    def send(amount):
        return desk.do("send_certificate", user_id="ann", amount=amount)

    assert send(100) == "Certificate certificate_3221322 added to user ann with amount 100."
    assert send(25.0) == "Certificate certificate_3221323 added to user ann with amount 25.0."
    desk.do("book_reservation", **booking(("certificate_3221322", 100)))
    send(7)

    assert list(desk.balances().items())[-2:] == [("certificate_3221323", 25), ("certificate_3221322", 7)]


BOOK, FLIGHTS, BAGS = "book_reservation", "update_reservation_flights", "update_reservation_baggages"
PEOPLE = "update_reservation_passengers"


@pytest.mark.parametrize(
    ("tool", "arguments", "error"),
    [
        ("get_user_details", {"user_id": "ANN"}, "user_not_found"),
        ("get_reservation_details", {"reservation_id": "trip"}, "reservation_not_found"),
        ("cancel_reservation", {"reservation_id": "NONE"}, "reservation_not_found"),
        ("send_certificate", {"user_id": "nobody", "amount": 5}, "user_not_found"),
        ("send_certificate", {"user_id": "ann", "amount": 0.001}, "invalid_arguments"),
        (BOOK, booking(user_id="nobody"), "user_not_found"),
        (BOOK, booking(flights=legs("NONE")), "flight_unavailable"),
        (BOOK, booking(flights=legs("OUT", ("ONCE", NEXT))), "flight_unavailable"),
        (BOOK, booking(flights=legs(FLOWN)), "flight_unavailable"),
        (BOOK, booking(("card", 300), passengers=[ANN] * 3), "not_enough_seats"),
        (BOOK, booking(("gift", 50), ("bobs", 50)), "payment_method_not_found"),
        (BOOK, booking(("voucher", 50), ("voucher", 50)), "payment_method_not_found"),
        (BOOK, booking(("coupon", 100)), "insufficient_balance"),
        (BOOK, booking(("gift", 100), ("gift", 100), passengers=[ANN, BOB]), "insufficient_balance"),
        (BOOK, booking(("voucher", 99.99)), "wrong_total"),
        (BOOK, booking(("voucher", 500)), "wrong_total"),
        (FLIGHTS, new_flights("OUT", reservation_id="NONE"), "reservation_not_found"),
        (FLIGHTS, new_flights(FLOWN, "OUT", cabin="basic_economy"), "flight_unavailable"),
        (FLIGHTS, new_flights("OUT", cabin="business"), "not_enough_seats"),
        (FLIGHTS, new_flights("OUT", payment_id="bobs"), "payment_method_not_found"),
        (FLIGHTS, new_flights("OUT", payment_id="voucher"), "certificate_not_accepted"),
        (FLIGHTS, new_flights(FLOWN, "OUT", ("OUT", NEXT), payment_id="gift"), "insufficient_balance"),
        (BAGS, bags(1, reservation_id="NONE"), "reservation_not_found"),
        (BAGS, bags(1, "bobs"), "payment_method_not_found"),
        (BAGS, bags(1, "voucher"), "certificate_not_accepted"),
        (BAGS, bags(5, "gift"), "insufficient_balance"),
        (PEOPLE, {"reservation_id": "NONE", "passengers": [ANN]}, "reservation_not_found"),
        (PEOPLE, {"reservation_id": "TRIP", "passengers": [ANN]}, "wrong_passenger_count"),
    ],
)
def test_a_refused_call_leaves_nothing_behind(desk, tool, arguments, error):
    assert desk.refusal(tool, **arguments) == error
