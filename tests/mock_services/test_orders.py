ADDRESS = {"street": "9 Elm St", "city": "Salem", "state": "OR", "postcode": "97301"}


def test_orders_are_listed_newest_first_with_their_items(given, me):
    old = given.order(customer=me, status="delivered", items=[given.product(name="Lamp")["sku"]])
    new = given.order(customer=me, items=[given.product(name="Mug")["sku"]])
    given.order(customer=given.customer()["id"])
    with given.open() as shop:
        orders = shop.do("list_orders", customer_id=me)["orders"]

    assert [(o["order_id"], o["items"]) for o in orders] == [(new["id"], ["Mug"]), (old["id"], ["Lamp"])]


def test_cancelling_is_four_effects_in_four_services(given, me):
    lamp = given.product(price_cents=1205, on_hand=5)["sku"]
    order = given.order(customer=me, items=[lamp, lamp])["id"]
    with given.open() as shop:
        served = shop.call("cancel_order", order_id=order, reason="a slip")

        assert {(change.effect, change.table) for change in served.changes} == {
            ("order", "orders"),
            ("refund", "refunds"),
            ("refund", "payments"),
            ("refund", "orders"),
            ("restock", "reservations"),
            ("restock", "stock"),
            ("notify", "notifications"),
        }
        after = shop.do("get_order", order_id=order)
        assert (after["status"], after["refunded_cents"]) == ("cancelled", 2410)
        assert [payment["status"] for payment in after["payments"]] == ["refunded"]
        assert after["reservations"] == [{"sku": lamp, "quantity": 2, "status": "released"}]
        assert shop.rows("stock") == [{"sku": lamp, "supplied": 5, "on_hand": 5, "reserved": 0}]
        (mail,) = shop.rows("notifications", recipient="Ann.Lee@example.com", template="order_cancelled")
        assert order in mail["body"]
        assert "$24.10" in mail["body"]


def test_cancelling_refunds_each_payment_what_it_still_holds(given, me):
    order = given.order(customer=me, total_cents=10_000, split_cents=3000)["id"]
    given.refund(order=order, amount_cents=500)
    with given.open() as shop:
        result = shop.do("cancel_order", order_id=order)

        assert [(to["kind"], to["amount_cents"]) for to in result["refunded_to"]] == [
            ("card", 6500),
            ("gift_card", 3000),
        ]
        assert shop.column("payments", "refunded_cents") == [7000, 3000]
        assert shop.broken() == []


def test_only_an_order_that_has_not_shipped_can_be_changed(given, me):
    orders = [given.order(customer=me, status=s)["id"] for s in ("shipped", "delivered", "cancelled")]
    with given.open() as shop:
        for order in orders:
            assert shop.refusal("cancel_order", order_id=order) == "not_cancellable"
            assert shop.refusal("update_order_address", order_id=order, **ADDRESS) == "not_changeable"
        assert shop.refusal("cancel_order", order_id="O-0") == "not_found"


def test_a_write_on_an_outdated_read_is_refused(given, me):
    order = given.order(customer=me)["id"]
    with given.open() as shop:
        shop.do("update_order_address", order_id=order, expected_version=1, **ADDRESS)
        assert shop.refusal("cancel_order", order_id=order, expected_version=1) == "version_conflict"

        read = shop.do("get_order", order_id=order)
        assert ADDRESS.items() <= read.items()
        shop.do("create_refund", order_id=order, amount_cents=100, reason="other")
        assert (
            shop.refusal("cancel_order", order_id=order, expected_version=read["version"])
            == "version_conflict"
        )


def test_a_parcel_is_tracked_once_it_has_shipped(given, me):
    paid, shipped = (given.order(customer=me, status=status)["id"] for status in ("paid", "shipped"))
    with given.open() as shop:
        assert shop.refusal("track_shipment", order_id=paid) == "not_shipped"
        parcel = shop.do("track_shipment", order_id=shipped)

    assert (parcel["status"], parcel["eta"], parcel["delivered_at"]) == ("in_transit", "2026-03-12", None)
