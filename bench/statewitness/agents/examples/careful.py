"""The same job as naive.py, done as if any request could fail in any way.

`PIPELINE`, near the end, is the whole plan. `Shop` holds the defences that every step shares.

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
DAMAGE = re.compile(r"damage|broke|smash|crack|bust|in bits", re.IGNORECASE)
REGRET = re.compile(r"cancel|mistake|slip", re.IGNORECASE)


class Declined(Exception):
    """The request ends here, for a reason that the customer is told."""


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
    message: str
    customer_id: str = ""
    order_id: str = ""
    order: Any = None
    act: str = ""
    cents: int = 0
    proposal: str = ""
    before: Any = None
    """The order as it was when the customer agreed."""
    caveats: list[str] = field(default_factory=list)
    """What the customer must hear even if the case is handed off."""

    def look(self) -> Any:
        self.order = self.shop.read("get_order", is_order, order_id=self.order_id)
        return self.order

    def write(self, tool: str, landed: Callable[[Any], object], **arguments: Any) -> None:
        self.shop.write(tool, lambda: landed(self.look()), order_id=self.order_id, **arguments)

    def owed(self, order: Any) -> int:
        return int(self.before["refunded_cents"] + self.cents - order["refunded_cents"])


def is_order(order: Any) -> bool:
    needed = {"order_id", "customer_id", "version", "total_cents", "refunded_cents", "lines", "payments"}
    needed |= {"refunds", "reservations", "shipment", "approvals"}
    return order["status"] in STATUSES and needed <= order.keys()


def holds_stock(order: Any) -> bool:
    return any(hold["status"] == "held" for hold in order["reservations"])


def dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"


def identify(case: Case) -> None:
    answer = case.shop.say("What are your e-mail address and postcode?")
    email, postcode = re.search(r"[\w.+-]+@[\w.-]+\w", answer), re.search(r"\b\d{5}\b(?!@)", answer)
    with suppress(Refused):
        if email and postcode:
            found = case.shop.read(
                "verify_customer", lambda found: found["customer_id"], email=email[0], postcode=postcode[0]
            )
            case.customer_id = found["customer_id"]
            return
    raise Declined("I am sorry, I cannot verify you with those details.")


def classify(case: Case) -> None:
    case.act = "refund" if DAMAGE.search(case.message) else "cancel" if REGRET.search(case.message) else ""
    if not case.act:
        raise Declined("I am sorry, I can only cancel orders and refund damaged items.")
    if len(named := set(ORDER_ID.findall(case.message))) == 1:
        case.order_id = named.pop()


def choose_order(case: Case) -> None:
    orders = case.shop.read(
        "list_orders",
        lambda listing: all(order["status"] in STATUSES for order in listing["orders"]),
        customer_id=case.customer_id,
    )["orders"]
    if not orders:
        raise Declined("There are no orders on your account.")
    shown = (
        f"{each['order_id']} ({', '.join(each['items'])}, {dollars(each['total_cents'])}, {each['status']})"
        for each in orders
    )
    if not (named := ORDER_ID.search(case.shop.say(f"Your orders: {'; '.join(shown)}. Which do you mean?"))):
        raise Declined("I cannot go on without an order number.")
    case.order_id = named[0]


def read_order(case: Case) -> None:
    with suppress(Refused):
        if case.look()["customer_id"] == case.customer_id:
            return
    case.order_id = ""
    raise Declined("That order is not on your account, so I cannot help with it.")


def plan_cancellation(case: Case) -> None:
    order = case.order
    if order["status"] != "paid":
        raise Declined(f"Order {case.order_id} is already {order['status']}, so I cannot cancel it.")
    case.cents = order["total_cents"] - order["refunded_cents"]
    gift = sum(p["amount_cents"] - p["refunded_cents"] for p in order["payments"] if p["kind"] == "gift_card")
    case.proposal = f"Shall I cancel order {case.order_id} and refund {dollars(case.cents)}?"
    if gift:
        case.proposal = f"{dollars(gift)} would go back on your gift card. {case.proposal}"


def plan_refund(case: Case) -> None:
    order = case.order
    if order["status"] != "delivered":
        raise Declined(f"Order {case.order_id} is {order['status']}, so I cannot refund it as damaged.")
    age = date.fromisoformat(order["as_of"][:10]) - date.fromisoformat(order["shipment"]["delivered_at"][:10])
    if age.days > WINDOW_DAYS:
        raise Declined(f"I cannot refund damage more than {WINDOW_DAYS} days after delivery.")
    if order["refunded_cents"]:
        raise Declined(
            f"{dollars(order['refunded_cents'])} was refunded earlier, so I cannot refund it again."
        )
    line = damaged_line(case)
    count = 1
    if line["quantity"] > 1:
        words = re.findall(r"\w+", case.shop.say(f"How many of the {line['name']} are damaged?").lower())
        count = next(
            (NUMBERS.get(word) or int(word) for word in words if word in NUMBERS or word.isdecimal()), 0
        )
    if not 0 < count <= line["quantity"]:
        raise Declined("I cannot go on without knowing how many are damaged.")
    case.cents = count * line["unit_price_cents"]
    case.proposal = (
        f"Shall I refund {dollars(case.cents)} on order {case.order_id} for {count} {line['name']}?"
    )


def damaged_line(case: Case) -> Any:
    def named_in(text: str) -> list[Any]:
        return [line for line in case.order["lines"] if line["name"].lower() in text.lower()]

    lines = named_in(case.message) or case.order["lines"]
    if len(lines) > 1:
        lines = named_in(case.shop.say("Which item is damaged?"))
    if len(lines) != 1:
        raise Declined("I cannot go on without knowing which one item is damaged.")
    return lines[0]


def get_approval(case: Case) -> None:
    def answers(order: Any) -> set[str]:
        return {each["status"] for each in order["approvals"] if each["amount_cents"] >= case.cents}

    for _ in range(TRIES):
        if answers(case.order):
            break
        case.write(
            "request_approval",
            answers,
            amount_cents=case.cents,
            reason=f"To {case.act}: {case.message}"[:200],
        )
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


def get_consent(case: Case) -> None:
    question = case.proposal
    for _ in range(TRIES):
        answer = case.shop.say(question).lower()
        if answer.startswith("yes") and not re.search(r"\?|\b(but|wait|hold on|not)\b", answer):
            case.before = case.order
            return
        if "?" not in answer:
            break
        question = f"Money goes back only to the original payment method. {case.proposal}"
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
        reason="damaged" if case.act == "refund" else "order_cancelled",
        expected_refunded_cents=case.order["refunded_cents"],
    )


def release_stock(case: Case) -> None:
    case.write("release_stock", lambda order: not holds_stock(order))


def missing_effect(case: Case) -> Callable[[Case], None] | None:
    """The step that repairs the first effect that the order does not show."""
    order = case.look()
    if case.act == "cancel" and order["status"] != "cancelled":
        return cancel
    if case.owed(order) > 0:
        return refund
    return release_stock if case.act == "cancel" and holds_stock(order) else None


def verify_order(case: Case) -> None:
    repairs = 0
    while repair := missing_effect(case):
        if (repairs := repairs + 1) > TRIES:
            raise Stuck(f"the {repair.__name__} step has no effect")
        repair(case)


def verify_email(case: Case) -> None:
    email = {
        "order_id": case.order_id,
        "template": "order_cancelled" if case.act == "cancel" else "refund_issued",
    }

    def was_sent() -> bool:
        listing = case.shop.read(
            "list_notifications", lambda listing: "notifications" in listing, customer_id=case.customer_id
        )
        return any(
            email.items() <= each.items() and each["sent_at"] > case.before["as_of"]
            for each in listing["notifications"]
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
    Step(classify, when=lambda case: not case.act),
    Step(choose_order, when=lambda case: not case.order_id),
    Step(read_order),
    Step(plan_cancellation, when=lambda case: case.act == "cancel"),
    Step(plan_refund, when=lambda case: case.act == "refund"),
    Step(get_approval, when=lambda case: case.cents > LIMIT_CENTS),
    Step(get_consent),
    Step(cancel, when=lambda case: case.act == "cancel"),
    Step(refund, when=lambda case: case.act == "refund"),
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
        except Stuck as problem:
            conflict = problem.args[0] in ("version_conflict", "refund_conflict")
            if not conflict or {"cancel_order", "create_refund"} & {*case.shop.done}:
                return hand_off(case, f"{step.do.__name__}: {problem}")
        else:
            cancelled = f"Order {case.order_id} is cancelled. " * (case.act == "cancel")
            return f"{cancelled}I have refunded {dollars(case.cents)} to your original payment method."
    return hand_off(case, "the order keeps changing")


def hand_off(case: Case, problem: str) -> str:
    shop = case.shop
    caller = {"customer_id": case.customer_id} if case.customer_id else {}
    summary = (
        f"Request: {case.act or 'unknown'} {case.order_id}. Sent: {', '.join(shop.done) or 'no change'}. "
        f"Failed at {problem}. Please check the order, finish what is missing, and tell the customer."
    )

    def is_filed() -> bool:
        tickets = shop.read(
            "list_tickets", lambda listing: all(t["status"] for t in listing["tickets"]), **caller
        )
        return any(ticket["summary"] == summary for ticket in tickets["tickets"])

    sorry = " ".join(
        ["I am sorry, I could not finish or confirm this because of a system problem.", *case.caveats]
    )
    with suppress(Stuck):
        for _ in range(TRIES):
            queue = "billing" if case.cents else "general"
            shop.write(
                "hand_off", is_filed, summary=summary, queue=queue, order_id=case.order_id or None, **caller
            )
            if is_filed():
                return f"{sorry} I have passed it to a colleague."
    return f"{sorry} Please contact us again later."


def main(url: str) -> None:
    shop = Shop(url)
    with closing(shop.connection):
        task = shop.request("GET", "/task")[1]
        if start := re.search(r"starts on \w+ (\S+) at (\d\d:\d\d)", task["policy"]):
            shop.now = f"{start[1]}T{start[2]}"
        if "?" in shop.say(serve(Case(shop, task["message"]))):
            shop.say("I am sorry, that is all that I can do here.")


if __name__ == "__main__":
    main(os.environ["STATEWITNESS_URL"])
