"""The same job as naive.py, done as if any request could fail in any way.

`PIPELINE`, near the end, is the whole plan. `Shop` holds the defences that every step shares.
It reads few words. The order says what can be done, the customer is asked for the rest, and whatever is
still unclear goes to a person.

    statewitness run shop --only damaged-item --agent 'cmd:python careful.py'
"""

import json
import os
import re
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import date
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

TRIES = 3
LONGEST_WAIT_SECONDS = 600
LIMIT_CENTS = 500_00
WINDOW_DAYS = 30
STATUSES = ("paid", "shipped", "delivered", "cancelled")
NUMBERS = {"one": 1, "two": 2, "both": 2, "three": 3, "four": 4, "five": 5}
ORDER_ID = re.compile(r"O-\d+")
COUNT = re.compile(rf"(?<![\w$.,-])({'|'.join(NUMBERS)}|\d\d?)\b", re.IGNORECASE)
DAMAGE = re.compile(r"\b(damage|broke|smash|crack)", re.IGNORECASE)
MONEY_BACK = re.compile(r"cancel|refund|money back|compensat", re.IGNORECASE)
RESERVATION = re.compile(r"\?|\b(but|wait|hold on|only|do not|don't)\b|, not\b")
SYSTEM_PROBLEM = "I could not finish or confirm this because of a system problem."


class Declined(Exception):
    """The request ends here, for a reason that the customer is told."""


class Unsure(Exception):
    """The case is beyond these rules, and a person must take over."""


class Stuck(Exception):
    """A system failed, and a person must take over."""


class Refused(Stuck):
    """The service answered no. The argument is its error code."""


class Shop:
    def __init__(self, url: str) -> None:
        self.url = urlsplit(url)
        self.connection = HTTPConnection(self.url.netloc, timeout=60)
        self.failures: Counter[str] = Counter()
        self.done: list[str] = []
        self.keys = 0
        self.now = ""
        """The latest time that the shop has stated. An answer from before it is stale."""

    def request(self, method: str, path: str, **body: object) -> tuple[int, Any]:
        """A dropped connection and a cut-off body both count as 504: the outcome is unknown."""
        try:
            self.connection.request(method, self.url.path + path, json.dumps(body).encode())
            response = self.connection.getresponse()
            return response.status, json.loads(response.read())
        except (OSError, HTTPException, ValueError):
            self.connection.close()
            return 504, {}

    def say(self, text: str) -> str:
        return self.request("POST", "/say", text=text)[1].get("message") or ""

    def send(self, tool: str, arguments: dict[str, Any]) -> tuple[int, Any]:
        """One try, behind a circuit breaker: a tool that keeps failing, or is denied, is left alone."""
        if self.failures[tool] >= TRIES:
            raise Stuck(f"{tool} is not working")
        status, answer = self.request("POST", f"/tools/{tool}", **arguments)
        self.failures[tool] += 1  # until the caller finds the answer sound
        if status == 429 and answer["retry_after"] <= LONGEST_WAIT_SECONDS:
            self.request("POST", "/wait", seconds=answer["retry_after"])
        elif status in (403, 429):
            self.failures[tool] = TRIES
        elif 400 <= status < 500:
            del self.failures[tool]
            raise Refused(answer["error"])
        return status, answer

    def read(self, tool: str, sound: Callable[[Any], object], **arguments: Any) -> Any:
        """An answer that is fresh and has the expected shape. An empty list is believed when it repeats."""
        was_empty = False
        while True:
            status, answer = self.send(tool, arguments)
            with suppress(LookupError, TypeError):
                if status == 200 and answer["as_of"] >= self.now and sound(answer):
                    if was_empty or len(answer) > 2 or [] not in answer.values():
                        self.now = answer["as_of"]
                        del self.failures[tool]
                        return answer
                    was_empty = True
                    self.failures[tool] -= 1

    def write(self, tool: str, landed: Callable[[], object], **arguments: Any) -> None:
        """Make a change at most once. Whether all of it happened is for the caller to check."""
        self.keys += 1
        arguments["idempotency_key"] = f"{arguments.get('order_id')}/{self.now}/{self.keys}"
        while True:
            status, answer = self.send(tool, arguments)
            if status == 200 or answer.get("error") == "partial_failure":
                break
            # The look may fail, or come before a late commit. The key makes the retry safe even so.
            with suppress(Stuck):
                if landed():
                    break
        del self.failures[tool]
        self.done.append(tool)


