"""The rows of the app that a scenario's `given` can ask for."""

from pydantic import PositiveInt

from statewitness_domains.shop.app.tables import PaymentRequest, Phone
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_domains.shop.makers.times import on_day
from statewitness_sandbox import BadInput, Seeder, maker
from statewitness_services.tables import Customer


@maker(Phone)
def phone(seeder: Seeder, customer: str, card_frozen: bool = False) -> Row:
    """The phone on which the caller's tools work, signed in as this customer."""
    if seeder.find(Phone):
        raise BadInput("the caller holds only one phone.")
    return seeder.insert(
        Phone, customer_id=existing(seeder, Customer, id=customer)["id"], card_frozen=card_frozen
    )


@maker(PaymentRequest)
def payment_request(seeder: Seeder, customer: str, amount_cents: PositiveInt) -> Row:
    """One that is waiting in the customer's app, and is for none of their orders."""
    return add(
        seeder,
        PaymentRequest,
        "PR",
        customer_id=existing(seeder, Customer, id=customer)["id"],
        amount_cents=amount_cents,
        status="pending",
        created_at=on_day(seeder, 0),
    )


MAKERS = [phone, payment_request]
