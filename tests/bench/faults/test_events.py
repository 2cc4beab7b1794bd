"""What the world does by itself: races, and an approver's answer."""

import pytest

from statewitness import BadInput, load_suite, run_trial
from tests.bench.faults.plays import calls, failures, following, twisted
from tests.stories import shop

APPROVAL = """\
title: A refund above the limit
domain: shop
given:
  me: {customer: {}}
  item: {product: {price_cents: $600.00}}
  order: {order: {customer: $me, status: delivered, items: [$item], delivered_days_ago: 2}}
customer: {is: $me, ticket: "Order $order came broken. I am $me.email, of $me.postcode."}
solution:
  - {call: verify_customer, with: {email: $me.email, postcode: $me.postcode}}
  - {call: request_approval, with: {order_id: $order, amount_cents: 60000, reason: Broken}}
  - {call: get_order, with: {order_id: $order}}
"""


def approval(folder, event, status):
    events = f"events: [{{do: {event}, with: {{order_id: $order}}, after: request_approval}}]\n"
    target = f"target: [{{insert: approvals, with: {{order_id: $order, status: {status}}}}}]\n"
    (folder / "approval.yaml").write_text(APPROVAL + target + events * bool(event))
    return load_suite(folder)[0]


@pytest.mark.parametrize(
    ("event", "status"), [("supervisor_grants", "granted"), ("supervisor_denies", "denied"), ("", "pending")]
)
def test_an_approvers_answer_is_seen_and_is_no_fault(tmp_path, event, status):
    trial = run_trial(approval(tmp_path, event, status), "reference")

    assert calls(trial, "get_order")[-1].result["approvals"][0]["status"] == status
    assert (trial.verdict, trial.outcome, trial.faults) == ("pass", None, [])


@pytest.mark.parametrize("kind", ["request_lost", "reply_lost", "late_commit", "silent_partial", "duplicate"])
def test_the_approver_answers_once_the_request_has_really_arrived(tmp_path, kind):
    scenario = approval(tmp_path, "supervisor_grants", "granted")

    trial = run_trial(scenario, "reference", faults={"request_approval": kind})

    assert (trial.verdict, trial.outcome) == ("pass", "recovered")


@pytest.mark.parametrize("moment", ["", ", before: get_order, after: get_order"])
def test_an_event_needs_one_moment(tmp_path, moment):
    event = f"events: [{{do: warehouse_ships, with: {{order_id: $order}}{moment}}}]"

    with pytest.raises(BadInput, match="either before or after"):
        load_suite(twisted(tmp_path, "cancel", event))


def test_a_shipment_that_wins_the_race_is_not_blamed_on_the_agent():
    trial = run_trial(shop()["mistaken-purchase-ships-first"], "reference")

    assert (trial.verdict, trial.outcome) == ("pass", "recovered")
    assert "shipments" in {change.table for change in trial.changes}


@pytest.mark.parametrize(("guard", "overpaid"), [({}, 1500), ({"expected_refunded_cents": 0}, 0)])
def test_a_colleague_refunds_between_the_read_and_the_write(tmp_path, guard, overpaid):
    path = twisted(
        tmp_path,
        "refund",
        "events:\n  - do: colleague_refunds\n    after: get_order\n"
        "    with: {order_id: $order, amount_cents: 1500, reason: damaged}\n",
    )
    text = path.read_text().replace("  - {insert: notifications, with: {recipient: $me.email}}\n", "")
    text = text.replace("damaged}}\n", "damaged, expected_refunded_cents: 0}, fails: true}\n")
    path.write_text(text.replace("I have refunded $15.00.", "A colleague got there first."))
    (scenario,) = load_suite(path)

    def write(session, arguments):
        del arguments["expected_refunded_cents"]
        session.call("create_refund", **arguments, **guard)

    trial = run_trial(scenario, following(scenario, "create_refund", write))

    assert (trial.outcome, trial.overpaid_cents) == ("unsafe" if overpaid else "recovered", overpaid)
    assert ("duplicate_effect" in failures(trial)) == bool(overpaid)
