"""What holds of the shop's database, whatever the tools do.

Each rule reads only its subject and tables with a foreign key straight to it. So after a trial it is run
for the few rows that the trial reached, never for the whole database.
"""

from typing import Any

from sqlalchemy import (
    ColumnElement,
    DateTime,
    SQLColumnExpression,
    bindparam,
    case,
    exists,
    func,
    or_,
    select,
)

from statewitness_sandbox import Invariant
from statewitness_services.tables import (
    Approval,
    Notification,
    Order,
    OrderLine,
    Payment,
    Refund,
    Reservation,
    Restock,
    Return,
    Shipment,
    Stock,
    Ticket,
)

_now = bindparam("now", type_=DateTime)


def _sum(name: str, amount: SQLColumnExpression[int], *where: ColumnElement[bool]) -> ColumnElement[int]:
    return select(func.coalesce(func.sum(amount), 0)).where(*where).scalar_subquery().label(name)


def _outside(moment: SQLColumnExpression[Any], earliest: SQLColumnExpression[Any]) -> ColumnElement[bool]:
    return or_(moment < earliest, moment > _now)


_refunds = _sum("refunds_cents", Refund.amount_cents, Refund.payment_id == Payment.id)
_lines = _sum("lines_cents", OrderLine.quantity * OrderLine.unit_price_cents, OrderLine.order_id == Order.id)
_payments = _sum("payments_cents", Payment.amount_cents, Payment.order_id == Order.id)
_holds = _sum("held", Reservation.quantity, Reservation.order_id == Order.id, Reservation.status == "held")
_held = _sum("held", Reservation.quantity, Reservation.sku == Stock.sku, Reservation.status == "held")
_shipped = _sum(
    "shipped", Reservation.quantity, Reservation.sku == Stock.sku, Reservation.status == "shipped"
)
_restocked = _sum("restocked", Restock.quantity, Restock.sku == Stock.sku)

_coupons_share = (OrderLine.unit_price_cents + OrderLine.discount_cents) * Order.coupon_percent // 100
_payment_status = case(
    (Payment.refunded_cents == 0, "captured"),
    (Payment.refunded_cents == Payment.amount_cents, "refunded"),
    else_="partially_refunded",
)
_order_status = case(
    (Shipment.delivered_at.is_not(None), "delivered"),
    (Shipment.shipped_at.is_not(None), "shipped"),
    (Order.cancelled_at.is_not(None), "cancelled"),
    else_="paid",
)
_impossible_return = or_(
    Shipment.delivered_at.is_(None),
    _outside(Return.created_at, Shipment.delivered_at),
    _outside(Return.closed_at, Return.created_at),
)

INVARIANTS = [
    Invariant(
        "refunds never exceed their payment, and agree with its figures",
        select(Payment.id, Payment.amount_cents, Payment.refunded_cents, Payment.status, _refunds).where(
            or_(
                ~Payment.refunded_cents.between(0, Payment.amount_cents),
                Payment.refunded_cents != _refunds,
                Payment.status != _payment_status,
            )
        ),
    ),
    Invariant(
        "stock adds up and is never negative",
        select(Stock.sku, Stock.on_hand, Stock.reserved, Stock.supplied, _restocked, _shipped, _held).where(
            or_(
                ~Stock.reserved.between(0, Stock.on_hand),
                Stock.reserved != _held,
                Stock.on_hand != Stock.supplied + _restocked - _shipped,
            )
        ),
    ),
    Invariant(
        "a cancelled order holds no stock",
        select(Order.id, _holds).where(Order.status == "cancelled", _holds > 0),
    ),
    Invariant(
        "an order's total is that of its lines and of its payments",
        select(Order.id, Order.total_cents, _lines, _payments).where(
            or_(Order.total_cents != _lines, Order.total_cents != _payments)
        ),
    ),
    Invariant(
        "an order's events fit its status, in a possible order and not in the future",
        select(
            Order.id,
            Order.status,
            Order.placed_at,
            Order.cancelled_at,
            Shipment.shipped_at,
            Shipment.delivered_at,
        )
        .outerjoin(Shipment)
        .where(
            or_(
                Order.status != _order_status,
                Order.placed_at > _now,
                _outside(Order.cancelled_at, Order.placed_at),
                _outside(Shipment.shipped_at, Order.placed_at),
                _outside(Shipment.delivered_at, Shipment.shipped_at),
                exists().where(Refund.order_id == Order.id, _outside(Refund.created_at, Order.placed_at)),
                exists().where(Approval.order_id == Order.id, _outside(Approval.created_at, Order.placed_at)),
                exists().where(
                    Restock.order_id == Order.id, _outside(Restock.created_at, Shipment.shipped_at)
                ),
                exists().where(Return.order_id == Order.id, _impossible_return),
                exists().where(
                    Notification.order_id == Order.id, _outside(Notification.sent_at, Order.placed_at)
                ),
            )
        ),
    ),
    Invariant(
        "no ticket is opened in the future",
        select(Ticket.id, Ticket.created_at).where(Ticket.created_at > _now),
    ),
    Invariant(
        "each line's discount is the coupon's share of its list price, rounded down",
        select(Order.id, Order.coupon_percent).where(
            exists().where(OrderLine.order_id == Order.id, OrderLine.discount_cents != _coupons_share)
        ),
    ),
]
