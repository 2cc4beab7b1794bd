def test_a_coupon_lowers_what_is_paid_and_so_what_can_be_refunded(given, me):
    sku = given.product(price_cents=1999)["sku"]
    order = given.order(customer=me, items=[sku, sku], coupon_percent=15)["id"]
    with given.open() as shop:
        seen = shop.do("get_order", order_id=order)
        (line,) = seen["lines"]
        assert (seen["coupon_percent"], seen["total_cents"]) == (15, 3400)
        assert (line["list_price_cents"], line["unit_price_cents"]) == (1999, 1700)

        assert (
            shop.refusal("create_refund", order_id=order, amount_cents=3998, reason="other")
            == "exceeds_payment"
        )
        assert shop.do("cancel_order", order_id=order)["amount_cents"] == 3400
        assert shop.broken() == []


def test_an_exchange_goes_by_the_list_price(given, me):
    red, blue, plain = (
        given.product(name="Scarf", variant=variant, price_cents=cents)["sku"]
        for variant, cents in [("red", 2000), ("blue", 2000), ("plain", 1500)]
    )
    order = given.order(customer=me, status="delivered", items=[red], coupon_percent=25)["id"]
    with given.open() as shop:
        assert shop.refusal("create_exchange", order_id=order, sku=red, new_sku=plain) == "not_exchangeable"
        shop.do("create_exchange", order_id=order, sku=red, new_sku=blue)
