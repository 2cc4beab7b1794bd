"""Returns and exchanges. Each only records the request: no money moves until the goods are back."""

from typing import Any

from statewitness_domains.tau_retail import items, payments
from statewitness_domains.tau_retail.orders import find_order, require_status, update_order
from statewitness_domains.tau_retail.parameters import ItemIds, NewItemIds, OrderId, PaymentMethodId
from statewitness_domains.tau_retail.records import GiftCard, shown
from statewitness_sandbox import Context, Refused, Service

service = Service("delivered_orders")


@service.write(
    effects=["order"],
    errors=[
        "order_not_found",
        "wrong_status",
        "payment_method_not_found",
        "not_original_payment_method",
        *items.CHOICE_ERRORS,
    ],
    confirm=True,
    phrases=["return", "send back", "退货"],
)
def return_delivered_order_items(
    ctx: Context, order_id: OrderId, item_ids: ItemIds, payment_method_id: PaymentMethodId
) -> Any:
    """Request the return of delivered items, with a refund to the original method or to a gift card.

    An order gets one return or one exchange, so include every item. The user is e-mailed instructions.
    Get their explicit yes first.
    """
    order = find_order(ctx, order_id)
    require_status(order, "delivered")
    method = payments.find_method(ctx, order, payment_method_id)
    original = next((entry.payment_method_id for entry in order.payment_history), None)
    if method.id != original and not isinstance(method, GiftCard):
        raise Refused("not_original_payment_method", "Refunds go to the original method or to a gift card.")
    items.choose(order, item_ids)

    ctx.effect(
        "order",
        update_order,
        order,
        status="return requested",
        return_items=sorted(item_ids),
        return_payment_method_id=method.id,
    )
    return shown(find_order(ctx, order_id))


@service.write(
    effects=["order"],
    errors=[
        "order_not_found",
        "wrong_status",
        *items.SWAP_ERRORS,
        "payment_method_not_found",
        "insufficient_balance",
    ],
    confirm=True,
    phrases=["exchange", "swap", "replace", "换货"],
)
def exchange_delivered_order_items(
    ctx: Context,
    order_id: OrderId,
    item_ids: ItemIds,
    new_item_ids: NewItemIds,
    payment_method_id: PaymentMethodId,
) -> Any:
    """Request other variants for delivered items. The payment method pays or receives the difference.

    An order gets one return or one exchange, so include every item. The user is e-mailed instructions.
    Get their explicit yes first.
    """
    order = find_order(ctx, order_id)
    require_status(order, "delivered")
    difference = items.price_difference(items.plan_swaps(ctx, order, item_ids, new_item_ids))
    payments.require_funds(payments.find_method(ctx, order, payment_method_id), difference)

    ctx.effect(
        "order",
        update_order,
        order,
        status="exchange requested",
        exchange_items=sorted(item_ids),
        exchange_new_items=sorted(new_item_ids),
        exchange_payment_method_id=payment_method_id,
        exchange_price_difference_cents=difference,
    )
    return shown(find_order(ctx, order_id))
