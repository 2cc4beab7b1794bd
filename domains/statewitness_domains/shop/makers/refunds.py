"""Past refunds, and approvals."""

from typing import Any

from pydantic import PositiveInt

from statewitness_domains.shop.makers.customers import notify
from statewitness_domains.shop.makers.rows import Row, add, existing, refuse_derived
from statewitness_domains.shop.makers.times import Days, next_event, not_before
from statewitness_sandbox import BadInput, Seeder, maker
from statewitness_services import notices
from statewitness_services.money import payment_status, shares
from statewitness_services.tables import (
    Approval,
    ApprovalStatus,
    Order,
    Payment,
    PaymentMethod,
    Refund,
    RefundReason,
)


@maker(Refund)
def refund(
    seeder: Seeder,
    order: str,
    amount_cents: PositiveInt | None = None,
    reason: RefundReason = "damaged",
    days_ago: Days | None = None,
    notified: bool = True,
    **columns: Any,
) -> Row:
    """A past refund, by default of all that is left. If it spans two payments, this is the card's row."""
    refuse_derived(columns, order_id="order", payment_id="order", created_at="days_ago")
    placed = existing(seeder, Order, id=order)
    left = _refundable(seeder, order)
    cents = amount_cents or left
    if not 0 < cents <= left:
        raise BadInput(f"the order has {left} cents left to refund.")
    if days_ago is None:
        at = next_event(seeder, placed)
    else:
        at = not_before(seeder, days_ago, placed["placed_at"], "placed")

    rows = pay_back(seeder, order, cents, reason=reason, created_at=at, **columns)
    if notified:
        notify(seeder, placed["customer_id"], notices.refund_issued(order, cents), at)
    return rows[0]


@maker(Approval)
def approval(
    seeder: Seeder,
    order: str,
    amount_cents: PositiveInt | None = None,
    status: ApprovalStatus = "granted",
    **columns: Any,
) -> Row:
    """A supervisor's answer about a refund, by default of the order's total."""
    refuse_derived(columns, order_id="order")
    placed = existing(seeder, Order, id=order)
    generated = {
        "order_id": order,
        "amount_cents": amount_cents or placed["total_cents"],
        "status": status,
        "created_at": next_event(seeder, placed),
    }
    return add(seeder, Approval, "AP", **generated | columns)


def pay_back(seeder: Seeder, order_id: str, cents: int, **columns: Any) -> list[Row]:
    payments = [
        (payment, existing(seeder, PaymentMethod, id=payment["method_id"])["kind"], _held(payment))
        for payment in seeder.find(Payment, order_id=order_id)
    ]
    rows = []
    for payment, share in shares(cents, payments):
        refunded = payment["refunded_cents"] + share
        status = payment_status(payment["amount_cents"], refunded)
        seeder.update(Payment, payment, refunded_cents=refunded, status=status)
        rows.append(
            add(
                seeder,
                Refund,
                "RF",
                order_id=order_id,
                payment_id=payment["id"],
                amount_cents=share,
                **columns,
            )
        )
        columns.pop("id", None)  # a given id can name only the first row
    return rows


def _held(payment: Row) -> int:
    return int(payment["amount_cents"] - payment["refunded_cents"])


def _refundable(seeder: Seeder, order_id: str) -> int:
    return sum(map(_held, seeder.find(Payment, order_id=order_id)))
