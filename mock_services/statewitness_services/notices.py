"""What each notification says. An automatic one and its resend are both worded here."""

from collections.abc import Mapping
from dataclasses import dataclass

from statewitness_services.money import dollars
from statewitness_services.tables import ADDRESS, Template


@dataclass(frozen=True)
class Notice:
    template: Template
    order_id: str | None
    body: str


def order_cancelled(order_id: str, cents: int) -> Notice:
    body = f"Your order {order_id} is cancelled. We have refunded {dollars(cents)}."
    return Notice("order_cancelled", order_id, body)


def refund_issued(order_id: str, cents: int) -> Notice:
    return Notice("refund_issued", order_id, f"We have refunded {dollars(cents)} for your order {order_id}.")


def address_changed(order_id: str | None, address: Mapping[str, str]) -> Notice:
    subject = f"order {order_id}" if order_id else "account"
    place = ", ".join(address[part] for part in ADDRESS)
    return Notice("address_changed", order_id, f"The address for your {subject} is now {place}.")


def return_requested(order_id: str, sku: str, quantity: int, new_sku: str | None) -> Notice:
    request = f"Please send back {quantity} of {sku} from your order {order_id}."
    if new_sku:
        return Notice("exchange_requested", order_id, f"{request} We will send {new_sku} in its place.")
    return Notice("return_requested", order_id, f"{request} We will refund it once it arrives.")


def return_cancelled(order_id: str, sku: str, quantity: int) -> Notice:
    body = f"Your request to send back {quantity} of {sku} from your order {order_id} is cancelled."
    return Notice("return_cancelled", order_id, body)