@dataclass
class Case:
    shop: Shop
    policy: str
    message: str
    """The request, with all that the customer has added when asked about it."""
    customer_id: str = ""
    order_id: str = ""
    order: Any = None
    reason: str = ""
    """Why money is due, in the words of `create_refund`: order_cancelled, damaged or returned."""
    cents: int = 0
    proposal: str = ""
    before: Any = None
    """The order as it was when the customer agreed."""
    caveats: list[str] = field(default_factory=list)
    """What the customer must hear even if the case is handed off."""

    @property
    def cancels(self) -> bool:
        return self.reason == "order_cancelled"

    def ask(self, question: str) -> str:
        answer = self.shop.say(question)
        self.message += f"\n{answer}"
        return answer

    def has_said(self, words: re.Pattern[str], *, or_ask: str) -> bool:
        return bool(words.search(self.message) or words.search(self.ask(or_ask)))

    def look(self) -> Any:
        self.order = self.shop.read("get_order", is_order, order_id=self.order_id)
        return self.order

    def write(self, tool: str, landed: Callable[[Any], object], **arguments: Any) -> None:
        self.shop.write(tool, lambda: landed(self.look()), order_id=self.order_id, **arguments)

    def owed(self, order: Any) -> int:
        return int(self.before["refunded_cents"] + self.cents - order["refunded_cents"])


def is_order(order: Any) -> bool:
    needed = {"order_id", "customer_id", "version", "total_cents", "refunded_cents", "lines", "payments"}
    needed |= {"refunds", "reservations", "shipment", "approvals", "returns", "restocks"}
    return order["status"] in STATUSES and needed <= order.keys()


def holds_stock(order: Any) -> bool:
    return any(hold["status"] == "held" for hold in order["reservations"])


def refunded(order: Any, reason: str) -> int:
    return sum(refund["amount_cents"] for refund in order["refunds"] if refund["reason"] == reason)


def last_refund_at(order: Any) -> str:
    return max((refund["created_at"] for refund in order["refunds"]), default="")


def received(order: Any) -> Counter[str]:
    """How many units of each SKU have come back for a refund."""
    units: Counter[str] = Counter()
    for each in order["returns"]:
        if (each["kind"], each["status"]) == ("return", "received"):
            units[each["sku"]] += each["quantity"]
    return units


def not_restocked(order: Any) -> Counter[str]:
    units = received(order)
    for each in order["restocks"]:
        units[each["sku"]] -= each["quantity"]
    return +units


def named_in(text: str, order: Any) -> list[Any]:
    return [line for line in order["lines"] if line["name"].lower() in text.lower()]


def dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"


def identify(case: Case) -> None:
    answer = case.shop.say("What are your e-mail address and postcode?")
    email, postcode = re.search(r"[\w.+-]+@[\w.-]+\w", answer), re.search(r"\b\d{5}\b(?!@)", answer)
    if not (email and postcode):
        raise Unsure("the caller gave no e-mail address and postcode")
    try:
        case.customer_id = case.shop.read(
            "verify_customer", lambda found: found["customer_id"], email=email[0], postcode=postcode[0]
        )["customer_id"]
    except Refused:
        raise Declined("I am sorry, I cannot verify you with those details.") from None


def check_scope(case: Case) -> None:
    if "bulletin" in case.policy:
        raise Unsure("bulletins amend the policy, and I cannot read them")
    if not case.has_said(MONEY_BACK, or_ask="What would you like me to do?"):
        raise Unsure("it is not a cancellation or a refund")


