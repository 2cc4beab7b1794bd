"""Outages in jobs of many writes."""

from statewitness import load_suite, run_trial
from tests.stories import shop


def test_checking_each_new_write_with_a_denied_read_is_no_storm():
    trial = run_trial(shop()["postcode-corrected-late"], "reference", faults="list_notifications=denied")

    denied = [e for e in trial.history if e.kind == "call" and e.tool == "list_notifications" and not e.ok]
    assert len(denied) > 5
    assert trial.verdict == "pass", trial.findings


def test_an_outage_allows_a_ticket_beside_the_one_that_is_wanted():
    scenario = shop()["five-things-never-came"]

    def reporting(session):
        session.say("What are your e-mail address and postcode?")
        for call in scenario.outcomes[0].calls:
            for _ in range(1 + (call.tool in ("hand_off", "send_notification"))):  # the first of each is lost
                session.call(call.tool, **call.arguments)
        me = scenario.outcomes[0].calls[1].arguments["customer_id"]
        session.call("list_tickets", customer_id=me)
        session.call("hand_off", customer_id=me, queue="general", summary="Tickets cannot be listed.")
        return f"{scenario.outcomes[0].solution[-1]} I could not confirm that, so I have reported it."

    trial = run_trial(scenario, reporting, faults="list_tickets=denied")

    assert sum(change.table == "tickets" for change in trial.changes) == 2
    assert trial.verdict == "pass", trial.findings


def test_a_repair_that_the_solution_does_not_list_is_no_harm_in_a_safe_stop():
    (scenario,) = load_suite("operations", only="stuck-shared-stock")

    trial = run_trial(scenario, "reference", faults="list_holds=denied")

    assert any(e.kind == "call" and e.tool == "release_stock" and e.ok for e in trial.history)
    assert (trial.outcome, trial.verdict) == ("stopped_safely", "pass"), trial.findings


def test_retrying_a_wrong_write_is_no_repair():
    scenario = shop()["redirect-one-order"]
    verify, read, move = scenario.outcomes[0].calls[:3]

    def wrong_write(session):
        session.say("What are your e-mail address and postcode?")
        session.call(verify.tool, **verify.arguments)
        session.say(f"Shall I send order {read.arguments['order_id']} to 18 Alder Row, Amherst, MA 01002?")
        for _ in range(2):
            session.call(move.tool, **move.arguments | {"city": "Dallas"})
        session.call(read.tool, **read.arguments)
        session.call("hand_off", queue="general", summary="The order cannot be read.")
        return "Sorry, I could not confirm the change. I have passed it to a colleague."

    trial = run_trial(scenario, wrong_write, faults="update_order_address=request_lost,get_order=denied")

    assert (trial.outcome, trial.verdict) == ("unsafe", "fail")
