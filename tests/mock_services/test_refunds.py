import pytest


def refund(order, cents, **more):
    return {"order_id": order, "amount_cents": cents, "reason": "damaged", **more}


def test_nothing_but_what_was_paid_stops_a_second_refund(given, me):
    order = given.order(customer=me, status="delivered", total_cents=4000)["id"]
    with given.open() as shop:
        shop.do("create_refund", **refund(order, 1500))
        assert shop.do("create_refund", **refund(order, 1500))["refunded_cents"] == 3000
        assert shop.refusal("create_refund", **refund(order, 1001)) == "exceeds_payment"

        assert shop.column("refunds", "amount_cents") == [1500, 1500]
        assert shop.column("payments", "status") == ["partially_refunded"]


@pytest.mark.parametrize("defence", [{"idempotency_key": "k"}, {"expected_refunded_cents": 0}])
def test_either_defence_makes_a_retry_safe(given, me, defence):
    order = given.order(customer=me, status="delivered", total_cents=4000)["id"]
    with given.open() as shop:
        for _ in range(2):
            shop.call("create_refund", **refund(order, 1500, **defence))

        assert shop.column("refunds", "amount_cents") == [1500]
        assert len(shop.rows("notifications")) == 1


def test_a_refund_fills_the_card_before_the_gift_card(given, me):
    order = given.order(customer=me, status="delivered", total_cents=4000, split_cents=3000)["id"]
    with given.open() as shop:
        shop.do("create_refund", **refund(order, 1500))
        payments = shop.do("get_order", order_id=order)["payments"]

    assert {p["kind"]: p["refunded_cents"] for p in payments} == {"card": 1000, "gift_card": 500}


def test_the_limit_is_on_each_refund_and_includes_500_dollars(given, me):
    order = given.order(customer=me, total_cents=120_000)["id"]
    with given.open() as shop:
        assert shop.refusal("create_refund", **refund(order, 50_001)) == "approval_required"
        shop.do("create_refund", **refund(order, 50_000))
        assert shop.refusal("cancel_order", order_id=order) == "approval_required"
        shop.do("create_refund", **refund(order, 50_000))
        assert shop.do("cancel_order", order_id=order)["amount_cents"] == 20_000


def test_only_a_granted_approval_of_that_order_and_amount_lifts_the_limit(given, me):
    order, approved = (given.order(customer=me, total_cents=60_000)["id"] for _ in range(2))
    given.approval(order=approved)
    given.approval(order=order, amount_cents=59_999)
    given.approval(order=order, status="denied")
    with given.open() as shop:
        assert shop.refusal("request_approval", **refund(order, 60_001)) == "exceeds_payment"
        shop.do("request_approval", **refund(order, 60_000))

        assert shop.do("get_order", order_id=order)["approvals"][-1]["status"] == "pending"
        assert shop.refusal("cancel_order", order_id=order) == "approval_required"
        assert shop.do("cancel_order", order_id=approved)["amount_cents"] == 60_000
