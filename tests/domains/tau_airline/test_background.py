import json
import re
from functools import reduce
from operator import getitem

import pytest

from statewitness_sandbox import BadInput
from tests.domains.tau_airline.airline_world import DAY, airline_state, tiny_database


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("flights.OUT.flight_number", "IN"),
        (f"flights.OUT.dates.{DAY}", {"status": "available"}),
        ("flights.OUT.dates.someday", {"status": "landed"}),
        ("users.bob.payment_methods.gift", {"source": "gift_card", "id": "gift", "amount": 1}),
        ("users.bob.reservations", ["TRIP"]),
        ("reservations.TRIP.reservation_id", "TOUR"),
        ("reservations.TRIP.cabin", "first"),
        ("reservations.TRIP.total_baggages", 2**70),
    ],
)
def test_a_malformed_file_is_refused_with_the_place(tmp_path, place, value):
    database, (*parents, key) = tiny_database(), place.split(".")
    reduce(getitem, parents, database)[key] = value
    (tmp_path / "db.json").write_text(json.dumps(database))

    with pytest.raises(BadInput, match=re.escape(f"db.json: {place}")):
        airline_state(tmp_path / "db.json")


def test_a_scenario_without_data_is_told_what_to_set():
    with pytest.raises(BadInput, match="Set `data`"):
        airline_state(None)
