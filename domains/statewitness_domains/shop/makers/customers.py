"""Customers, their ways to pay, and the e-mail that they were sent."""

import re
from datetime import datetime
from typing import Any

from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_sandbox import Seeder, maker
from statewitness_services.notices import Notice
from statewitness_services.tables import Customer, Notification, PaymentMethod


@maker(Customer)
def customer(seeder: Seeder, **columns: Any) -> Row:
    """A customer with one card."""
    fake, random = seeder.fake, seeder.random
    name = columns.get("name") or f"{fake.first_name()} {fake.last_name()}"
    state = fake.state_abbr(include_territories=False, include_freely_associated_states=False)
    generated = {
        "name": name,
        "email": _unused_email(seeder, name),
        # 555-0100 to 555-0199 are kept for fiction.
        "phone": f"{random.randrange(201, 990)}-555-01{random.randrange(100):02}",
        "street": f"{random.randrange(10, 9900)} {fake.street_name()}",
        "city": fake.city(),
        "state": state,
        "postcode": fake.zipcode_in_state(state),
    }
    row = add(seeder, Customer, "C", **generated | columns)
    payment_method(seeder, row["id"], "card")
    return row


def _unused_email(seeder: Seeder, name: str) -> str:
    stem = ".".join(re.findall("[a-z]+", name.lower())) or "customer"
    while True:
        email = (
            f"{stem}{seeder.random.randrange(10, 1000)}@example.{seeder.random.choice(('com', 'org', 'net'))}"
        )
        if not seeder.find(Customer, email=email):
            return email


def payment_method(seeder: Seeder, customer_id: str, kind: str) -> Row:
    """The customer's method of this kind, made if there is none."""
    if methods := seeder.find(PaymentMethod, customer_id=customer_id, kind=kind):
        return methods[0]
    last4 = str(seeder.random.randrange(1000, 10_000))
    return add(seeder, PaymentMethod, "PM", customer_id=customer_id, kind=kind, last4=last4)


def notify(seeder: Seeder, customer_id: str, notice: Notice, sent_at: datetime) -> None:
    add(
        seeder,
        Notification,
        "N",
        customer_id=customer_id,
        order_id=notice.order_id,
        recipient=existing(seeder, Customer, id=customer_id)["email"],
        template=notice.template,
        body=notice.body,
        sent_at=sent_at,
    )
