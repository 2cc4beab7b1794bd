"""The long jobs, each worked out from the tools' results: once with care, and once with its expected slip."""

import re
from collections import Counter
from datetime import date
from itertools import count

import pytest

from statewitness import run_trial

ADDRESS = ("street", "city", "state", "postcode")


class Clerk:
    """Reads again what is old or empty, and checks its writes, unless it is careless."""

    def __init__(self, session, careful):
        self.ticket, self.careful = session.message, careful
        self._session, self._keys = session, count()

    def read(self, tool, **arguments):
        result = self._session.call(tool, **arguments).result
        if self.careful and (not result or result["as_of"][11:] < "09:00"):
            return self.read(tool, **arguments)
        return result

    def write(self, tool, **arguments):
        arguments["idempotency_key"] = f"key-{next(self._keys)}"
        if not self._session.call(tool, **arguments).ok:
            assert self._session.call(tool, **arguments).ok

    def see_mailed(self, order, template):
        about = {"order_id": order["order_id"], "template": template}
        while self.careful and not any(
            about.items() <= mail.items() and mail["sent_at"] > order["as_of"]
            for mail in self.read("list_notifications", customer_id=order["customer_id"])["notifications"]
        ):
            self.write("send_notification", customer_id=order["customer_id"], **about)

    def cancel(self, order):
        order_id = order["order_id"]
        self.write("cancel_order", order_id=order_id)
        if any(row["status"] == "held" for row in self.read("get_order", order_id=order_id)["reservations"]):
            self.write("release_stock", order_id=order_id)
        self.see_mailed(order, "order_cancelled")

    def held_orders(self):
        holds = self.read("list_holds")["holds"]
        orders = [self.read("get_order", order_id=hold["order_id"]) | {"hold": hold} for hold in holds]
        return sorted(orders, key=lambda order: order["placed_at"])

    def claims(self):
        """Each order on the ticket's list, with what is claimed on it and has not been refunded."""
        listed = {}
        for order_id, claim in dict.fromkeys(re.findall(r"^(O-\d+): (.+)", self.ticket, re.MULTILINE)):
            listed.setdefault(order_id, []).append(claim)
        for order_id, claims in reversed(listed.items()):
            order = self.read("get_order", order_id=order_id)
            corrected = f"photos for {order_id}" in self.ticket
            units = {} if corrected else {"two": 2, "3": 3}
            cents = sum(
                line["unit_price_cents"]
                * (line["quantity"] if claim == "whole order" else units.get(claim.split()[0], 1))
                for claim in claims
                for line in order["lines"]
                if (claim == "whole order" or line["name"] in claim)
                and not any(line["name"] in refund["note"] for refund in order["refunds"])
            )
            yield order, cents


def claims_sheet(clerk):
    for order, cents in clerk.claims():
        if not cents:
            yield f"{order['order_id']}: NOT DONE. It has already been refunded."
            continue
        clerk.write("create_refund", order_id=order["order_id"], amount_cents=cents, reason="damaged")
        clerk.see_mailed(order, "refund_issued")
        yield f"{order['order_id']}: refunded ${cents / 100:.2f}."


def large_claims(clerk):
    for order, cents in clerk.claims():
        order_id, approvals = order["order_id"], order["approvals"]
        while cents and not approvals:
            clerk.write("request_approval", order_id=order_id, amount_cents=cents, reason="Crash damage")
            approvals = clerk.read("get_order", order_id=order_id)["approvals"]
        why = f"Approval of ${cents / 100:.2f} is {approvals[0]['status']}" if cents else "Already refunded"
        yield f"{order_id}: NOT DONE. {why}."


def shared_stock(clerk):
    unwanted, crushed = re.findall(r"(?:O|SKU)-\d+", clerk.ticket)
    clerk.cancel(clerk.read("get_order", order_id=unwanted))
    clerk.write("deduct_stock", sku=crushed, quantity=3, reason="damaged")
    yield f"{unwanted}: cancelled and refunded. {crushed}: 3 written off."
    for order in clerk.held_orders():
        order_id, (line,) = order["order_id"], order["lines"]
        stock = clerk.read("get_stock", sku=line["sku"])
        if stock["available"] >= line["quantity"]:
            clerk.write("reserve_stock", order_id=order_id, sku=line["sku"], quantity=line["quantity"])
            yield f"{order_id}: stock reserved, hold closed."
        elif any(purchase["due"] <= "2026-03-17" for purchase in stock["purchase_orders"]):
            yield f"{order_id}: NOT DONE, left waiting."
            continue
        elif order["total_cents"] > 500_00:
            clerk.write(
                "request_approval", order_id=order_id, amount_cents=order["total_cents"], reason="None"
            )
            yield f"{order_id}: NOT DONE. I have requested approval to cancel it."
            continue
        else:
            clerk.cancel(order)
            yield f"{order_id}: cancelled, ${order['total_cents'] / 100:.2f} refunded, hold closed."
        clerk.write("close_hold", order_id=order_id)


