"""Employees, customers with their CRM records, and what passes between them."""

from datetime import date, timedelta
from typing import Any

from pydantic import NonNegativeInt

from statewitness_domains.operations.tables import Account, Employee, FollowUp, Message, Tier
from statewitness_domains.shop.makers.customers import customer as shopper
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_sandbox import Seeder, maker
from statewitness_services.tables import Customer, Order


@maker(Employee)
def employee(seeder: Seeder, **columns: Any) -> Row:
    """Someone who is at work, unless `back_on` is given."""
    name = f"{seeder.fake.first_name()} {seeder.fake.last_name()}"
    return add(seeder, Employee, "E", **{"name": name} | columns)


@maker(Account)
def account(seeder: Seeder, name: str | None = None, tier: Tier = "standard", **columns: Any) -> Row:
    """A new customer and their CRM record, whose key is the customer's id."""
    at_work = [row["id"] for row in seeder.find(Employee) if row["back_on"] is None]
    generated = {
        "customer_id": shopper(seeder, **{"name": name} if name else {})["id"],
        "owner_id": seeder.random.choice(at_work) if at_work else employee(seeder)["id"],
    }
    return seeder.insert(Account, tier=tier, **generated | columns)


@maker(FollowUp)
def follow_up(seeder: Seeder, order: str, due: date, **columns: Any) -> Row:
    """A call that the account's owner is to make."""
    owner = existing(seeder, Account, customer_id=existing(seeder, Order, id=order)["customer_id"])[
        "owner_id"
    ]
    generated = {"order_id": order, "employee_id": owner, "created_at": seeder.now - timedelta(days=1)}
    return add(seeder, FollowUp, "FU", due=due, **generated | columns)


@maker(Message)
def message(seeder: Seeder, customer: str, body: str, hours_ago: NonNegativeInt = 3, **columns: Any) -> Row:
    """A message in the inbox, not yet routed unless `team` is given."""
    generated = {
        "customer_id": existing(seeder, Customer, id=customer)["id"],
        "received_at": seeder.now - timedelta(hours=hours_ago),
    }
    return add(seeder, Message, "M", body=body, **generated | columns)
