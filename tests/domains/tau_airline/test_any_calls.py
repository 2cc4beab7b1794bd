import copy
import random
from collections import Counter

from pydantic_core import to_json

from statewitness_domains.tau_airline import tau_airline
from tests.domains.tau_airline.airline_world import DAY, NEXT, PAST, WRITES, booking, open_desk

ROUTE = {"origin": "AAA", "destination": "CCC", "date": DAY}
CALLS = [
    *WRITES.items(),
    ("book_reservation", booking()),
    ("book_reservation", booking(("card", 130), ("gift", -30))),
    ("calculate", {"expression": "1 + 1"}),
    ("get_reservation_details", {"reservation_id": "TRIP"}),
    ("get_user_details", {"user_id": "ann"}),
    ("list_all_airports", {}),
    ("search_direct_flight", ROUTE),
    ("search_onestop_flight", ROUTE),
    ("think", {"thought": "Hm."}),
]
LIKELY = {
    "reservation_id": ["HATHAT", "HATHAU"],
    "payment_id": ["card", "gift", "voucher", "certificate_3221322", "bobs"],
    "cabin": ["basic_economy", "business"],
    "date": [PAST, NEXT],
    "nonfree_baggages": [-1, 0, 3, 10**9],
    "flights": [[]],
}
ODD = [
    None,
    True,
    "",
    "\ud800",
    "\0",
    "9" * 5000,
    -1,
    0.001,
    2**53,
    10**400,
    1e308,
    float("nan"),
    [],
    [[]],
    {},
]
KEYS = ["keys", "price", "price_cents", "model_dump", "__class__", "\ud800"]


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def altered(arguments, choices):
    arguments = copy.deepcopy(arguments)
    for holder, key in list(places(arguments)):
        if key in LIKELY and choices.random() < 0.25:
            holder[key] = copy.deepcopy(choices.choice(LIKELY[key]))
    if arguments and choices.random() < 0.5:
        holder, key = choices.choice(list(places(arguments)))
        if isinstance(holder, dict) and choices.random() < 0.3:
            key = choices.choice(KEYS)
        holder[key] = copy.deepcopy(choices.choice(ODD))
    return arguments


def test_no_call_crashes_a_tool_or_breaks_an_invariant(tiny_airline):
    choices, done = random.Random(0), Counter()
    for _ in range(120):
        with open_desk(tiny_airline) as desk:
            for tool, arguments in choices.choices(CALLS, k=25):
                served = desk.call(tool, **altered(arguments, choices))
                to_json(served)
                done[tool] += served.ok

            assert desk.world.broken() == []

    assert all(done[tool] > 20 for tool in tau_airline.tools), done
