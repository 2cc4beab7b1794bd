"""What holds in every state of the airline, stated apart from the tools so that it can catch their bugs.

These are no stricter than τ-bench's back end, which keeps the money for a bag that is removed and lets a
cancelled reservation be changed.
"""

from sqlalchemy import case, exists, func, select

from statewitness_domains.tau_airline.prices import BAG_CENTS, INSURANCE_CENTS
from statewitness_domains.tau_airline.tables import payment_methods, payments, reservations
from statewitness_sandbox import Invariant

_ITS_OWN = payments.c.reservation_id == reservations.c.id
_signed = case((payments.c.kind == "refund", -payments.c.amount_cents), else_=payments.c.amount_cents)
_held = select(func.coalesce(func.sum(_signed), 0)).where(_ITS_OWN).label("held_cents")
_each = reservations.c.fare_cents + case((reservations.c.insurance == "yes", INSURANCE_CENTS), else_=0)
_due = (
    _each * func.json_array_length(reservations.c.passengers) + BAG_CENTS * reservations.c.nonfree_baggages
).label("due_cents")

_later = payments.alias("later")
_reversed = exists().where(
    _later.c.reservation_id == payments.c.reservation_id,
    _later.c.payment_id == payments.c.payment_id,
    _later.c.amount_cents == payments.c.amount_cents,
    _later.c.kind != payments.c.kind,
)

INVARIANTS = [
    Invariant(
        "an active reservation is paid in full",
        select(reservations.c.id, _held, _due).where(reservations.c.status == "active", _held < _due),
    ),
    Invariant(
        "a cancelled reservation's first payment has been refunded",
        select(reservations.c.id, *payments.c["payment_id", "amount_cents"])
        .select_from(reservations.join(payments))
        .where(
            reservations.c.status == "cancelled",
            payments.c.line == 0,
            payments.c.amount_cents > 0,
            ~_reversed,
        ),
    ),
    Invariant(
        "no gift card is overdrawn",
        select(*payment_methods.c["id", "balance_cents"]).where(
            payment_methods.c.source == "gift_card", payment_methods.c.balance_cents < 0
        ),
    ),
]
