"""The rules, on cases that the recordings lack."""

import itertools

import pytest

from statewitness_domains.tau_retail import tau_retail
from statewitness_sandbox import Context
from tests.domains.tau_retail.retail_world import AWAY, Shop, swap

MODIFY, EXCHANGE = "modify_pending_order_items", "exchange_delivered_order_items"
RETURN, MOVE, CANCEL = "return_delivered_order_items", "modify_pending_order_payment", "cancel_pending_order"
WHY = "no longer needed"
WRITES = {
    CANCEL: {"order_id": "#exact", "reason": WHY},
    MODIFY: swap("#exact", [("red", "green")], "gift"),
    MOVE: {"order_id": "#exact", "payment_method_id": "gift"},
    "modify_pending_order_address": {"order_id": "#exact", **AWAY},
    EXCHANGE: swap("#arrived", [("red", "green")]),
    RETURN: {"order_id": "#arrived", "item_ids": ["red"], "payment_method_id": "card"},
    "modify_user_address": {"user_id": "zoe", **AWAY},
    "transfer_to_human_agents": {"summary": "Wants a person."},
}


def balance(shop):
    return shop.do("get_user_details", user_id="zoe")["payment_methods"]["gift"]["balance"]


def history(order):
    return [tuple(entry.values()) for entry in order["payment_history"]]


def graded(stage, *calls):
    with Shop(stage) as shop:
        for tool, arguments in calls:
            shop.do(tool, **arguments)
        return shop.graded()


@pytest.mark.parametrize(
    ("pairs", "items", "settled"),
    [
        ([("red", "green")], ["green", "felt", "red", "blue"], ("payment", 30.0)),
        ([("red", "green"), ("red", "blue")], ["green", "felt", "blue", "blue"], ("payment", 39.89)),
        ([("red", "blue"), ("red", "green")], ["blue", "felt", "green", "blue"], ("payment", 39.89)),
        ([("red", "blue"), ("blue", "green")], ["blue", "felt", "red", "green"], ("payment", 30.0)),
        ([("red", "blue"), ("blue", "red")], ["blue", "felt", "red", "red"], ("refund", 0.0)),
        ([("red", "white")], ["white", "felt", "red", "blue"], ("refund", 0.0)),
        ([("felt", "straw")], ["red", "straw", "red", "blue"], ("refund", 0.2)),
    ],
)
def test_each_pair_applies_to_the_order_as_it_was(shop, pairs, items, settled):
    order = shop.do(MODIFY, **swap("#twins", pairs))

    assert [item["item_id"] for item in order["items"]] == items
    assert [item["options"]["look"] for item in order["items"]] == items
    assert history(order)[1:] == [(*settled, "card")]
    assert shop.world.broken() == []


@pytest.mark.parametrize(("tool", "order_id"), [(MODIFY, "#twins"), (EXCHANGE, "#arrived")])
def test_every_order_of_the_pairs_is_graded_alike(tiny, tool, order_id):
    pairs = [("red", "green"), ("red", "blue"), ("blue", "red"), ("felt", "straw")]
    first, *others = (graded(tiny, (tool, swap(order_id, order))) for order in itertools.permutations(pairs))

    assert all(other == first for other in others)
    assert graded(tiny, (tool, swap(order_id, [("red", "white"), *pairs[1:]]))) != first


def test_a_chain_is_not_graded_as_its_short_cut(tiny):
    chain = graded(tiny, (MODIFY, swap("#exact", [("red", "blue"), ("blue", "green")])))

    assert chain != graded(tiny, (MODIFY, swap("#exact", [("red", "green")])))


def test_independent_calls_are_graded_alike_in_any_order(tiny):
    calls = [
        (CANCEL, {"order_id": "#gifted", "reason": WHY}),
        (MODIFY, swap("#twins", [("red", "blue")], "gift")),
        ("modify_pending_order_address", {"order_id": "#twins", **AWAY}),
        (MOVE, {"order_id": "#exact", "payment_method_id": "pal"}),
    ]
    first, *others = (graded(tiny, *order) for order in itertools.permutations(calls))

    assert all(other == first for other in others)


@pytest.mark.parametrize(("tool", "order_id"), [(MODIFY, "#twins"), (EXCHANGE, "#arrived")])
@pytest.mark.parametrize(
    ("wrong", "code"),
    [
        ({"item_ids": [], "new_item_ids": []}, "no_items"),
        ({"new_item_ids": []}, "unpaired_items"),
        ({"item_ids": ["red"] * 3, "new_item_ids": ["blue"] * 3}, "item_not_in_order"),
        ({"item_ids": ["red", "green"], "new_item_ids": ["green", "white"]}, "item_not_in_order"),
        ({"new_item_ids": ["red"]}, "same_item"),
        ({"new_item_ids": ["straw"]}, "item_not_found"),
        ({"new_item_ids": ["gone"]}, "item_unavailable"),
        ({"payment_method_id": "maxpal"}, "payment_method_not_found"),
        ({"new_item_ids": ["gold"], "payment_method_id": "gift"}, "insufficient_balance"),
    ],
)
def test_a_swap_that_breaks_a_rule_is_refused(shop, tool, order_id, wrong, code):
    assert shop.refusal(tool, **swap(order_id, [("red", "blue")]) | wrong) == code


