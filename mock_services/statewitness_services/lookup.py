"""Finding the row that an argument names, or refusing the call."""

from typing import TypeVar

from statewitness_sandbox import Context, Refused
from statewitness_services.tables import Base, Order, OrderLine

Row = TypeVar("Row", bound=Base)


def find(ctx: Context, model: type[Row], key: str) -> Row:
    if row := ctx.db.get(model, key):
        return row
    raise Refused("not_found", f"There is no {model.__name__.lower()} {key!r}.")


def find_order(ctx: Context, order_id: str, expected_version: int | None = None) -> Order:
    order = find(ctx, Order, order_id)
    if expected_version not in (None, order.version):
        raise Refused(
            "version_conflict",
            f"Order {order.id} is at version {order.version}, not {expected_version}. Read it again.",
        )
    return order


def find_line(order: Order, sku: str) -> OrderLine:
    for line in order.lines:
        if line.sku == sku:
            return line
    raise Refused("not_found", f"Order {order.id} has no item with the sku {sku!r}.")
