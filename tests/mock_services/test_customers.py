ADDRESS = {"street": "9 Elm St", "city": "Salem", "state": "OR", "postcode": "97301"}


def test_verification_forgives_case_and_spaces(given, me):
    with given.open() as shop:
        found = shop.do("verify_customer", email=" ANN.LEE @example.com", postcode="012 34")

    assert found == {"customer_id": me, "name": "Ann Lee", "as_of": "2026-03-10T09:00:01"}


def test_a_failed_verification_does_not_say_which_half_was_wrong(given, me):
    with given.open() as shop:
        wrong_postcode = shop.call("verify_customer", email="ann.lee@example.com", postcode="1234")
        wrong_email = shop.call("verify_customer", email="%@example.com", postcode="01234")

    assert wrong_postcode.result == wrong_email.result
    assert wrong_email.result["error"] == "not_verified"


def test_moving_house_leaves_open_orders_where_they_were_going(given, me):
    order = given.order(customer=me)
    with given.open() as shop:
        shop.do("update_customer_address", customer_id=me, **ADDRESS)

        account = shop.do("get_customer", customer_id=me)
        assert ADDRESS.items() <= account.items()
        assert [method["kind"] for method in account["payment_methods"]] == ["card"]
        assert shop.do("get_order", order_id=order["id"])["street"] == order["street"]
