"""Our tools against what τ²-bench answered. Its faults are corrected here, from its data alone."""

import copy
import itertools
import json
from collections import Counter

import pytest

from statewitness_domains.tau_retail import tau_retail
from tests.domains.tau_retail.retail_world import Shop, state_of, swap

pytestmark = pytest.mark.tau

DATABASE = "tau2-bench/data/tau2/domains/retail/db.json"
WRONGLY_ACCEPTED = {"empty_item_list_accepted": "no_items", "exchange_for_same_item_accepted": "same_item"}
UNSET = dict.fromkeys(
    [
        "cancel_reason",
        "exchange_items",
        "exchange_new_items",
        "exchange_payment_method_id",
        "exchange_price_difference",
        "return_items",
        "return_payment_method_id",
    ]
)
READERS = {"orders": ("get_order_details", "order_id"), "users": ("get_user_details", "user_id")}
OUR_CODE = {
    "Non-": "wrong_status",
    "Order not found": "order_not_found",
    "User not found": "user_not_found",
    "Product not found": "product_not_found",
    "Item not found": "item_not_found",
    "Variant not found": "item_not_found",
    "Payment method not found": "payment_method_not_found",
    "not found or available": "item_unavailable",
    "Insufficient": "insufficient_balance",
    "should be the original": "not_original_payment_method",
    "different from the current": "same_payment_method",
    "different from the old": "same_item",
    "Invalid reason": "invalid_reason",
    "RetailTools.": "invalid_arguments",
    "division by zero": "division_by_zero",
}


@pytest.fixture(scope="module")
def retail(tau):
    return state_of(tau / DATABASE)


@pytest.fixture(scope="module")
def seed(tau):
    database = json.loads((tau / DATABASE).read_bytes())
    database["orders"] = {key: order | UNSET for key, order in database["orders"].items()}
    return database


def recordings(tau, name):
    return [json.loads(line) for line in (tau / "expected" / name).read_bytes().splitlines()]


def recorded_end(seed, recording):
    """Every user and order that the recording changed or wrote to, as τ²-bench left it."""
    named = {tuple(change["path"].split("/")[1:3]) for change in recording["db_changes"]}
    for call in recording["calls"]:
        if not call["error"] and (order := seed["orders"].get(call["arguments"].get("order_id"))):
            named |= {("orders", order["order_id"]), ("users", order["user_id"])}
    end = {(table, key): copy.deepcopy(seed[table][key]) for table, key in named}
    for change in recording["db_changes"]:
        _, table, key, *steps, last = (part.replace("~1", "/") for part in change["path"].split("/"))
        place = end[table, key]
        for step in steps:
            place = place[int(step) if isinstance(place, list) else step]
        if isinstance(place, list):
            place.insert(int(last), change["new"])
        elif change["op"] == "remove":
            del place[last]
        else:
            place[last] = change["new"]
    return end


def corrected(record, seed, marks):
    """An order or a user as it would be without the faults marked on the calls that wrote to it."""
    record = copy.deepcopy(record)
    if "items" in record:
        bugs = marks.get(record["order_id"], ())
        if "last_variant_price_options" in bugs:
            for item in record["items"]:
                variant = seed["products"][item["product_id"]]["variants"][item["item_id"]]
                item.update(price=variant["price"], options=variant["options"])
        if "float_money_noise" in bugs:
            for entry in record["payment_history"]:
                entry["amount"] = round(entry["amount"], 2)
        if "cancel_refunds_every_history_row" in bugs:
            # Paid, paid by another method, first one refunded: only the second is left to refund.
            moved = record["payment_history"][:3]
            record["payment_history"] = [*moved, moved[1] | {"transaction_type": "refund"}]
        if WRONGLY_ACCEPTED.keys() & bugs:
            return seed["orders"][record["order_id"]]
    return record


def correct_balances(end, seed):
    """A gift card holds what it began with, less new payments, plus new refunds."""
    moved = Counter()
    for (table, key), order in end.items():
        if table == "orders":
            for entry in order["payment_history"][len(seed[table][key]["payment_history"]) :]:
                sign = 1 if entry["transaction_type"] == "refund" else -1
                moved[entry["payment_method_id"]] += sign * entry["amount"]
    for (table, key), user in end.items():
        for name, method in user["payment_methods"].items() if table == "users" else ():
            if "balance" in method:
                method["balance"] = round(
                    seed[table][key]["payment_methods"][name]["balance"] + moved[name], 2
                )


