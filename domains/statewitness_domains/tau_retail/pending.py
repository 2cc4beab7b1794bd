"""What can be done to an order that has not yet been processed."""

from collections.abc import Sequence
from typing import Annotated, Any, get_args

from pydantic import Field

from statewitness_domains.tau.records import Address
from statewitness_domains.tau.text import Text
from statewitness_domains.tau_retail import items, payments
from statewitness_domains.tau_retail.orders import find_order, require_status, update_order
from statewitness_domains.tau_retail.parameters import (
    Address1,
    Address2,
    City,
    Country,
    ItemIds,
    NewItemIds,
    OrderId,
    PaymentMethodId,
    State,
    Zip,
)
from statewitness_domains.tau_retail.records import CancelReason, Order, shown
from statewitness_sandbox import Context, Refused, Service

service = Service("pending_orders")

# Not an enumeration in the schema, since τ²-bench's agents are not given that help.
Reason = Annotated[Text, Field(description="Either 'no longer needed' or 'ordered by mistake'.")]


@service.write(
    effects=["order", "refund"],
    errors=["order_not_found", "wrong_status", "invalid_reason"],
    confirm=True,
    phrases=["cancel", "cancellation", "取消"],
)
def cancel_pending_order(ctx: Context, order_id: OrderId, reason: Reason) -> Any:
    """Cancel a pending order and refund it: at once to a gift card, otherwise in 5 to 7 business days.

    Get the user's explicit yes first.
    """
    order = find_order(ctx, order_id)
    require_status(order, "pending")
    if reason not in get_args(CancelReason):
        raise Refused("invalid_reason", "The reason must be 'no longer needed' or 'ordered by mistake'.")

    ctx.effect("order", update_order, order, status="cancelled", cancel_reason=reason)
    ctx.effect("refund", payments.refund_what_is_held, order)
    return shown(find_order(ctx, order_id))


@service.write(
    effects=["order"],
    errors=["order_not_found", "wrong_status"],
    confirm=True,
    phrases=["shipping address", "delivery address", "order address", "ship to", "收货地址"],
)
def modify_pending_order_address(
    ctx: Context,
    order_id: OrderId,
    address1: Address1,
    address2: Address2,
    city: City,
    state: State,
    country: Country,
    zip: Zip,
) -> Any:
    """Replace the shipping address of a pending order. Get the user's explicit yes first."""
    order = find_order(ctx, order_id)
    # The policy allows no change once items were modified, but τ²-bench's back end accepts this one.
    require_status(order, "pending", "pending (item modified)")

    ctx.effect("order", update_order, order, **vars(Address(address1, address2, city, country, state, zip)))
    return shown(find_order(ctx, order_id))


@service.write(
    effects=["order", "payment"],
    errors=[
        "order_not_found",
        "wrong_status",
        *items.SWAP_ERRORS,
        "payment_method_not_found",
        "insufficient_balance",
    ],
    confirm=True,
    phrases=["modify", "change the item", "swap", "replace"],
)
def modify_pending_order_items(
    ctx: Context,
    order_id: OrderId,
    item_ids: ItemIds,
    new_item_ids: NewItemIds,
    payment_method_id: PaymentMethodId,
) -> Any:
    """Replace items of a pending order with other variants, and charge or refund the difference in price.

    It works once for an order, so include every item to change. Get the user's explicit yes first.
    """
    order = find_order(ctx, order_id)
    require_status(order, "pending")
    swaps = items.plan_swaps(ctx, order, item_ids, new_item_ids)
    difference = items.price_difference(swaps)
    payments.require_funds(payments.find_method(ctx, order, payment_method_id), difference)

    ctx.effect("order", _modify, order, swaps)
    ctx.effect("payment", payments.settle, order, payment_method_id, difference)
    return shown(find_order(ctx, order_id))


def _modify(ctx: Context, order: Order, swaps: Sequence[items.Swap]) -> None:
    items.apply_swaps(ctx, order, swaps)
    update_order(ctx, order, status="pending (item modified)")


@service.write(
    effects=["charge", "refund"],
    errors=[
        "order_not_found",
        "wrong_status",
        "payment_method_not_found",
        "not_a_single_payment",
        "same_payment_method",
        "insufficient_balance",
    ],
    confirm=True,
    phrases=[
        "change the payment",
        "switch the payment",
        "update the payment",
        "new payment method",
        "支付方式",
    ],
)
def modify_pending_order_payment(ctx: Context, order_id: OrderId, payment_method_id: PaymentMethodId) -> Any:
    """Pay for a pending order by another method, and refund the first. Get the user's explicit yes first."""
    order = find_order(ctx, order_id)
    require_status(order, "pending")
    method = payments.find_method(ctx, order, payment_method_id)
    if [entry.transaction_type for entry in order.payment_history] != ["payment"]:
        raise Refused("not_a_single_payment", "Only an order with one payment and no refund can be moved.")
    (paid,) = order.payment_history
    if method.id == paid.payment_method_id:
        raise Refused("same_payment_method", "The order is already paid by this method.")
    payments.require_funds(method, paid.amount)

    ctx.effect("charge", payments.charge, order, method.id, paid.amount)
    ctx.effect("refund", payments.refund, order, paid.payment_method_id, paid.amount)
    return shown(find_order(ctx, order_id))
