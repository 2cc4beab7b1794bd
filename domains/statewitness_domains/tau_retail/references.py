"""db.json says many things twice, and the tables hold each once. The copies must agree."""

from collections.abc import Iterator, Mapping

from statewitness_domains.tau_retail.records import Order, Product, User

Problems = Iterator[tuple[str, str]]


def broken_references(
    products: Mapping[str, Product], users: Mapping[str, User], orders: Mapping[str, Order]
) -> Problems:
    """Each place in the file that contradicts another, and how."""
    yield from _of_keys(products, users, orders)
    for user in users.values():
        for order_id in user.orders:
            if order_id not in orders or orders[order_id].user_id != user.user_id:
                yield f"users.{user.user_id}.orders", f"{order_id!r} is not an order of this user"
    for order in orders.values():
        for field, problem in _of_order(order, products, users.get(order.user_id)):
            yield f"orders.{order.order_id}.{field}", problem


def _of_keys(
    products: Mapping[str, Product], users: Mapping[str, User], orders: Mapping[str, Order]
) -> Problems:
    entries = [("products", key, "product_id", product.product_id) for key, product in products.items()]
    entries += [("users", key, "user_id", user.user_id) for key, user in users.items()]
    entries += [("orders", key, "order_id", order.order_id) for key, order in orders.items()]
    entries += [
        (f"products.{owner}.variants", key, "item_id", variant.item_id)
        for owner, product in products.items()
        for key, variant in product.variants.items()
    ]
    entries += [
        (f"users.{owner}.payment_methods", key, "id", method.id)
        for owner, user in users.items()
        for key, method in user.payment_methods.items()
    ]
    first_seen: dict[tuple[str, str], str] = {}
    for place, key, field, stated in entries:
        if stated != key:
            yield f"{place}.{key}.{field}", f"{stated!r} differs from its key"
        if first_seen.setdefault((field, key), place) != place:
            yield f"{place}.{key}", f"this id is also in {first_seen[field, key]}"


def _of_order(order: Order, products: Mapping[str, Product], user: User | None) -> Problems:
    if user is None or order.order_id not in user.orders:
        yield "user_id", f"no user {order.user_id!r} lists this order"
        return
    for line, item in enumerate(order.items):
        product = products.get(item.product_id)
        if product is None or product.name != item.name or item.item_id not in product.variants:
            yield f"items.{line}", f"no product {item.product_id!r}, {item.name}, has item {item.item_id!r}"
    methods = {
        "exchange_payment_method_id": order.exchange_payment_method_id,
        "return_payment_method_id": order.return_payment_method_id,
    }
    for number, transaction in enumerate(order.payment_history):
        methods[f"payment_history.{number}.payment_method_id"] = transaction.payment_method_id
    for field, method_id in methods.items():
        if method_id is not None and method_id not in user.payment_methods:
            yield field, f"{method_id!r} is not a payment method of {user.user_id}"
