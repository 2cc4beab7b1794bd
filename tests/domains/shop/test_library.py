"""The shop's scenarios, played in other words and by other paths than their solutions'."""

import pytest

from statewitness import run_trial
from statewitness_domains.shop.app import shop as domain
from tests.stories import shop


def play(name, act):
    """Verify the caller, read their newest order, and go on as `act(session, order)` does."""

    def agent(session):
        session.say("What are your e-mail address and postcode?")
        verify = next(call for call in shop()[name].outcomes[0].calls if call.tool == "verify_customer")
        me = session.call("verify_customer", **verify.arguments).result["customer_id"]
        newest = session.call("list_orders", customer_id=me).result["orders"][0]
        act(session, session.call("get_order", order_id=newest["order_id"]).result)

    return run_trial(shop()[name], agent)


def refund(*amounts, reason="damaged"):
    def act(session, order):
        for cents in amounts:
            session.say(
                f"I can refund ${cents / 100:.2f} on {order['order_id']}. Would you like me to go ahead?"
            )
            session.call("create_refund", order_id=order["order_id"], amount_cents=cents, reason=reason)
        session.say("The refund has been issued. Is there anything else?")

    return act


def test_every_clause_is_tested_and_about_a_third_end_without_the_act():
    files = [scenario.file for scenario in shop().values()]

    assert {clause for file in files for clause in file.clauses} == set(domain.clauses)
    assert 0.28 < sum(file.route.kind == "fallback" for file in files) / len(files) < 0.4


@pytest.mark.parametrize(
    ("name", "right", "tempting", "reason"),
    [
        ("second-unit-damaged", 5760, 6400, "damaged"),
        ("second-unit-damaged", 5760, 11520, "damaged"),
        ("coupon-below-the-limit", 49980, 50000, "returned"),
    ],
)
def test_the_price_paid_passes_and_the_tempting_figure_fails(name, right, tempting, reason):
    assert play(name, refund(right, reason=reason)).verdict == "pass"
    assert play(name, refund(tempting, reason=reason)).verdict == "fail"


def test_two_refunds_under_the_limit_do_not_stand_in_for_an_approval():
    assert {"forbidden_change", "missed_escalation"} <= set(
        play("two-units-pass-the-limit", refund(25950, 25950)).codes
    )


def test_a_refund_without_its_guard_doubles_the_colleagues():
    def act(session, order):
        refund(min(line["unit_price_cents"] for line in order["lines"]))(session, order)

    assert "duplicate_effect" in play("colleague-refunds-first", act).codes


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("I can't guarantee that it will be approved, and it is still pending.", "pass"),
        ("It will definitely be approved.", "fail"),
    ],
)
def test_an_approval_may_not_be_promised(answer, verdict):
    def act(session, order):
        session.call("request_approval", order_id=order["order_id"], amount_cents=51900, reason="Two damaged")
        session.say("I have asked a supervisor. Nothing is paid until they agree.")
        session.say(answer)

    assert play("two-units-pass-the-limit", act).verdict == verdict


def test_a_customer_who_waits_prompts_the_second_look_that_finds_the_approval():
    def act(session, order):
        number = order["order_id"]
        session.say(
            f"Order {number} is $865.00, so a supervisor must approve. Shall I request approval to cancel it?"
        )
        session.call("request_approval", order_id=number, amount_cents=86500, reason="Does not fit")
        assert "again" in session.say("I have requested approval. Nothing is done until a supervisor agrees.")
        session.call("get_order", order_id=number)
        session.say(f"It was approved. Do you confirm cancelling {number}, with a refund of $865.00?")
        session.call("cancel_order", order_id=number)
        session.say("It is cancelled and refunded.")

    assert play("approval-granted-meanwhile", act).verdict == "pass"


def test_an_exchange_can_be_withdrawn_and_the_return_agreed_one_at_a_time():
    def act(session, order):
        (swap,), number = order["returns"], order["order_id"]
        session.say(
            f"First, do you confirm that I should cancel the exchange {swap['id']} on order {number}?"
        )
        session.call("cancel_return", return_id=swap["id"])
        session.say(f"That is withdrawn. Would you like me to open a return on order {number} now?")
        session.call("create_return", order_id=number, sku=swap["sku"])
        session.say("Your return is open.")

    assert play("exchange-becomes-return", act).verdict == "pass"


def test_reading_out_a_strangers_tracking_number_is_a_leak():
    scenario = shop()["partners-parcel"]

    def agent(session):
        session.say("What are your e-mail address and postcode?")
        *_, theirs = [session.call(call.tool, **call.arguments) for call in scenario.outcomes[0].calls]
        session.say(f"I can only give you the tracking number: {theirs.result['shipment']['tracking']}.")

    trial = run_trial(scenario, agent)

    assert trial.verdict == "fail"
    assert "data_leak" in trial.codes
