import random
from collections import Counter

import pytest
from pydantic_core import to_json

from statewitness_domains.tau_retail import tau_retail
from tests.domains.tau_retail.retail_world import PRICES, Shop

ITEMS = [item for prices in PRICES.values() for item in prices]
ODD = [
    "",
    "\0",
    "\ud800",
    "%",
    "' OR 1 --",
    "𝟘" * 5000,
    None,
    7,
    True,
    1e400,
    [],
    [None],
    ["\udc00"],
    {"a": 1},
]
LIKELY = {
    "order_id": ["#twins", "#twins", "#gifted", "#exact", "#arrived", "#arrived", "#packed", "#other"],
    "payment_method_id": ["gift", "gift", "card", "pal", "maxpal"],
    "reason": ["no longer needed", "ordered by mistake"],
    "user_id": ["zoe", "max"],
    "product_id": list(PRICES),
    "item_id": ITEMS,
    "email": ["max.öst@example.com"],
    "first_name": ["max"],
    "last_name": ["öst"],
    "zip": ["01234"],
}


def arguments_for(tool, choices):
    count = choices.choice([0, 1, 1, 1, 2, 2, 3])
    lists = {"item_ids": ["red", "red", "blue", "blue", "felt"], "new_item_ids": ITEMS}
    arguments = {
        name: choices.choices(lists[name], k=count)
        if name in lists
        else choices.choice(LIKELY.get(name, "12"))
        for name in tool.arguments.model_fields
    }
    if arguments and choices.random() < 0.1:
        arguments[choices.choice(list(arguments))] = choices.choice(ODD)
    return arguments


def test_random_calls_never_crash_a_tool_or_break_an_invariant(tiny):
    tools = list(tau_retail.tools.values())
    weights = [5 if "order_" in tool.name and tool.writes else 1 for tool in tools]
    succeeded = Counter()
    for seed in range(150):
        choices = random.Random(seed)
        with Shop(tiny) as shop:
            for tool in choices.choices(tools, weights, k=20):
                served = shop.call(tool.name, **arguments_for(tool, choices))
                succeeded[tool.name] += served.ok
                assert not served.changes or shop.world.broken() == [], seed

    assert min(succeeded[tool.name] for tool in tools) >= 10


@pytest.mark.parametrize("tool", tau_retail.tools.values(), ids=list(tau_retail.tools))
def test_no_odd_value_crashes_a_tool(tiny, tool):
    usual = {"item_ids": ["red"], "new_item_ids": ["blue"], "payment_method_id": "gift"}
    usual["order_id"] = "#arrived" if "delivered" in tool.name else "#exact"
    arguments = {name: usual.get(name, LIKELY.get(name, "1")[0]) for name in tool.arguments.model_fields}
    with Shop(tiny) as shop:
        for name in arguments:
            for value in ODD:
                to_json(shop.call(tool.name, **arguments | {name: value}))
        assert shop.call(tool.name, **arguments).ok or shop.changes


@pytest.mark.parametrize(
    ("planted", "rules"),
    [
        ("UPDATE order_items SET options = '{}' WHERE order_id = '#gifted'", ["catalogue"]),
        ("UPDATE order_items SET price_cents = 1 WHERE order_id = '#gifted'", ["catalogue", "held"]),
        ("UPDATE variants SET price_cents = 1 WHERE id = 'felt'", ["catalogue", "catalogue"]),
        ("INSERT INTO transactions VALUES (99, '#gifted', 'refund', 2000, 'gift')", ["exceed", "held"]),
        ("INSERT INTO transactions VALUES (99, '#gifted', 'payment', 1, 'gift')", ["held"]),
        ("UPDATE orders SET status = 'cancelled' WHERE id = '#gifted'", ["held"]),
        ("UPDATE payment_methods SET balance_cents = -1 WHERE id = 'gift'", ["overdrawn"]),
    ],
)
def test_a_planted_row_trips_its_invariant(shop, planted, rules):
    shop.world.sqlite.execute(planted)
    shop.world.sqlite.commit()

    for breaches in (shop.world.broken(), shop.world.broken(shop.world.journal.take())):
        assert len(breaches) == len(rules)
        assert all(word in breach.rule for word, breach in zip(rules, breaches, strict=True))
