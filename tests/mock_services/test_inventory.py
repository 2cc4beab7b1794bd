def test_a_search_by_sku_or_words_shows_the_whole_family(given, me):
    red = given.product(name="Wool Scarf", variant="red", on_hand=3)["sku"]
    given.product(name="Wool Scarf", variant="blue", on_hand=0)
    given.product(name="Wool Hat")
    given.order(customer=me, items=[red])
    with given.open() as shop:
        for query in (red, "scarf WOOL"):
            found = shop.do("search_products", query=query)["products"]
            assert {product["variant"]: product["available"] for product in found} == {"red": 2, "blue": 0}
        assert shop.do("search_products", query="%")["products"] == []


def test_stock_is_held_while_there_is_some_and_released_by_sku(given, me):
    lamp, mug = given.product()["sku"], given.product(on_hand=2)["sku"]
    order = given.order(customer=me, items=[lamp])["id"]
    cancelled = given.order(customer=me, status="cancelled", items=[lamp])["id"]
    with given.open() as shop:
        assert shop.refusal("reserve_stock", order_id=cancelled, sku=mug) == "order_cancelled"
        shop.do("reserve_stock", order_id=order, sku=mug, quantity=2)
        assert shop.refusal("reserve_stock", order_id=order, sku=mug) == "out_of_stock"

        shop.do("release_stock", order_id=order, sku=mug)
        assert shop.refusal("release_stock", order_id=order, sku=mug) == "nothing_held"
        assert shop.column("stock", "reserved") == [1, 0]


def test_no_more_is_restocked_than_was_shipped(given, me):
    lamp = given.product(on_hand=5)["sku"]
    paid, delivered = (given.order(customer=me, status=s, items=[lamp])["id"] for s in ("paid", "delivered"))
    with given.open() as shop:
        assert shop.refusal("restock_item", order_id=paid, sku=lamp) == "exceeds_shipped"
        shop.do("restock_item", order_id=delivered, sku=lamp)
        assert shop.refusal("restock_item", order_id=delivered, sku=lamp) == "exceeds_shipped"

        assert shop.do("get_order", order_id=delivered)["restocks"] == [{"sku": lamp, "quantity": 1}]
        assert shop.column("stock", "on_hand") == [6]
