import json

import pytest

from statewitness_sandbox import BadInput
from tests.domains.tau_retail.retail_world import Shop, state_of, tiny_database


def edited(tmp_path, place, value):
    database = holder = tiny_database()
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in steps:
        holder = holder[step]
    holder[last] = value
    path = tmp_path / "db.json"
    path.write_text(json.dumps(database))
    return path


def test_a_bom_and_crlf_change_nothing(tmp_path, tiny):
    path = tmp_path / "db.json"
    path.write_text(json.dumps(tiny_database(), indent=1), encoding="utf-8-sig", newline="\r\n")

    assert state_of(path).background == tiny.background


def test_amounts_are_exact_cents(shop):
    prices = dict(shop.world.sqlite.execute("SELECT id, price_cents FROM variants"))

    assert (prices["blue"], prices["red"], prices["gold"]) == (1999, 1010, 9900)


def test_options_in_another_order_still_match_the_catalogue(tmp_path):
    path = edited(tmp_path, "orders.#gifted.items.0.options", {"kind": "mug", "look": "blue"})

    with Shop(state_of(path)) as shop:
        assert shop.world.broken() == []


@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        ("products.mug.variants.red.price", 10.105, "products.mug.variants.red.price"),
        ("products.mug.variants.red.price", "10.10", "products.mug.variants.red.price"),
        ("products.mug.variants.red.price", -1, "products.mug.variants.red.price"),
        ("products.mug.variants.red.price", float("nan"), "products.mug.variants.red.price"),
        ("products.mug.variants.red.price", 1e300, "products.mug.variants.red.price"),
        ("users.zoe.address.zip", 1234, "users.zoe.address.zip"),
        ("users.zoe.phone", "1", "users.zoe.phone"),
        ("users.zoe.user_id", "zo", "users.zoe.user_id"),
        ("users.max.orders", ["#twins"], "users.max.orders"),
        ("users.max.orders", [], "orders.#other.user_id"),
        ("users.max.payment_methods.pal", {"source": "paypal", "id": "pal"}, "users.max.payment_methods.pal"),
        ("orders.#twins.status", "lost", "orders.#twins.status"),
        ("orders.#twins.items.1.item_id", "red", "orders.#twins.items.1"),
        ("orders.#twins.payment_history.0.payment_method_id", "maxpal", "orders.#twins.payment_history.0"),
    ],
)
def test_a_malformed_file_is_refused_by_naming_the_place(tmp_path, place, value, named):
    path = edited(tmp_path, place, value)

    with pytest.raises(BadInput) as refusal:
        state_of(path)
    assert str(refusal.value).startswith(f"{path}: {named}")


def test_broken_json_is_refused_by_naming_the_line(tmp_path):
    path = tmp_path / "db.json"
    path.write_text('{\n"products": {},\n"users": oops}')

    with pytest.raises(BadInput, match="line 3"):
        state_of(path)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadInput, match="cannot be read"):
        state_of(tmp_path / "db.json")
    with pytest.raises(BadInput, match="Set `data`"):
        state_of(None)