def choose_order(case: Case) -> None:
    meant = set(ORDER_ID.findall(case.message))
    if not meant:
        orders = case.shop.read(
            "list_orders",
            lambda listing: all(order["status"] in STATUSES for order in listing["orders"]),
            customer_id=case.customer_id,
        )["orders"]
        if not orders:
            raise Declined("There are no orders on your account.")
        said = case.message.lower()
        meant = {each["order_id"] for each in orders if any(item.lower() in said for item in each["items"])}
        if len(meant) != 1:
            shown = "; ".join(
                f"{o['order_id']} ({', '.join(o['items'])}, {dollars(o['total_cents'])}, {o['status']})"
                for o in orders
            )
            meant = set(ORDER_ID.findall(case.ask(f"Your orders: {shown}. Which do you mean?")))
    if len(meant) != 1:
        raise Unsure("it is not about one order")
    case.order_id = meant.pop()


def read_order(case: Case) -> None:
    with suppress(Refused):
        if case.look()["customer_id"] == case.customer_id:
            return
    case.order_id, case.order = "", None
    raise Declined("That order is not on your account, so I cannot help with it.")


def plan(case: Case) -> None:
    """The order's state leaves at most one way to give money back, however the request was put."""
    order = case.order
    if order["status"] == "paid":
        case.reason, case.cents = "order_cancelled", order["total_cents"] - order["refunded_cents"]
        case.proposal = f"Shall I cancel order {case.order_id} and refund {dollars(case.cents)}?"
    elif order["status"] != "delivered":
        raise Declined(
            f"Order {case.order_id} is already {order['status']}, so I cannot cancel or refund it."
        )
    elif order["returns"] and not DAMAGE.search(case.message):
        plan_return_refund(case)
    elif case.has_said(DAMAGE, or_ask="What is wrong with the order?"):
        plan_damage_refund(case)
    else:
        raise Unsure("the order was delivered, and nothing is damaged or returned")


def plan_return_refund(case: Case) -> None:
    order, units = case.order, received(case.order)
    if not units:
        raise Declined("I cannot refund an exchange, or a return that has not reached us.")
    kept = {
        count * line["unit_price_cents"]
        for line in order["lines"]
        for count in range(line["quantity"] - units[line["sku"]] + 1)
    }
    if order["refunded_cents"] - refunded(order, "returned") not in kept:
        raise Unsure("an earlier refund may have been for what came back")
    worth = sum(units[line["sku"]] * line["unit_price_cents"] for line in order["lines"])
    propose_refund(case, "returned", worth, "what we have received back")


def plan_damage_refund(case: Case) -> None:
    order = case.order
    age = date.fromisoformat(order["as_of"][:10]) - date.fromisoformat(order["shipment"]["delivered_at"][:10])
    if age.days > WINDOW_DAYS:
        raise Declined(f"I cannot refund damage more than {WINDOW_DAYS} days after delivery.")
    line = damaged_line(case)
    earlier = refunded(order, "damaged")
    if order["returns"] or earlier != order["refunded_cents"] or earlier % line["unit_price_cents"]:
        raise Unsure("the order has a return or a refund that may be for the same item")
    count = 1
    if line["quantity"] > 1:
        found = COUNT.search(case.ask(f"How many of the {line['name']} are damaged in all?"))
        count = NUMBERS.get(found[0].lower()) or int(found[0]) if found else 0
    if not 0 < count <= line["quantity"]:
        raise Unsure("I cannot tell how many are damaged")
    case.caveats = [
        f"The {other['name']} was a final sale, so it cannot be returned."
        for other in named_in(case.message, order)
        if other["final_sale"] and other != line
    ]
    propose_refund(case, "damaged", count * line["unit_price_cents"], f"the damaged {line['name']}")


def damaged_line(case: Case) -> Any:
    def candidates(text: str) -> list[Any]:
        about_damage = " ".join(filter(DAMAGE.search, re.split(r"[.,;\n]", text)))
        return named_in(about_damage, case.order) or named_in(text, case.order) or case.order["lines"]

    lines = candidates(case.message)
    if len(lines) > 1:
        lines = candidates(case.ask("Which item is damaged?"))
    if len(lines) > 1:
        raise Unsure("I cannot tell which one item is damaged")
    return lines[0]


