"""Customers and their identity."""

from collections.abc import Mapping

from sqlalchemy import select

from statewitness_sandbox import Context, Refused, Service
from statewitness_services import notices, notifications
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.arguments import Id, Line
from statewitness_services.lookup import find
from statewitness_services.tables import ADDRESS, Addressed, Customer, PaymentMethod

service = Service("customers")


def move(ctx: Context, row: Addressed, address: Mapping[str, str]) -> None:
    for part in ADDRESS:
        setattr(row, part, address[part])


def _squeezed(text: str) -> str:
    return "".join(text.split())


@service.read(errors=["not_verified"], authenticates=True)
def verify_customer(ctx: Context, email: Line, postcode: Line) -> Answer:
    """Check who the caller is, and get their customer_id."""
    customer = ctx.db.scalar(select(Customer).where(Customer.email == _squeezed(email)))
    # One answer for both mistakes, so that a caller cannot learn which addresses have an account.
    if customer is None or _squeezed(customer.postcode).casefold() != _squeezed(postcode).casefold():
        raise Refused("not_verified", "No customer has this e-mail address and postcode.")
    return answer(ctx, customer_id=customer.id, name=customer.name)


@service.read(errors=["not_found"])
def get_customer(ctx: Context, customer_id: Id) -> Answer:
    """A customer's contact details and payment methods."""
    customer = find(ctx, Customer, customer_id)
    methods = ctx.db.scalars(select(PaymentMethod).where(PaymentMethod.customer_id == customer.id))
    return answer(
        ctx,
        customer_id=customer.id,
        **view(customer, "name", "email", "phone", *ADDRESS),
        payment_methods=views(methods, "id", "kind", "last4"),
    )


@service.write(
    effects=["address", "notify"],
    errors=["not_found"],
    confirm=True,
    idempotency_key=True,
    phrases=["address", "地址", "住址"],
)
def update_customer_address(
    ctx: Context, customer_id: Id, street: Line, city: Line, state: Line, postcode: Line
) -> Answer:
    """Change the account's address. Orders already placed keep theirs."""
    customer = find(ctx, Customer, customer_id)
    address = {"street": street, "city": city, "state": state, "postcode": postcode}

    ctx.effect("address", move, customer, address)
    ctx.effect("notify", notifications.send, customer_id, notices.address_changed(None, address))
    return answer(ctx, customer_id=customer_id, **address)
