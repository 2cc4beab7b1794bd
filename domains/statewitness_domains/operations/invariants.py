"""What holds of the back office's database, whatever the tools do."""

from sqlalchemy import exists, func, or_, select

from statewitness_domains.operations.tables import Credit, CreditLine, Hold
from statewitness_domains.shop import invariants as shop
from statewitness_sandbox import Invariant
from statewitness_services.tables import Order, OrderLine, Payment

# Here an order whose payment failed has none, which the shop's rule would not allow.
_PAID_IN_FULL = "an order's total is that of its lines and of its payments"

_lines = select(func.sum(OrderLine.quantity * OrderLine.unit_price_cents)).where(
    OrderLine.order_id == Order.id
)
_paid = select(func.coalesce(func.sum(Payment.amount_cents), 0)).where(Payment.order_id == Order.id)
_credited = select(func.sum(Credit.amount_cents)).where(Credit.line_id == CreditLine.id)
_awaits_payment = exists().where(
    Hold.order_id == Order.id,
    Hold.reason == "payment_failed",
    or_(Hold.status == "open", Order.status == "cancelled"),
)

INVARIANTS = [
    *(invariant for invariant in shop.INVARIANTS if invariant.rule != _PAID_IN_FULL),
    Invariant(
        "an order's total is that of its lines",
        select(Order.id, Order.total_cents).where(Order.total_cents != _lines.scalar_subquery()),
    ),
    Invariant(
        "an order is paid in full unless a failed payment has stopped it",
        select(Order.id, Order.total_cents).where(
            Order.total_cents != _paid.scalar_subquery(), ~_awaits_payment
        ),
    ),
    Invariant(
        "no line of a run is credited more than its amount",
        select(CreditLine.id, CreditLine.amount_cents).where(
            _credited.scalar_subquery() > CreditLine.amount_cents
        ),
    ),
]
