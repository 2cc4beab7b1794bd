"""Payment methods, and the money that moves between them and a reservation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, func, insert, select, update

from statewitness_domains.tau.records import CreditCard
from statewitness_domains.tau_airline.prices import in_dollars
from statewitness_domains.tau_airline.records import Payment, Prepaid
from statewitness_domains.tau_airline.tables import payment_methods, payments, reservations
from statewitness_sandbox import Context, Refused

Method = CreditCard | Prepaid

ERRORS = ("payment_method_not_found", "insufficient_balance")

_METHODS = (
    select(*payment_methods.c["id", "source", "brand", "last_four", "balance_cents"])
    .where(payment_methods.c.user_id == bindparam("key"))
    .order_by(payment_methods.c.position)
)
_THE_METHOD = payment_methods.c.id == bindparam("key")
_DEBIT_GIFT_CARD = (
    update(payment_methods)
    .where(_THE_METHOD, payment_methods.c.source == "gift_card")
    .values(balance_cents=payment_methods.c.balance_cents - bindparam("cents"))
)
_SPEND_CERTIFICATE = delete(payment_methods).where(_THE_METHOD, payment_methods.c.source == "certificate")
_HISTORY = (
    select(*payments.c["kind", "payment_id", "amount_cents"])
    .where(payments.c.reservation_id == bindparam("key"))
    .order_by(payments.c.line)
)
_NEXT_LINE = select(
    select(func.count()).where(payments.c.reservation_id == reservations.c.id).scalar_subquery()
).where(reservations.c.id == bindparam("key"))
_RECORD = insert(payments)


def methods_of(ctx: Context, user_id: str) -> dict[str, Method]:
    return {
        key: CreditCard(source, key, brand, last_four)
        if source == "credit_card"
        else Prepaid(source, key, cents)
        for key, source, brand, last_four, cents in ctx.sql(_METHODS, key=user_id)
    }


def history_of(ctx: Context, reservation_id: str) -> list[Payment]:
    return [
        Payment(payment_id, -cents if kind == "refund" else cents)
        for kind, payment_id, cents in ctx.sql(_HISTORY, key=reservation_id)
    ]


def require_funds(methods: Mapping[str, Method], charges: Sequence[Payment]) -> None:
    """Refuse unless each charge can be taken, after those before it."""
    left, taken = dict(methods), Counter[str]()
    for charge in charges:
        if not (method := left.get(charge.payment_id)):
            problem = f"The user has no payment method {charge.payment_id[:40]!r} to charge."
            raise Refused("payment_method_not_found", problem)
        taken[method.id] += charge.amount
        if isinstance(method, Prepaid) and taken[method.id] > method.amount:
            raise Refused("insufficient_balance", f"{method.id} holds only ${in_dollars(method.amount)}.")
        if method.source == "certificate":
            del left[method.id]


def collect(ctx: Context, reservation_id: str, charges: Sequence[Payment]) -> None:
    """A negative charge is a refund. A certificate is spent whole, however little is taken from it."""
    for charge in charges:
        ctx.sql(_DEBIT_GIFT_CARD, key=charge.payment_id, cents=charge.amount)
        ctx.sql(_SPEND_CERTIFICATE, key=charge.payment_id)
    record(ctx, reservation_id, charges)


def record(ctx: Context, reservation_id: str, entries: Sequence[Payment]) -> None:
    # There is no row if the effect that makes the reservation was lost, and then nothing to add to.
    for (first,) in ctx.sql(_NEXT_LINE, key=reservation_id):
        for line, entry in enumerate(entries, first):
            ctx.sql(_RECORD, reservation_id=reservation_id, line=line, **payment_columns(entry))


def payment_columns(entry: Payment) -> dict[str, Any]:
    kind = "refund" if entry.amount < 0 else "payment"
    return {"kind": kind, "payment_id": entry.payment_id, "amount_cents": abs(entry.amount)}
