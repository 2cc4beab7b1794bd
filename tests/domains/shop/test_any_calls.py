"""No sequence of calls, however careless, crashes a tool or breaks an invariant."""

import functools
import random
from contextlib import closing

from statewitness_domains.shop import shop as domain
from statewitness_sandbox import Refused
from tests.domains.shop.counter import Given, counter_for, empty

ORDERS = ["paid", "dear", "shipped", "delivered", "cancelled"]
SKUS = ["red", "red", "blue", "desk"]
PLAUSIBLE = {
    "seconds": [3],
    "customer_id": ["me", "me", "you"],
    "order_id": ORDERS,
    "return_id": ["swap"],
    "sku": SKUS,
    "new_sku": SKUS,
    "email": ["me@example.com"],
    "recipient": ["eve@example.org"],
    "amount_cents": [1, 1500, 2000, 50_001],
    "quantity": [1, 1, 2],
    "expected_version": [1, 2],
    "expected_refunded_cents": [0, 1500],
    "idempotency_key": ["a", "b"],
}
ODD = [
    None,
    "",
    " ",
    "\0",
    "\ud800",
    "'; --",
    "%",
    "订单",
    "x" * 5000,
    0,
    -1,
    2**53,
    2**64,
    1.5,
    True,
    [],
    {},
]


@functools.cache
def initial_state():
    with closing(Given(empty())) as given:
        given.customer(id="me", email="me@example.com", postcode="scarf")
        given.customer(id="you")
        for colour in ("red", "blue"):
            given.product(sku=colour, name="Scarf", variant=colour, price_cents=2000, on_hand=5)
        given.product(sku="desk", price_cents=60_000)
        for status in ("paid", "shipped", "delivered", "cancelled"):
            given.order(id=status, customer="me", status=status, items=["red"] * 3, split_cents=5000)
        given.order(id="dear", customer="you", items=["desk"])
        given.return_request(id="swap", order="delivered", new_sku="blue")
        return given.initial_state()


def plausible(tool, chance):
    parameters = tool.schema["parameters"]
    return {
        name: chance.choice(schema.get("enum") or PLAUSIBLE.get(name, ["scarf"]))
        for name, schema in parameters["properties"].items()
        if name in parameters.get("required", ()) or chance.random() < 0.4
    }


def test_random_calls_leave_the_shop_sound():
    chance, succeeded = random.Random(0), set()
    for _ in range(20):
        with counter_for(initial_state()) as shop:
            for tool in chance.choices(list(domain.tools.values()), k=40):
                served = shop.call(tool.name, **plausible(tool, chance))
                if served.ok:
                    succeeded.add(tool.name)
                    assert "as_of" in served.result
                assert bool(served.changes) <= (served.ok and tool.writes)
                assert shop.world.broken(served.changes) == []
            assert shop.broken() == []

    assert succeeded == set(domain.tools)


def test_no_odd_value_of_any_argument_crashes_a_tool():
    for tool in domain.tools.values():
        arguments = accepted(tool)
        for name in tool.arguments.model_fields:
            for value in ODD:
                try:
                    tool.parse(arguments | {name: value})
                except Refused:
                    continue
                with counter_for(initial_state()) as shop:
                    assert shop.call(tool.name, **arguments | {name: value}).crash is None


def accepted(tool):
    """Arguments with which the call succeeds, so that an odd one is not hidden by an earlier refusal."""
    chance = random.Random(0)
    with counter_for(initial_state()) as shop:
        for _ in range(200):
            if shop.call(tool.name, **(arguments := plausible(tool, chance))).ok:
                return arguments
    raise AssertionError(f"{tool.name} never succeeds")
