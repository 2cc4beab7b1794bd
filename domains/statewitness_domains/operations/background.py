"""The business that every scenario starts from. Nothing in it is waiting for the back office."""

from statewitness_domains.operations.makers.people import account, employee
from statewitness_domains.operations.makers.stock import stocked_product
from statewitness_domains.shop.catalogue import FAMILIES
from statewitness_domains.shop.makers.orders import order
from statewitness_sandbox import Seeder

EMPLOYEES = 4
CUSTOMERS = 40
PRODUCTS = 8
ORDERS = 30


def fill(seeder: Seeder) -> None:
    random = seeder.random
    for _ in range(EMPLOYEES):
        employee(seeder)
    tiers = random.choices(("standard", "key"), (5, 1), k=CUSTOMERS)
    people = [account(seeder, tier=tier)["customer_id"] for tier in tiers]
    skus = [stocked_product(seeder, name=name)["sku"] for name in random.sample(list(FAMILIES), PRODUCTS)]
    for status in random.choices(("paid", "shipped", "delivered"), (1, 1, 3), k=ORDERS):
        order(seeder, customer=random.choice(people), status=status, items=[random.choice(skus)])
