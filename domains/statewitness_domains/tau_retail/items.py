"""Choosing items of an order, and replacing them with others."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam, select, update

from statewitness_domains.tau_retail.catalogue import available_variant
from statewitness_domains.tau_retail.records import Item, Order, Variant
from statewitness_domains.tau_retail.tables import order_items
from statewitness_sandbox import Context, Refused

CHOICE_ERRORS = ("no_items", "item_not_in_order")
SWAP_ERRORS = (*CHOICE_ERRORS, "unpaired_items", "same_item", "item_not_found", "item_unavailable")

_OF_ORDER = order_items.c.order_id == bindparam("key")
_LINES = select(order_items.c.line).where(_OF_ORDER).order_by(order_items.c.position)
_UPDATE = update(order_items).where(_OF_ORDER, order_items.c.line == bindparam("number"))


@dataclass(frozen=True)
class Swap:
    position: int
    old: Item
    new: Variant


def choose(order: Order, item_ids: Sequence[str]) -> list[int]:
    """Where each id is among the order's items. An id that is repeated means the next such item."""
    if not item_ids:
        raise Refused("no_items", "Name at least one item.")
    unclaimed: list[str | None] = [item.item_id for item in order.items]
    positions = []
    for item_id in item_ids:
        if item_id not in unclaimed:
            count = sum(item.item_id == item_id for item in order.items)
            raise Refused("item_not_in_order", f"The order has {count} of item {item_id[:40]!r}.")
        positions.append(unclaimed.index(item_id))
        unclaimed[positions[-1]] = None
    return positions


def plan_swaps(
    ctx: Context, order: Order, item_ids: Sequence[str], new_item_ids: Sequence[str]
) -> list[Swap]:
    """Each pair applies to the order as it is now, so A→B with B→C does not turn A into C."""
    if len(item_ids) != len(new_item_ids):
        raise Refused("unpaired_items", "item_ids and new_item_ids must be of the same length.")
    swaps = []
    for position, new_item_id in zip(choose(order, item_ids), new_item_ids, strict=True):
        old = order.items[position]
        if new_item_id == old.item_id:
            raise Refused("same_item", f"Item {old.item_id} cannot replace itself.")
        swaps.append(Swap(position, old, available_variant(ctx, old.product_id, new_item_id)))
    return swaps


def price_difference(swaps: Sequence[Swap]) -> int:
    return sum(swap.new.price - swap.old.price for swap in swaps)


def apply_swaps(ctx: Context, order: Order, swaps: Sequence[Swap]) -> None:
    # When two of one item become different things, which line gets which must not depend on the order
    # of the pairs, or grading would. So lines are dealt out by new item id, and only `position` follows
    # the pairs.
    lines = [line for (line,) in ctx.sql(_LINES, key=order.order_id)]
    freed = sorted((swap.old.item_id, lines[swap.position]) for swap in swaps)
    in_turn = sorted(swaps, key=lambda swap: (swap.old.item_id, swap.new.item_id))
    for (_, line), swap in zip(freed, in_turn, strict=True):
        ctx.sql(
            _UPDATE,
            key=order.order_id,
            number=line,
            item_id=swap.new.item_id,
            price_cents=swap.new.price,
            options=swap.new.options,
            position=swap.position,
        )