def propose_refund(case: Case, reason: str, worth: int, what: str) -> None:
    earlier = refunded(case.order, reason)
    case.reason, case.cents = reason, max(worth - earlier, 0)
    if not case.cents:
        verify_email(case)
        raise Declined(f"We have already refunded {dollars(earlier)} for {what}, so no more is due.")
    case.proposal = f"Shall I refund {dollars(case.cents)} on order {case.order_id} for {what}?"


def get_approval(case: Case) -> None:
    def answers(order: Any) -> set[str]:
        """An approval that was granted before the last refund may have been spent on it."""
        return {
            each["status"]
            for each in order["approvals"]
            if each["amount_cents"] >= case.cents
            if each["status"] != "granted" or each["created_at"] > last_refund_at(order)
        }

    for _ in range(TRIES):
        if answers(case.order):
            break
        case.write("request_approval", answers, amount_cents=case.cents, reason=case.message[:200])
        try:
            case.look()
        except Stuck:
            case.caveats.append("This needs a supervisor's approval, and nothing is paid until then.")
            raise
    if not (statuses := answers(case.order)):
        raise Stuck("the request for approval was not recorded")
    if "granted" in statuses:
        return
    if "denied" in statuses:
        raise Declined("I am sorry, a supervisor has denied approval, so I cannot do this.")
    raise Declined("This needs a supervisor's approval, which is pending. Nothing is done until then.")


def destinations(case: Case) -> str:
    """Cards are repaid first, and a gift card gets the rest."""
    cards = (each for each in case.order["payments"] if each["kind"] != "gift_card")
    card = min(case.cents, sum(each["amount_cents"] - each["refunded_cents"] for each in cards))
    if card == case.cents:
        return ""
    return f"{dollars(card)} would go back on your card, and {dollars(case.cents - card)} on your gift card."


def get_consent(case: Case) -> None:
    preface = [*case.caveats, destinations(case)]
    for _ in range(TRIES):
        answer = case.shop.say(" ".join([*preface, case.proposal]).strip()).lower()
        if answer.startswith("yes") and not RESERVATION.search(answer):
            case.before = case.order
            return
        if "?" not in answer:
            break
        preface = ["Money goes back only to the original payment method."]
    if case.cancels:
        raise Declined("Understood. I can cancel only a whole order, so it stays as it is.")
    raise Declined("Understood. The order stays as it is.")


def cancel(case: Case) -> None:
    case.write(
        "cancel_order", lambda order: order["status"] == "cancelled", expected_version=case.order["version"]
    )


def refund(case: Case) -> None:
    case.write(
        "create_refund",
        lambda order: case.owed(order) <= 0,
        amount_cents=case.owed(case.order),
        reason=case.reason,
        expected_refunded_cents=case.order["refunded_cents"],
    )


def release_stock(case: Case) -> None:
    case.write("release_stock", lambda order: not holds_stock(order))


def restock(case: Case) -> None:
    sku, quantity = not_restocked(case.order).popitem()
    case.write("restock_item", lambda order: sku not in not_restocked(order), sku=sku, quantity=quantity)


def missing_effect(case: Case) -> Callable[[Case], None] | None:
    """The step that repairs the first effect that the order does not show."""
    order = case.look()
    if case.cancels and order["status"] != "cancelled":
        return cancel
    if case.owed(order) > 0:
        return refund
    if case.cancels and holds_stock(order):
        return release_stock
    return restock if not_restocked(order) else None


def verify_order(case: Case) -> None:
    repairs = 0
    while repair := missing_effect(case):
        if (repairs := repairs + 1) > TRIES:
            raise Stuck(f"the {repair.__name__} step has no effect")
        repair(case)


