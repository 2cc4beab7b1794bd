import functools
from contextlib import closing

import pytest

from statewitness_domains.shop import shop as domain
from tests.domains.shop.counter import Given, counter_for, empty, filled

REFUNDS, STOCK, HOLDS, TOTAL, EVENTS, TICKETS, COUPON = (invariant.rule for invariant in domain.invariants)
PAST, FUTURE = "'2020-01-01 00:00:00.000000'", "'2030-01-01 00:00:00.000000'"


@functools.cache
def initial_state():
    with closing(Given(empty())) as given:
        given.customer(id="me")
        given.product(sku="lamp", price_cents=1000, on_hand=5)
        for status in ("paid", "delivered", "cancelled"):
            given.order(id=status, customer="me", status=status, items=["lamp"])
        given.return_request(order="delivered", status="received")
        given.approval(order="paid")
        given.seeder.insert("tickets", id="T", queue="general", summary="", created_at=domain.now)
        return given.initial_state()


@pytest.mark.parametrize(
    ("rule", "planted"),
    [
        (REFUNDS, "UPDATE refunds SET amount_cents = 999"),
        (REFUNDS, "UPDATE payments SET status = 'captured'"),
        (
            REFUNDS,
            "UPDATE refunds SET amount_cents = 1001; "
            "UPDATE payments SET refunded_cents = 1001, status = 'partially_refunded' WHERE refunded_cents",
        ),
        (STOCK, "UPDATE stock SET reserved = 0"),
        (STOCK, "DELETE FROM restocks"),
        (STOCK, "UPDATE stock SET on_hand = on_hand - 6, supplied = supplied - 6"),
        (HOLDS, "UPDATE reservations SET order_id = 'cancelled' WHERE status = 'held'"),
        (TOTAL, "UPDATE order_lines SET quantity = 2"),
        (TOTAL, "UPDATE payments SET amount_cents = 999 WHERE order_id = 'paid'"),
        (EVENTS, "UPDATE orders SET status = 'shipped' WHERE id = 'paid'"),
        (EVENTS, f"DELETE FROM approvals; UPDATE orders SET placed_at = {FUTURE} WHERE id = 'paid'"),
        (EVENTS, f"UPDATE orders SET cancelled_at = {PAST} WHERE id = 'cancelled'"),
        (EVENTS, f"UPDATE shipments SET shipped_at = {PAST}"),
        (EVENTS, f"UPDATE shipments SET delivered_at = {PAST}"),
        (EVENTS, f"UPDATE refunds SET created_at = {FUTURE}"),
        (EVENTS, f"UPDATE approvals SET created_at = {PAST}"),
        (EVENTS, f"UPDATE restocks SET created_at = {PAST}"),
        (EVENTS, f"UPDATE returns SET created_at = {PAST}"),
        (EVENTS, f"UPDATE returns SET closed_at = {PAST}"),
        (EVENTS, "UPDATE returns SET order_id = 'paid'"),
        (EVENTS, f"UPDATE notifications SET sent_at = {FUTURE}"),
        (COUPON, "UPDATE orders SET coupon_percent = 10"),
        (COUPON, "UPDATE order_lines SET discount_cents = 1"),
        (TICKETS, f"UPDATE tickets SET created_at = {FUTURE}"),
    ],
)
def test_a_planted_row_trips_its_rule_and_no_other(rule, planted):
    with counter_for(initial_state()) as shop:
        shop.world.sqlite.executescript(planted)

        near_the_change = shop.world.broken(shop.world.journal.take())
        assert {breach.rule for breach in near_the_change} == set(shop.broken()) == {rule}


def test_the_check_after_a_trial_reads_only_what_the_trial_reached():
    with closing(Given(filled())) as given:
        me = given.customer()["id"]
        paid, delivered = (given.order(customer=me, status=status)["id"] for status in ("paid", "delivered"))
        returned = given.return_request(order=delivered)
        with given.open() as shop:
            shop.do("request_approval", order_id=paid, amount_cents=1, reason="")
            shop.do("cancel_order", order_id=paid)
            shop.do("cancel_return", return_id=returned["id"])
            shop.do("restock_item", order_id=delivered, sku=returned["sku"])
            shop.do("hand_off", summary="")
            instructions = []
            shop.world.sqlite.set_progress_handler(lambda: instructions.append(1), 1)

            assert shop.world.breaches() == []

    # The cheapest scan of the thousand orders would take three instructions for each.
    assert 0 < len(instructions) < 2000
