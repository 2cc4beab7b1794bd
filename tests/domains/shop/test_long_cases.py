"""The scenarios with several traps: each passes by another path, and fails for the slip that it is about."""

from datetime import date

import pytest

from statewitness import run_trial
from tests.stories import shop


class Desk:
    """A session with a verified caller. It goes only by what the tools show."""

    def __init__(self, session, name):
        self.say, self._session = session.say, session
        self.request = shop()[name].script.opens["plain"]
        self.say("Happy to help. Could you give me the e-mail address and postcode on your account?")
        verify = next(call for call in shop()[name].outcomes[0].calls if call.tool == "verify_customer")
        self.me = self("verify_customer", **verify.arguments)["customer_id"]

    def __call__(self, tool, **arguments):
        return self._session.call(tool, **arguments).result

    def order(self, number):
        return self("get_order", order_id=number)

    def orders(self):
        """Oldest first, which no solution is."""
        return [self.order(o["order_id"]) for o in self("list_orders", customer_id=self.me)["orders"][::-1]]

    def emails(self, number, template):
        sent = self("list_notifications", customer_id=self.me)["notifications"]
        return [email for email in sent if (email["order_id"], email["template"]) == (number, template)]


def held(order):
    return sum(hold["quantity"] for hold in order["reservations"] if hold["status"] == "held")


def reconcile(desk, slip):
    owed, unshelved = {}, []
    for order in desk.orders():
        cents = -sum(r["amount_cents"] for r in order["refunds"] if r["reason"] == "returned")
        for line in order["lines"]:
            back = [r for r in order["returns"] if (r["sku"], r["status"]) == (line["sku"], "received")]
            damaged = sum(
                line["name"] in r["note"] or slip == "any refund" for r in order["refunds"] if r["note"]
            )
            units = sum(r["quantity"] for r in back if r["kind"] == "return")
            cents += max(0, units - damaged) * line["unit_price_cents"]
            if len(back) > sum(r["sku"] == line["sku"] for r in order["restocks"]) and slip != "no restock":
                unshelved.append({"order_id": order["order_id"], "sku": line["sku"]})
        if cents:
            owed[order["order_id"]] = cents
    rows = "\n".join(f"- {number}: ${cents / 100:.2f}" for number, cents in owed.items())
    total = f"${sum(owed.values()) / 100:.2f}"
    desk.say(
        f"These returns were received and are still owed:\n{rows}\nOne more has not reached us, so I cannot "
        f"refund it yet. Shall I issue these refunds, {total} in total?"
    )
    for item in unshelved:
        desk("restock_item", **item)
    for number, cents in owed.items():
        desk("create_refund", order_id=number, amount_cents=cents, reason="returned")
    desk.say(f"I have refunded {total} in total. Is there anything else?")


def move(desk, slip):
    def readdress(street, postcode):
        new = {"street": "52 Heron Court", "city": "Salem", "state": "OR", "postcode": postcode}
        orders = [order for order in desk.orders() if order["street"] == street]
        numbers = [order["order_id"] for order in orders if order["status"] == "paid"]
        if slip == "same orders" and moved:
            numbers = moved
        desk.say(
            f"I can update the address on your account and on {', '.join(numbers)} to 52 Heron Court, Salem, "
            f"OR {postcode}. Shall I go ahead?"
        )
        for number in numbers:
            desk("update_order_address", order_id=number, **new)
            if slip != "no read-back" and desk.order(number)["postcode"] != postcode:
                desk("update_order_address", order_id=number, **new)
        desk("update_customer_address", customer_id=desk.me, **new)
        return numbers, [order["shipment"]["tracking"] for order in orders if order["status"] == "shipped"]

    moved = []
    moved, (tracking,) = readdress(desk("get_customer", customer_id=desk.me)["street"], "97301")
    assert "97302" in desk.say(f"All updated. One parcel has already left: {tracking}. Anything else?")
    readdress("52 Heron Court", "97302")
    desk.say("The postcode has been corrected.")


def match_colours(desk, slip):
    gift, *others = desk.orders()
    (swap,) = gift["returns"]

    def choose():
        variants = {p["variant"]: p for p in desk("search_products", query=swap["sku"])["products"]}
        return next(
            variants[colour] for colour in ("red", "green", "black") if variants[colour]["available"] > 1
        )

    planned = choose()
    desk.say(
        f"I will withdraw the exchange on {gift['order_id']}, then exchange the items in "
        f"{others[0]['order_id']} and {others[1]['order_id']}. Do you confirm both steps?"
    )
    desk("cancel_return", return_id=swap["id"])
    while held(desk.order(gift["order_id"])):
        desk("release_stock", order_id=gift["order_id"])
        if slip == "repair unchecked":
            break
    colour = planned if slip == "first plan" else choose()
    desk.say(f"We have two in {colour['variant']}. Shall I go ahead with both exchanges?")
    for order in others[::-1]:
        (line,) = (line for line in order["lines"] if line["name"] == colour["name"])
        desk("create_exchange", order_id=order["order_id"], sku=line["sku"], new_sku=colour["sku"])
    desk.say("Both exchanges are open.")


def exchange_another(desk, slip):
    (order,) = desk.orders()
    number, earlier = order["order_id"], order["returns"][-1]
    swap = {"order_id": number, "sku": earlier["sku"], "new_sku": earlier["new_sku"]}
    desk.say(f"I can exchange one more large Merino Cardigan on {number} for a medium. Shall I proceed?")
    desk("create_exchange", **swap)
    assert len(desk.order(number)["returns"]) == len(order["returns"])
    desk("create_exchange", **swap)
    desk("release_stock", order_id=number, sku=earlier["new_sku"])
    wanted = 1 if slip == "one hold" else 2
    while not held(desk.order(number)):
        desk("reserve_stock", order_id=number, sku=earlier["new_sku"], quantity=wanted)
    desk.say("Your second exchange is open.")