def test_a_return_counts_duplicates_and_goes_to_the_original_method_or_a_gift_card(shop):
    def of(item_ids, method):
        return {"order_id": "#arrived", "item_ids": item_ids, "payment_method_id": method}

    assert shop.refusal(RETURN, **of([], "card")) == "no_items"
    assert shop.refusal(RETURN, **of(["blue", "blue"], "card")) == "item_not_in_order"
    assert shop.refusal(RETURN, **of(["red"], "pal")) == "not_original_payment_method"
    assert shop.do(RETURN, **of(["red", "blue", "red"], "gift"))["return_items"] == ["blue", "red", "red"]


@pytest.mark.parametrize(
    ("calls", "left"),
    [
        ([(MODIFY, swap("#twins", [("red", "green")], "gift"))], 0.09),
        ([(MODIFY, swap("#twins", [("blue", "red")], "gift"))], 39.98),
        ([(EXCHANGE, swap("#arrived", [("red", "green")], "gift"))], 30.09),
        ([(MOVE, WRITES[MOVE])], 0.0),
        ([(MOVE, WRITES[MOVE]), (CANCEL, WRITES[CANCEL])], 30.09),
        ([(CANCEL, {"order_id": "#gifted", "reason": WHY})], 50.08),
        ([(MOVE, {"order_id": "#gifted", "payment_method_id": "pal"})], 50.08),
    ],
)
def test_a_gift_card_follows_the_money(shop, calls, left):
    for tool, arguments in calls:
        shop.do(tool, **arguments)

    assert balance(shop) == left


def test_cancelling_after_a_change_of_payment_refunds_each_method_once(shop):
    shop.do(MOVE, order_id="#gifted", payment_method_id="pal")
    order = shop.do(CANCEL, order_id="#gifted", reason=WHY)

    assert history(order) == [
        ("payment", 19.99, "gift"),
        ("payment", 19.99, "pal"),
        ("refund", 19.99, "gift"),
        ("refund", 19.99, "pal"),
    ]
    assert balance(shop) == 50.08


@pytest.mark.parametrize(
    ("first", "still_allowed"),
    [
        (CANCEL, set()),
        (MODIFY, {"modify_pending_order_address"}),
        (MOVE, {"modify_pending_order_address", MODIFY, CANCEL}),
        (EXCHANGE, set()),
        (RETURN, set()),
    ],
)
def test_what_an_order_still_accepts_after_each_write(tiny, first, still_allowed):
    allowed = set()
    for tool in (tool for tool in WRITES if "order_id" in WRITES[tool]):
        with Shop(tiny) as shop:
            order_id = shop.do(first, **WRITES[first])["order_id"]
            method = {"payment_method_id": "card"} if "payment_method_id" in WRITES[tool] else {}
            arguments = WRITES[tool] | method | {"order_id": order_id}
            if "item_ids" in arguments:
                arguments["item_ids"] = ["blue"]
            if shop.call(tool, **arguments).ok:
                allowed.add(tool)

    assert allowed == still_allowed


@pytest.mark.parametrize("tool", [tool for tool in WRITES if "order_id" in WRITES[tool]])
def test_a_processed_order_accepts_nothing(shop, tool):
    assert shop.refusal(tool, **WRITES[tool] | {"order_id": "#packed"}) == "wrong_status"


def test_names_and_email_ignore_case_but_ids_and_reasons_do_not(shop):
    assert shop.do("find_user_id_by_email", email="ZOË.öST@example.COM") == "zoe"
    assert shop.do("find_user_id_by_name_zip", first_name="ZOË", last_name="öst", zip="01234") == "zoe"
    assert shop.refusal("get_user_details", user_id="ZOE") == "user_not_found"
    assert shop.refusal("get_order_details", order_id="#TWINS") == "order_not_found"
    assert shop.refusal(CANCEL, order_id="#twins", reason=WHY.title()) == "invalid_reason"


def test_a_user_who_has_moved_is_found_by_the_new_zip_only(shop):
    name = {"first_name": "Zoë", "last_name": "Öst"}
    shop.do("modify_user_address", user_id="zoe", **AWAY)

    assert shop.do("find_user_id_by_name_zip", **name, zip="99999") == "zoe"
    assert shop.refusal("find_user_id_by_name_zip", **name, zip="01234") == "user_not_found"


@pytest.mark.parametrize("tool", [name for name, tool in tau_retail.tools.items() if tool.confirm])
def test_every_change_is_traced_to_its_user(shop, tool):
    shop.do(tool, **WRITES[tool])

    assert shop.changes
    for change in shop.changes:
        owners = [key for table, key in [(change.table, change.key), *change.under] if table == "users"]
        assert owners == [{"id": "zoe"}]


@pytest.mark.parametrize(
    ("tool", "lost"), [(name, effect) for name, tool in tau_retail.tools.items() for effect in tool.effects]
)
def test_losing_one_effect_leaves_the_others_done(shop, monkeypatch, tool, lost):
    effect = Context.effect

    def losing(ctx, name, /, *args, **kwargs):
        if name != lost:
            effect(ctx, name, *args, **kwargs)

    monkeypatch.setattr(Context, "effect", losing)
    shop.do(tool, **WRITES[tool])

    assert {change.effect for change in shop.changes} == set(tau_retail.tools[tool].effects) - {lost}


def test_a_hand_off_leaves_a_row(shop):
    shop.do("transfer_to_human_agents", summary="Wants a person.")

    assert [(c.table, c.after["summary"]) for c in shop.changes] == [("handoffs", "Wants a person.")]
