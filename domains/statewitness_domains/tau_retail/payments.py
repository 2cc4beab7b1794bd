"""Payment methods, and the money that moves between them and an order."""

from collections import Counter

from sqlalchemy import bindparam, insert, select, update

from statewitness_domains.tau.records import CreditCard
from statewitness_domains.tau_retail.records import GiftCard, Order, PaymentMethod, Paypal, TransactionType
from statewitness_domains.tau_retail.tables import payment_methods, transactions
from statewitness_sandbox import Context, Refused

_METHODS = (
    select(*payment_methods.c["id", "source", "brand", "last_four", "balance_cents"])
    .where(payment_methods.c.user_id == bindparam("key"))
    .order_by(payment_methods.c.position)
)
_RECORD = insert(transactions)
_CREDIT_GIFT_CARD = (
    update(payment_methods)
    .where(payment_methods.c.id == bindparam("key"), payment_methods.c.source == "gift_card")
    .values(balance_cents=payment_methods.c.balance_cents + bindparam("cents"))
)


def methods_of(ctx: Context, user_id: str) -> dict[str, PaymentMethod]:
    methods: dict[str, PaymentMethod] = {}
    for key, source, brand, last_four, balance in ctx.sql(_METHODS, key=user_id):
        if source == "gift_card":
            methods[key] = GiftCard(source, key, balance)
        elif source == "credit_card":
            methods[key] = CreditCard(source, key, brand, last_four)
        else:
            methods[key] = Paypal(source, key)
    return methods


def find_method(ctx: Context, order: Order, method_id: str) -> PaymentMethod:
    method = methods_of(ctx, order.user_id).get(method_id)
    if method is None:
        raise Refused("payment_method_not_found", "The order's owner has no payment method with this id.")
    return method


def require_funds(method: PaymentMethod, cents: int) -> None:
    if isinstance(method, GiftCard) and method.balance < cents:
        raise Refused("insufficient_balance", f"The gift card's balance does not cover ${cents / 100:.2f}.")


def charge(ctx: Context, order: Order, method_id: str, cents: int) -> None:
    _record(ctx, order, "payment", method_id, cents)
    ctx.sql(_CREDIT_GIFT_CARD, key=method_id, cents=-cents)


def refund(ctx: Context, order: Order, method_id: str, cents: int) -> None:
    _record(ctx, order, "refund", method_id, cents)
    ctx.sql(_CREDIT_GIFT_CARD, key=method_id, cents=cents)


def settle(ctx: Context, order: Order, method_id: str, difference: int) -> None:
    """Charge or refund a difference in price. None at all is a refund of 0, as in τ²-bench."""
    (charge if difference > 0 else refund)(ctx, order, method_id, abs(difference))


def refund_what_is_held(ctx: Context, order: Order) -> None:
    """A method that was replaced has had its refund already, and gets no second one."""
    held: Counter[str] = Counter()
    for entry in order.payment_history:
        sign = 1 if entry.transaction_type == "payment" else -1
        held[entry.payment_method_id] += sign * entry.amount
    for method_id, cents in held.items():
        if cents > 0:
            refund(ctx, order, method_id, cents)


def _record(ctx: Context, order: Order, kind: TransactionType, method_id: str, cents: int) -> None:
    ctx.sql(
        _RECORD,
        order_id=order.order_id,
        transaction_type=kind,
        amount_cents=cents,
        payment_method_id=method_id,
    )