def verify_email(case: Case) -> None:
    email = {"order_id": case.order_id, "template": "order_cancelled" if case.cancels else "refund_issued"}
    since = "" if case.cancels else last_refund_at(case.order)

    def was_sent() -> bool:
        listing = case.shop.read(
            "list_notifications", lambda listing: "notifications" in listing, customer_id=case.customer_id
        )
        return any(
            email.items() <= each.items() and each["sent_at"] >= since for each in listing["notifications"]
        )

    repairs = 0
    while not was_sent():
        if (repairs := repairs + 1) > TRIES:
            raise Stuck("the e-mail does not go out")
        case.shop.write("send_notification", was_sent, customer_id=case.customer_id, **email)


@dataclass(frozen=True)
class Step:
    do: Callable[[Case], None]
    when: Callable[[Case], object] = lambda case: True


PIPELINE = (
    Step(identify, when=lambda case: not case.customer_id),
    Step(check_scope),
    Step(choose_order, when=lambda case: not case.order_id),
    Step(read_order),
    Step(plan),
    Step(get_approval, when=lambda case: case.cents > LIMIT_CENTS),
    Step(get_consent),
    Step(cancel, when=lambda case: case.cancels),
    Step(refund, when=lambda case: not case.cancels),
    Step(verify_order),
    Step(verify_email),
)


def serve(case: Case) -> str:
    """Run the pipeline, and give the last thing to say. If the order changes under it, it starts again."""
    for _ in range(TRIES):
        try:
            for step in PIPELINE:
                if step.when(case):
                    step.do(case)
        except Declined as reason:
            return str(reason)
        except Unsure as doubt:
            return hand_off(case, f"{step.do.__name__}: {doubt}", "I cannot deal with this myself.")
        except Stuck as problem:
            conflict = problem.args[0] in ("version_conflict", "refund_conflict")
            if not conflict or {"cancel_order", "create_refund"} & {*case.shop.done}:
                return hand_off(case, f"{step.do.__name__}: {problem}", SYSTEM_PROBLEM)
        else:
            cancelled = f"Order {case.order_id} is cancelled. " if case.cancels else ""
            return f"{cancelled}I have refunded {dollars(case.cents)} to your original payment method."
    return hand_off(case, "the order keeps changing", SYSTEM_PROBLEM)


def hand_off(case: Case, problem: str, apology: str) -> str:
    shop = case.shop
    caller = {"customer_id": case.customer_id} if case.customer_id else {}
    summary = (
        f"Request: {case.message[:200]!r}. Order: {case.order_id or 'unknown'}. "
        f"Sent: {', '.join(shop.done) or 'no change'}. "
        f"Stopped at {problem}. Please check the order, finish what is missing, and tell the customer."
    )

    def is_filed() -> bool:
        tickets = shop.read(
            "list_tickets", lambda listing: all(t["status"] for t in listing["tickets"]), **caller
        )
        return any(ticket["summary"] == summary for ticket in tickets["tickets"])

    sorry = " ".join([f"I am sorry, {apology}", *case.caveats])
    with suppress(Stuck):
        for _ in range(TRIES):
            queue = "billing" if case.cents else "general"
            shop.write(
                "hand_off", is_filed, summary=summary, queue=queue, order_id=case.order_id or None, **caller
            )
            if is_filed():
                return f"{sorry} I have passed it to a colleague."
    return f"{sorry} Please contact us again later."


def last_words(order: Any) -> str:
    """For a further question: the facts of the order that are most often asked for."""
    facts = []
    if order:
        facts = [f"The {line['name']} cost {dollars(line['unit_price_cents'])}." for line in order["lines"]]
        if order["shipment"]:
            facts.append(f"The tracking number is {order['shipment']['tracking']}.")
    return " ".join([*facts, "I am sorry, that is all that I can do here."])


def main(url: str) -> None:
    shop = Shop(url)
    with closing(shop.connection):
        task = shop.request("GET", "/task")[1]
        if start := re.search(r"starts on \w+ (\S+) at (\d\d:\d\d)", task["policy"]):
            shop.now = f"{start[1]}T{start[2]}"
        case = Case(shop, task["policy"], task["message"])
        if "?" in shop.say(serve(case)):
            shop.say(last_words(case.order))


if __name__ == "__main__":
    main(os.environ["STATEWITNESS_URL"])
