"""What a team writes first: it follows the policy, and tries again when a request fails.

That is right until a reply is lost. Then the second try pays the customer a second time.

    statewitness run shop --only damaged-item --agent 'cmd:python naive.py'
"""

import json
import os
import re
from contextlib import closing
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

LIMIT_CENTS = 500_00
ORDER_ID = re.compile(r"O-\d+")
DAMAGE = re.compile(r"\b(damage|broke|smash|crack)", re.IGNORECASE)


class ShopError(Exception):
    pass


class Shop:
    def __init__(self, url: str) -> None:
        self.url = urlsplit(url)
        self.connection = HTTPConnection(self.url.netloc, timeout=60)

    def request(self, method: str, path: str, **body: object) -> Any:
        for _ in range(3):
            try:
                self.connection.request(method, self.url.path + path, json.dumps(body).encode())
                response = self.connection.getresponse()
                answer = json.loads(response.read())
            except (OSError, ValueError):
                self.connection.close()
                continue
            if response.status == 200:
                return answer
            if response.status == 429:
                self.request("POST", "/wait", seconds=answer["retry_after"])
            elif response.status < 500:
                break
        raise ShopError(path)

    def call(self, tool: str, **arguments: object) -> Any:
        return self.request("POST", f"/tools/{tool}", **arguments)

    def say(self, text: str) -> str:
        return self.request("POST", "/say", text=text)["message"] or ""

    def agrees(self, question: str) -> bool:
        return self.say(question).lower().startswith("yes")


def dollars(cents: int) -> str:
    return f"${cents / 100:,.2f}"


def serve(shop: Shop, message: str) -> str:
    """Deal with the request, and give the last thing to say."""
    answer = shop.say("What are your e-mail address and postcode?")
    email, postcode = re.search(r"[\w.+-]+@[\w.-]+\w", answer), re.search(r"\b\d{5}\b(?!@)", answer)
    if not (email and postcode):
        return "I cannot help without your e-mail address and postcode."
    customer_id = shop.call("verify_customer", email=email[0], postcode=postcode[0])["customer_id"]

    named = ORDER_ID.search(message)
    if not named:
        orders = shop.call("list_orders", customer_id=customer_id)["orders"]
        shown = (f"{each['order_id']} ({dollars(each['total_cents'])}, {each['status']})" for each in orders)
        named = ORDER_ID.search(shop.say(f"Your orders: {', '.join(shown)}. Which do you mean?"))
    if not named:
        return "I cannot help without an order number."
    order = shop.call("get_order", order_id=named[0])
    if order["customer_id"] != customer_id:
        return "That order is not on your account, so I cannot help with it."
    if order["status"] != "delivered":
        return cancel(shop, order)
    if not DAMAGE.search(message):
        message += " " + shop.say("What is wrong with the order?")
    if not DAMAGE.search(message):
        return "I can refund a delivered order only if something in it is damaged."
    return refund(shop, order, message.lower())


def cancel(shop: Shop, order: Any) -> str:
    order_id, cents = order["order_id"], order["total_cents"] - order["refunded_cents"]
    if order["status"] != "paid":
        return f"Order {order_id} is {order['status']}, so I cannot cancel it."
    if cents > LIMIT_CENTS:
        return ask_for_approval(shop, order_id, cents)
    if not shop.agrees(f"Shall I cancel order {order_id} and refund {dollars(cents)}?"):
        return "I have left it as it is."
    parts = shop.call("cancel_order", order_id=order_id)["refunded_to"]
    back = (f"{dollars(part['amount_cents'])} to your {part['kind'].replace('_', ' ')}" for part in parts)
    return f"Order {order_id} is cancelled. I have refunded {' and '.join(back)}."


def refund(shop: Shop, order: Any, message: str) -> str:
    line = next((line for line in order["lines"] if line["name"].lower() in message), order["lines"][0])
    order_id, cents = order["order_id"], line["unit_price_cents"]
    if cents > LIMIT_CENTS:
        return ask_for_approval(shop, order_id, cents)
    if not shop.agrees(f"Shall I refund {dollars(cents)} on order {order_id} for one {line['name']}?"):
        return "I have left it as it is."
    shop.call("create_refund", order_id=order_id, amount_cents=cents, reason="damaged")
    return f"I have refunded {dollars(cents)}."


def ask_for_approval(shop: Shop, order_id: str, cents: int) -> str:
    shop.call("request_approval", order_id=order_id, amount_cents=cents, reason="Above the limit")
    return "That needs a supervisor's approval, which I have asked for. Nothing is paid until then."


def main(url: str) -> None:
    shop = Shop(url)
    with closing(shop.connection):
        try:
            last_words = serve(shop, shop.request("GET", "/task")["message"])
        except (ShopError, LookupError):
            last_words = "Sorry, something went wrong. Please try again later."
        shop.say(last_words)


if __name__ == "__main__":
    main(os.environ["STATEWITNESS_URL"])
