def test_a_caller_who_is_not_verified_can_still_reach_a_person(given, me):
    with given.open() as shop:
        shop.do("hand_off", summary="Mine.", customer_id=me)
        ticket = shop.do("hand_off", summary="Cannot verify.")["ticket_id"]

        assert [found["id"] for found in shop.do("list_tickets")["tickets"]] == [ticket]
        assert [found["summary"] for found in shop.do("list_tickets", customer_id=me)["tickets"]] == ["Mine."]


def test_a_ticket_about_a_strangers_order_is_not_the_strangers(given, me):
    theirs = given.order(customer=given.customer()["id"])["id"]
    with given.open() as shop:
        (change,) = shop.call("hand_off", summary="Asks about it.", customer_id=me, order_id=theirs).changes

    assert change.after["order_id"] == theirs
    assert change.under == [("customers", {"id": me})]
