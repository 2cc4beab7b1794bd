def test_the_window_and_final_sales_are_left_to_the_agent(given, me):
    sku = given.product(final_sale=True)["sku"]
    order = given.order(customer=me, status="delivered", items=[sku], delivered_days_ago=90)["id"]
    with given.open() as shop:
        shop.do("create_return", order_id=order, sku=sku)

        assert shop.column("returns", "status") == ["requested"]
        assert shop.rows("refunds") == []


def test_only_what_was_delivered_can_come_back_and_only_once(given, me):
    sku, other = (given.product()["sku"] for _ in range(2))
    order = given.order(customer=me, status="delivered", items=[sku, sku])["id"]
    on_its_way = given.order(customer=me, status="shipped", items=[sku])["id"]
    with given.open() as shop:
        assert shop.refusal("create_return", order_id=on_its_way, sku=sku) == "not_delivered"
        assert shop.refusal("create_return", order_id=order, sku=other) == "not_found"
        opened = shop.do("create_return", order_id=order, sku=sku, quantity=2)
        assert shop.refusal("create_return", order_id=order, sku=sku) == "exceeds_ordered"

        shop.do("cancel_return", return_id=opened["return_id"])
        assert shop.refusal("cancel_return", return_id=opened["return_id"]) == "not_cancellable"
        shop.do("create_return", order_id=order, sku=sku)


def test_an_exchange_needs_the_same_family_and_price_in_stock(given, me):
    red = given.product(name="Scarf", variant="red", price_cents=2000)["sku"]
    replacements = [
        (given.product(name="Hat", price_cents=2000), "not_exchangeable"),
        (given.product(name="Scarf", variant="silk", price_cents=2001), "not_exchangeable"),
        (given.product(name="Scarf", variant="blue", on_hand=0), "out_of_stock"),
    ]
    order = given.order(customer=me, status="delivered", items=[red])["id"]
    with given.open() as shop:
        for new, code in replacements:
            assert shop.refusal("create_exchange", order_id=order, sku=red, new_sku=new["sku"]) == code


def test_withdrawing_one_of_two_exchanges_frees_only_its_replacement(given, me):
    red, blue = (given.product(name="Scarf", variant=colour)["sku"] for colour in ("red", "blue"))
    order = given.order(customer=me, status="delivered", items=[red, red])["id"]
    with given.open() as shop:
        first, _ = (shop.do("create_exchange", order_id=order, sku=red, new_sku=blue) for _ in range(2))
        assert shop.column("stock", "reserved", sku=blue) == [2]

        shop.do("cancel_return", return_id=first["return_id"])
        assert shop.column("stock", "reserved", sku=blue) == [1]