def exchanged(seed, order_id, item_ids, new_item_ids, payment_method_id):
    """The policy's answer to a valid exchange on an untouched order."""
    variants = {key: v for product in seed["products"].values() for key, v in product["variants"].items()}
    new, old = (sum(variants[key]["price"] for key in keys) for keys in (new_item_ids, item_ids))
    return seed["orders"][order_id] | {
        "status": "exchange requested",
        "exchange_items": sorted(item_ids),
        "exchange_new_items": sorted(new_item_ids),
        "exchange_payment_method_id": payment_method_id,
        "exchange_price_difference": round(new - old, 2),
    }


def check_call(shop, call, seed, marks, unblocked):
    served = shop.call(call["name"], **call["arguments"])
    if codes := [WRONGLY_ACCEPTED[bug] for bug in call["bugs"] if bug in WRONGLY_ACCEPTED]:
        assert [served.result.get("error")] == codes
    elif "downstream_of_bug" in call["bugs"] and call["error"] and "Non-delivered" in call["result"]:
        # Their order was used up by a request that should have been refused. Ours is still delivered.
        assert WRONGLY_ACCEPTED.keys() & marks[call["arguments"]["order_id"]]
        order = unblocked["orders", call["arguments"]["order_id"]] = exchanged(seed, **call["arguments"])
        assert json.dumps(served.result) == json.dumps(order)
    elif call["error"]:
        assert not served.ok, call
        codes = [code for words, code in OUR_CODE.items() if words in call["result"]]
        pairs = zip(*(call["arguments"].get(name, ()) for name in ("item_ids", "new_item_ids")), strict=False)
        if codes and any(old == new for old, new in pairs):
            codes.append("same_item")  # a second fault of the call, which τ²-bench's exchange overlooks
        assert not codes or served.result["error"] in codes, call
    else:
        expected = corrected(call["result"], seed, marks) if call["bugs"] else call["result"]
        # As text, so that the order of keys counts, and 5 is not 5.0.
        assert json.dumps(served.result) == json.dumps(expected), call


@pytest.mark.parametrize(("name", "count"), [("retail_gold.jsonl", 114), ("retail_calls.jsonl", 280)])
def test_every_recorded_call_gives_the_right_answer_and_changes(tau, retail, seed, name, count):
    recorded = recordings(tau, name)
    assert len(recorded) == count
    for recording in recorded:
        marks, unblocked = {}, {}
        with Shop(retail) as shop:
            for call in recording["calls"]:
                marks.setdefault(call["arguments"].get("order_id"), set()).update(call["bugs"])
                check_call(shop, call, seed, marks, unblocked)

            end = {key: corrected(row, seed, marks) for key, row in recorded_end(seed, recording).items()}
            if any("cancel_refunds_every_history_row" in bugs for bugs in marks.values()):
                correct_balances(end, seed)
            for (table, key), expected in (end | unblocked).items():
                tool, parameter = READERS[table]
                assert shop.do(tool, **{parameter: key}) == expected
            for change in shop.changes:
                rows = [(change.table, change.key), *change.under]
                touched = {(table, key["id"]) for table, key in rows if table in READERS}
                assert change.table == "handoffs" or (touched and touched <= end.keys()), change
            assert shop.world.breaches() == []


def test_the_whole_database_reads_back_as_it_was_written(retail, seed):
    with Shop(retail) as shop:
        assert shop.world.broken() == []
        for table, (tool, parameter) in (
            READERS | {"products": ("get_product_details", "product_id")}
        ).items():
            for key, expected in seed[table].items():
                assert json.dumps(shop.do(tool, **{parameter: key})) == json.dumps(expected)


def test_reordering_the_pairs_of_a_gold_call_changes_nothing_that_is_graded(tau, retail):
    calls = [
        call
        for recording in recordings(tau, "retail_gold.jsonl")
        for call in recording["calls"]
        if not call["error"] and len(call["arguments"].get("new_item_ids", ())) > 1
    ]
    assert len(calls) == 9
    for call in calls:
        given, diffs = call["arguments"], []
        for pairs in itertools.permutations(zip(given["item_ids"], given["new_item_ids"], strict=True)):
            with Shop(retail) as shop:
                shop.do(call["name"], **swap(given["order_id"], pairs, given["payment_method_id"]))
                diffs.append(shop.graded())
        assert all(diff == diffs[0] for diff in diffs)


def test_the_tools_have_the_recorded_signatures(tau):
    signatures = json.loads((tau / "expected" / "tool_signatures.json").read_bytes())["retail"]

    assert tau_retail.tools.keys() == signatures.keys()
    for name, signature in signatures.items():
        ours = tau_retail.tools[name].schema["parameters"]
        bare = [
            (n, {k: v for k, v in p.items() if k != "description"}) for n, p in ours["properties"].items()
        ]
        assert bare == list(signature["properties"].items())
        assert ours.get("required") == signature.get("required")
