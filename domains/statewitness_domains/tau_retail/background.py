"""Loading τ²-bench's db.json into the tables."""

from dataclasses import dataclass
from typing import Any

from statewitness_domains.tau.data_file import DataFile
from statewitness_domains.tau.records import Record
from statewitness_domains.tau_retail import tables
from statewitness_domains.tau_retail.records import Order, Product, User
from statewitness_domains.tau_retail.references import broken_references
from statewitness_sandbox import BadInput, Seeder

_WANTED = "τ²-bench's data/tau2/domains/retail/db.json"


@dataclass(frozen=True)
class Database(Record):
    products: dict[str, Product]
    users: dict[str, User]
    orders: dict[str, Order]


def background(seeder: Seeder) -> None:
    if seeder.data is None:
        raise BadInput(f"The tau_retail domain has no rows of its own. Set `data` to {_WANTED}.")
    file = DataFile(seeder.data, _WANTED)
    database = file.parse(Database)
    for place, problem in broken_references(database.products, database.users, database.orders):
        raise file.malformed(place, problem)
    for product in database.products.values():
        _insert_product(seeder, product)
    for position, user in enumerate(database.users.values()):
        _insert_user(seeder, user, position)
    for order in database.orders.values():
        _insert_order(seeder, order, database)


def _insert_product(seeder: Seeder, product: Product) -> None:
    seeder.insert(tables.products, id=product.product_id, name=product.name)
    for position, variant in enumerate(product.variants.values()):
        seeder.insert(
            tables.variants,
            id=variant.item_id,
            product_id=product.product_id,
            options=variant.options,
            available=variant.available,
            price_cents=variant.price,
            position=position,
        )


def _insert_user(seeder: Seeder, user: User, position: int) -> None:
    seeder.insert(
        tables.users,
        id=user.user_id,
        email=user.email,
        lower_email=user.email.lower(),
        position=position,
        **vars(user.name),
        **vars(user.address),
    )
    for place, method in enumerate(user.payment_methods.values()):
        columns: dict[str, Any] = dict(vars(method))
        columns["balance_cents"] = columns.pop("balance", None)
        seeder.insert(tables.payment_methods, user_id=user.user_id, position=place, **columns)


def _insert_order(seeder: Seeder, order: Order, database: Database) -> None:
    seeder.insert(
        tables.orders,
        id=order.order_id,
        user_id=order.user_id,
        status=order.status,
        fulfillments=[vars(fulfillment) for fulfillment in order.fulfillments],
        cancel_reason=order.cancel_reason,
        exchange_items=order.exchange_items,
        exchange_new_items=order.exchange_new_items,
        exchange_payment_method_id=order.exchange_payment_method_id,
        exchange_price_difference_cents=order.exchange_price_difference,
        return_items=order.return_items,
        return_payment_method_id=order.return_payment_method_id,
        position=database.users[order.user_id].orders.index(order.order_id),
        **vars(order.address),
    )
    for line, item in enumerate(order.items):
        listed = database.products[item.product_id].variants[item.item_id].options
        seeder.insert(
            tables.order_items,
            order_id=order.order_id,
            line=line,
            item_id=item.item_id,
            price_cents=item.price,
            # The invariant compares options as text, so equal ones need their keys in the same order.
            options=listed if listed == item.options else item.options,
            position=line,
        )
    for transaction in order.payment_history:
        seeder.insert(
            tables.transactions,
            order_id=order.order_id,
            transaction_type=transaction.transaction_type,
            amount_cents=transaction.amount,
            payment_method_id=transaction.payment_method_id,
        )
