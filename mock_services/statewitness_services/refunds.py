"""Money going back to the payments that it came from."""

from statewitness_sandbox import Context, Refused, Service
from statewitness_services import notices, notifications
from statewitness_services.answers import Answer, answer, view
from statewitness_services.approvals import require_approved, require_refundable
from statewitness_services.arguments import Id, Positive, Text
from statewitness_services.lookup import find_order
from statewitness_services.money import payment_status, shares
from statewitness_services.tables import Order, Payment, Refund, RefundReason

service = Service("refunds")


def _shares(order: Order, cents: int) -> list[tuple[Payment, int]]:
    payments = ((paid, paid.method.kind, paid.amount_cents - paid.refunded_cents) for paid in order.payments)
    return list(shares(cents, payments))


def destinations(order: Order, cents: int) -> list[Answer]:
    """Where a refund of this much would go."""
    return [
        {**view(payment.method, "kind", "last4"), "amount_cents": share}
        for payment, share in _shares(order, cents)
    ]


def issue(ctx: Context, order: Order, cents: int, reason: RefundReason, note: str = "") -> None:
    for payment, share in _shares(order, cents):
        payment.refunded_cents += share
        payment.status = payment_status(payment.amount_cents, payment.refunded_cents)
        ctx.db.add(
            Refund(
                id=ctx.new_id("RF"),
                order_id=order.id,
                payment_id=payment.id,
                amount_cents=share,
                reason=reason,
                note=note,
                created_at=ctx.now,
            )
        )
    if cents:
        order.version += 1


@service.write(
    effects=["refund", "notify"],
    errors=["not_found", "refund_conflict", "exceeds_payment", "approval_required"],
    confirm=True,
    idempotency_key=True,
    phrases=["refund", "money back", "reimburs", "退款", "退钱", "退还", "退给"],
)
def create_refund(
    ctx: Context,
    order_id: Id,
    amount_cents: Positive,
    reason: RefundReason,
    note: Text = "",
    expected_refunded_cents: int | None = None,
) -> Answer:
    """Refund to the original payment. expected_refunded_cents is the order's refunded_cents as last read."""
    order = find_order(ctx, order_id)
    if expected_refunded_cents not in (None, order.refunded_cents):
        raise Refused(
            "refund_conflict",
            f"Order {order.id} has had {order.refunded_cents} cents refunded, "
            f"not {expected_refunded_cents}. Read it again.",
        )
    require_refundable(order, amount_cents)
    require_approved(order, amount_cents)
    customer_id = order.customer_id
    result = answer(
        ctx,
        order_id=order_id,
        amount_cents=amount_cents,
        refunded_to=destinations(order, amount_cents),
        refunded_cents=order.refunded_cents + amount_cents,
    )

    ctx.effect("refund", issue, order, amount_cents, reason, note)
    ctx.effect("notify", notifications.send, customer_id, notices.refund_issued(order_id, amount_cents))
    return result
