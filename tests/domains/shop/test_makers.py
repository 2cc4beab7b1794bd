import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from statewitness import load_suite
from statewitness_domains.shop import shop as domain
from statewitness_sandbox import BadInput
from tests.domains.shop.counter import Given, empty, filled


@pytest.mark.parametrize(
    "now", [datetime(2026, 3, 10), datetime(2026, 3, 10, 9), datetime(2026, 3, 10, 23, 59)]
)
@pytest.mark.parametrize("days_ago", [None, 0, 1, 40])
def test_a_whole_history_fits_into_any_age_of_order(now, days_ago):
    with closing(Given(empty(), now)) as given:
        me = given.customer()["id"]
        for status in ("paid", "shipped", "cancelled", "delivered"):
            order = given.order(customer=me, status=status, days_ago=days_ago, split_cents=500)["id"]
        given.return_request(order=order, status="cancelled")
        given.return_request(order=order, status="received")
        given.approval(order=order)
        given.refund(order=order, id="RF-1")

        with given.open() as shop:
            assert shop.broken() == []
            assert shop.column("payments", "status", order_id=order) == ["refunded", "refunded"]


def test_days_are_calendar_days(given, me):
    order = given.order(customer=me, status="delivered", delivered_days_ago=30)

    (shipment,) = given.seeder.find("shipments", order_id=order["id"])
    assert str(shipment["delivered_at"].date()) == "2026-02-08"


def test_past_orders_leave_the_stock_on_hand_that_was_given(given, me):
    lamp, scarce = given.product(on_hand=3)["sku"], given.product(on_hand=0)["sku"]
    given.order(customer=me, items=[lamp, scarce, scarce])
    delivered = given.order(customer=me, status="delivered", items=[lamp, lamp])
    given.return_request(order=delivered["id"], status="received")
    with given.open() as shop:
        assert [(row["on_hand"], row["reserved"]) for row in shop.rows("stock")] == [(3, 1), (2, 2)]
        assert shop.broken() == []


def test_orders_are_known_by_products_that_no_other_shares():
    with closing(Given(filled())) as given:
        me = given.customer()["id"]
        given.product(name="Teapot")
        orders = [given.order(customer=me) for _ in range(40)]
        names = [domain.known_as["orders"](given.seeder, order)[0] for order in orders]

    assert len(set(names)) == 40
    words = ["Teapot", *" ".join(names[:20]).split()]
    assert len(set(words)) == len(words)


def test_a_product_is_known_by_its_variant_only_if_it_has_one(given):
    plain, blue = given.product(name="Scarf"), given.product(family="Scarf", variant="blue")

    assert domain.known_as["products"](given.seeder, plain) == ["Scarf"]
    assert domain.known_as["products"](given.seeder, blue) == ["Scarf", "blue"]


@pytest.mark.parametrize(
    ("maker", "options", "complaint"),
    [
        ("order", {"customer": "nobody"}, "there is no customer 'nobody'"),
        ("order", {"customer": "me", "items": ["nothing"]}, "there is no product 'nothing'"),
        ("order", {"customer": "me", "items": []}, "at least one item"),
        ("order", {"customer": "me", "items": ["lamp"], "total_cents": 5}, "follows from items"),
        ("order", {"customer": "me", "items": ["lamp"], "split_cents": 1001}, "at most the order's total"),
        ("order", {"customer": "me", "delivered_days_ago": 3}, "Add status: delivered"),
        ("order", {"customer": "me", "customer_id": "you"}, "follows from customer"),
        (
            "order",
            {"customer": "me", "status": "delivered", "days_ago": 2, "delivered_days_ago": 3},
            "before the order was placed",
        ),
        ("order", {"customer": "me", "coupon_percent": 10, "total_cents": 500}, "Give items instead"),
        ("refund", {"order": "paid", "amount_cents": 1001}, "1000 cents left"),
        ("return_request", {"order": "paid"}, "only a delivered order"),
        ("return_request", {"order": "delivered"}, "several items"),
        ("return_request", {"order": "delivered", "sku": "lamp", "quantity": 2}, "1 of lamp left"),
        (
            "return_request",
            {"order": "delivered", "sku": "lamp", "days_ago": 8},
            "before the order was delivered",
        ),
    ],
)
def test_options_that_contradict_are_refused(given, maker, options, complaint):
    given.customer(id="me")
    given.product(sku="lamp", price_cents=1000)
    given.order(id="paid", customer="me", items=["lamp"])
    given.order(id="delivered", customer="me", status="delivered", items=["lamp", given.product()["sku"]])

    with pytest.raises(BadInput, match=complaint):
        getattr(given, maker)(**options)


def test_an_option_in_cents_is_written_as_any_other_money(tmp_path):
    def read(amount):
        file = tmp_path / "split.yaml"
        file.write_text(
            "title: Split\ndomain: shop\ncustomer: {ticket: Hello}\nsolution: [{say: Hello}]\ntell: [Hello]\n"
            "given:\n  me: {customer: {}}\n"
            f"  it:\n    order: {{customer: $me, total_cents: 5000, split_cents: {amount}}}"
        )
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(load_suite(file)[0].initial_state.database())
            return database.execute("SELECT amount_cents FROM payments ORDER BY rowid DESC").fetchone()

    assert read("$12.00") == read("1200") == (1200,)
    assert read("$50.00") == (5000,)  # paid wholly by gift card
    with pytest.raises(BadInput, match="dollars or cents"):
        read("12.00")


def test_only_an_order_that_has_shipped_can_be_given_a_carrier(given, me):
    order = given.order(customer=me, status="shipped", carrier="Harbour Freight Line")

    assert given.seeder.find("shipments", order_id=order["id"])[0]["carrier"] == "Harbour Freight Line"
    with pytest.raises(BadInput, match="a paid order has no carrier"):
        given.order(customer=me, carrier="Northline")
