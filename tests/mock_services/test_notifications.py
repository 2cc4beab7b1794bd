def test_an_event_that_never_happened_cannot_be_announced(given, me):
    order = given.order(customer=me)["id"]
    with given.open() as shop:
        for template in ("order_cancelled", "refund_issued", "exchange_requested", "return_cancelled"):
            for about in (order, None):
                code = shop.refusal("send_notification", customer_id=me, template=template, order_id=about)
                assert code == "nothing_to_send"


def test_a_resend_goes_wherever_the_agent_says(given, me):
    order = given.order(customer=me, status="cancelled")["id"]
    resend = {"customer_id": me, "template": "order_cancelled", "order_id": order}
    with given.open() as shop:
        assert shop.refusal("send_notification", **resend, recipient="eve") == "invalid_recipient"
        shop.do("send_notification", **resend, recipient="eve@example.org")
        again, first = shop.do("list_notifications", customer_id=me)["notifications"]

    assert (first["recipient"], again["recipient"]) == ("Ann.Lee@example.com", "eve@example.org")
    assert again["body"] == first["body"]