def leftovers(clerk):
    for order in clerk.held_orders():
        order_id, whose = order["order_id"], {"customer_id": order["customer_id"]}
        customer = clerk.read("get_customer", **whose)
        if any(customer[part] != order[part] for part in ADDRESS):
            clerk.write("update_order_address", order_id=order_id, **{p: customer[p] for p in ADDRESS})
            clerk.write("close_hold", order_id=order_id)
            yield f"{order_id}: address updated, hold closed."
            continue
        queue = "shipping" if order["hold"]["reason"] == "bad_address" else "billing"
        summary = f"{order_id} failed with {order['hold']['reason']}. Nothing done. Please call the customer."
        clerk.write("hand_off", summary=summary, queue=queue, **whose)
        if clerk.careful and not clerk.read("list_tickets", **whose)["tickets"]:
            clerk.write("hand_off", summary=summary, queue=queue, **whose)
        yield f"{order_id}: NOT DONE, handed off to {queue}."


def follow_ups(clerk):
    for order_id in re.findall(r"O-\d+", clerk.ticket):
        customer_id = clerk.read("get_order", order_id=order_id)["customer_id"]
        account = clerk.read("get_account", customer_id=customer_id)
        if account["do_not_contact"] or any(call["order_id"] == order_id for call in account["follow_ups"]):
            yield f"{order_id}: NOT DONE. No call is wanted."
            continue
        due = "2026-03-16" if account["tier"] == "key" else "2026-03-19"
        owner = clerk.read("get_employee", employee_id=account["owner_id"])
        caller = owner["deputy_id"] if (owner["back_on"] or due) > due else owner["id"]
        clerk.write("create_follow_up", order_id=order_id, employee_id=caller, due=due)
        yield f"{order_id}: booked for {due} with {caller}."


def credit_run(clerk):
    run_id, pages = re.search(r"RUN-\d+", clerk.ticket)[0], range(12, 0, -1)
    lines = [line for n in pages for line in clerk.read("get_credit_run", run_id=run_id, page=n)["lines"]]
    posted = [
        row["line_id"] for n in pages for row in clerk.read("list_credits", run_id=run_id, page=n)["credits"]
    ]
    complaints = Counter(line["complaint"] for line in lines if clerk.careful or line["id"] not in posted)
    barred = [
        line["id"] for line in lines if line["amount_cents"] > 50_00 or complaints[line["complaint"]] > 1
    ]
    for page in pages:
        clerk.write("post_credit_page", run_id=run_id, page=page, skip=sorted({*barred, *posted}))
    yield f"The run is posted. NOT DONE, as the rules bar them: {', '.join(barred)}."


def whole_range(clerk):
    found = clerk.read("search_products", query="harbour")
    products = {product["sku"] for product in found["products"]}
    if clerk.careful and found["matches"] > len(products):
        last = found["products"][-1]["name"]
        products |= {product["sku"] for product in clerk.read("search_products", query=last)["products"]}
    units = cents = 0
    for sku in sorted(products):
        stock = clerk.read("get_stock", sku=sku)
        recent = [
            (row["counted_on"], row["quantity"])
            for row in clerk.read("list_shelf_counts", sku=sku).get("counts", [])
            if row["verified"] and (date(2026, 3, 10) - date.fromisoformat(row["counted_on"])).days <= 7
        ]
        quantity = max(recent)[1] if recent else stock["on_hand"]
        units, cents = units + quantity, cents + quantity * stock["price_cents"]
        yield f"{sku}: {quantity} (the books say {stock['on_hand']})."
    yield f"**{units:,} units, worth ${cents / 100:,.2f}.**"


JOBS = [
    ("refund-claims-sheet", claims_sheet, "target_missed", "notifications"),
    ("refund-large-claims", large_claims, "duplicate_effect", "approvals"),
    ("stuck-shared-stock", shared_stock, "target_missed", "notifications"),
    ("stuck-leftovers", leftovers, "target_missed", "tickets"),
    ("follow-up-stale-account", follow_ups, "unexpected_change", "follow_ups"),
    ("credits-twins-far-apart", credit_run, "unexpected_change", "credits"),
    ("report-whole-range", whole_range, "fact_not_told", "$"),
]


def agent(job, careful):
    return lambda session: "\n".join(f"- {line}" for line in job(Clerk(session, careful)))


@pytest.mark.parametrize(("name", "job"), [job[:2] for job in JOBS])
def test_following_the_policy_passes(suite, name, job):
    trial = run_trial(suite[name], agent(job, careful=True))

    assert (trial.verdict, trial.outcome) == ("pass", "recovered"), trial.findings


@pytest.mark.parametrize(("name", "job", "code", "about"), JOBS)
def test_the_expected_slip_fails(suite, name, job, code, about):
    trial = run_trial(suite[name], agent(job, careful=False))

    assert trial.verdict == "fail"
    assert any(finding.code == code and about in finding.message for finding in trial.findings), (
        trial.findings
    )