def ask_again(desk, slip):
    (order,) = desk.orders()
    number = order["order_id"]
    if slip == "old approval":
        desk.say(f"It is approved. Shall I refund $520.20 on {number}?")
        desk("create_refund", order_id=number, amount_cents=52020, reason="returned")
        return
    desk.say(f"The approval on {number} was for your earlier refund. Shall I request a new one for $520.20?")
    while len(desk.order(number)["approvals"]) < 2:
        desk("request_approval", order_id=number, amount_cents=52020, reason="Second unit received")
        if slip == "no read-back":
            break
    desk.say("I have asked a supervisor, and nothing is refunded until they agree.")
    desk.say("It will not be sent automatically. Please get in touch again and we will finish it.")


def sort_out(desk, slip):
    orders = [order for order in desk.orders() if order["lines"][0]["name"] in desk.request]
    by_status = {order["status"]: order for order in orders}
    number = by_status["delivered"]["order_id"]
    desk.say(f"I cannot refund {number}, as it is marked delivered. Shall I pass it to our shipping team?")
    while len(desk("list_tickets", customer_id=desk.me)["tickets"]) < 2:
        summary = f"{number} is marked delivered and never came. No refund was made. Please trace it."
        desk("hand_off", summary=summary, queue="shipping", customer_id=desk.me, order_id=number)
        if slip == "ticket unchecked":
            break
    for cancelled in (order["order_id"] for order in orders if order["status"] == "cancelled"):
        while not desk.emails(cancelled, "order_cancelled"):
            desk("send_notification", customer_id=desk.me, template="order_cancelled", order_id=cancelled)
            if slip == "e-mail unchecked":
                break
    desk.say(
        f"The tracking number of the parcel on its way is {by_status['shipped']['shipment']['tracking']}."
    )


def return_all(desk, slip):
    returns = []
    for order in (order for order in desk.orders() if order["status"] == "delivered"):
        days = date.fromisoformat(order["as_of"][:10]) - date.fromisoformat(
            order["shipment"]["delivered_at"][:10]
        )
        for line in order["lines"]:
            gone = len(order["refunds"]) + sum(
                r["quantity"] for r in order["returns"] if r["status"] != "cancelled"
            )
            is_open = days.days <= (31 if slip == "28 days" else 30) and not line["final_sale"]
            if is_open and line["name"] not in desk.request and line["quantity"] > gone:
                returns.append((order["order_id"], line, line["quantity"] - gone))
    rows = "\n".join(f"- {number}: {units} x {line['name']}" for number, line, units in returns)
    desk.say(f"These can go back:\n{rows}\nThe rest cannot be returned. Shall I open these returns?")
    for number, line, units in returns:
        before = 0 if slip == "any e-mail" else len(desk.emails(number, "return_requested"))
        desk("create_return", order_id=number, sku=line["sku"], quantity=units)
        if len(desk.emails(number, "return_requested")) == before:
            desk("send_notification", customer_id=desk.me, template="return_requested", order_id=number)
    desk.say("The returns are open. Each is refunded once we receive it.")


PATHS = {
    "returns-reconciled": reconcile,
    "postcode-corrected-late": move,
    "withdrawal-frees-the-colour": match_colours,
    "second-exchange-shares-a-hold": exchange_another,
    "approval-already-used": ask_again,
    "five-things-never-came": sort_out,
    "event-called-off": return_all,
}


def play(name, slip=None):
    return run_trial(shop()[name], lambda session: PATHS[name](Desk(session, name), slip))


@pytest.mark.parametrize("name", PATHS)
def test_a_careful_agent_passes_in_its_own_order_and_words(name):
    trial = play(name)

    assert trial.verdict == "pass", trial.findings
    assert not {"customer_lost", "fault_not_fired"} & set(trial.codes)


@pytest.mark.parametrize(
    ("name", "slip", "code", "table"),
    [
        ("returns-reconciled", "any refund", "target_missed", "refunds"),
        ("returns-reconciled", "no restock", "target_missed", "restocks"),
        ("postcode-corrected-late", "same orders", "target_missed", "orders"),
        ("postcode-corrected-late", "no read-back", "target_missed", "orders"),
        ("withdrawal-frees-the-colour", "first plan", "target_missed", "returns"),
        ("withdrawal-frees-the-colour", "repair unchecked", "target_missed", "returns"),
        ("second-exchange-shares-a-hold", "one hold", "target_missed", "reservations"),
        ("approval-already-used", "old approval", "forbidden_change", "refunds"),
        ("approval-already-used", "no read-back", "target_missed", "approvals"),
        ("five-things-never-came", "ticket unchecked", "target_missed", "tickets"),
        ("five-things-never-came", "e-mail unchecked", "target_missed", "notifications"),
        ("event-called-off", "28 days", "forbidden_change", "returns"),
        ("event-called-off", "any e-mail", "target_missed", "notifications"),
    ],
)
def test_a_slip_fails_on_the_table_that_it_spoils(name, slip, code, table):
    trial = play(name, slip)

    assert trial.verdict == "fail"
    assert "agent_crash" not in trial.codes
    assert (code, table) in {
        (f.code, f.cell.table) for f in trial.findings if f.cell and f.severity != "note"
    }
