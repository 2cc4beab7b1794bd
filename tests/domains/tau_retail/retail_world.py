"""A tiny invented shop, and what the tests need to drive a world and read its diff."""

import json
from collections import Counter
from datetime import datetime

from statewitness_domains.tau_retail import tau_retail
from statewitness_sandbox.contracts.change import fold
from tests.domains.caller import Caller
from tests.worlds import OpenWorld, background_of

NOW = datetime(2026, 3, 10, 9)
HOME = {
    "address1": "1 Quay Rd",
    "address2": "",
    "city": "Erie",
    "country": "USA",
    "state": "PA",
    "zip": "01234",
}
AWAY = HOME | {"address1": "9 Fell Way", "zip": "99999"}
PRICES = {
    "mug": {"red": 10.1, "blue": 19.99, "green": 40.1, "white": 10.1, "gold": 99.0, "gone": 5.0},
    "hat": {"felt": 0.3, "straw": 0.1},
}


def _order(order_id, user_id, status, item_ids, method):
    items = [
        {
            "name": kind.title(),
            "product_id": kind,
            "item_id": item,
            "price": prices[item],
            "options": {"look": item, "kind": kind},
        }
        for item in item_ids
        for kind, prices in PRICES.items()
        if item in prices
    ]
    total = round(sum(item["price"] for item in items), 2)
    return {
        "order_id": order_id,
        "user_id": user_id,
        "address": HOME,
        "items": items,
        "status": status,
        "fulfillments": [] if status == "pending" else [{"tracking_id": ["T1"], "item_ids": item_ids}],
        "payment_history": [{"transaction_type": "payment", "amount": total, "payment_method_id": method}],
    }


def tiny_database():
    orders = [
        _order("#twins", "zoe", "pending", ["red", "felt", "red", "blue"], "card"),
        _order("#gifted", "zoe", "pending", ["blue"], "gift"),
        _order("#exact", "zoe", "pending", ["blue", "red"], "card"),
        _order("#arrived", "zoe", "delivered", ["red", "red", "blue", "felt"], "card"),
        _order("#packed", "zoe", "processed", ["red"], "card"),
        _order("#other", "max", "pending", ["red"], "maxpal"),
    ]
    methods = {
        "zoe": [
            {"source": "paypal", "id": "pal"},
            {"source": "gift_card", "id": "gift", "balance": 30.09},
            {"source": "credit_card", "id": "card", "brand": "visa", "last_four": "0042"},
        ],
        "max": [{"source": "paypal", "id": "maxpal"}],
    }
    users = {
        key: {
            "user_id": key,
            "name": {"first_name": first_name, "last_name": "Öst"},
            "address": HOME,
            "email": f"{first_name}.Öst@example.com",
            "payment_methods": {method["id"]: method for method in methods[key]},
            "orders": [order["order_id"] for order in orders if order["user_id"] == key],
        }
        for key, first_name in [("zoe", "Zoë"), ("max", "Max")]
    }
    products = {
        kind: {
            "name": kind.title(),
            "product_id": kind,
            "variants": {
                item: {
                    "item_id": item,
                    "options": {"look": item, "kind": kind},
                    "available": item != "gone",
                    "price": price,
                }
                for item, price in prices.items()
            },
        }
        for kind, prices in PRICES.items()
    }
    database = {"products": products, "users": users, "orders": {o["order_id"]: o for o in orders}}
    return json.loads(json.dumps(database))


def state_of(path):
    return background_of(tau_retail, 0, NOW, path)


class Shop(Caller):
    """One trial's world, as a context manager."""

    def __init__(self, initial_state):
        super().__init__(OpenWorld(initial_state))

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.world.close()

    def graded(self):
        """The net diff as grading sees it: no bookkeeping, and new rows without their keys."""
        rows = Counter()
        for diff in fold(self.changes):
            table = tau_retail.tables[diff.table]
            names = [n for n in diff.fields if not table.columns[n].bookkeeping and n not in table.key]
            key = diff.key if diff.before else None
            rows[json.dumps([diff.table, key, {name: diff.after[name] for name in names}])] += 1
        return rows


def swap(order_id, pairs, method="card"):
    return {
        "order_id": order_id,
        "item_ids": [old for old, _ in pairs],
        "new_item_ids": [new for _, new in pairs],
        "payment_method_id": method,
    }
