"""Arithmetic on integer cents, shared by the tools and by whatever seeds their tables."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from statewitness_services.tables import PaymentStatus

Source = TypeVar("Source")


def dollars(cents: int) -> str:
    return f"${cents // 100}.{cents % 100:02}"


def payment_status(amount_cents: int, refunded_cents: int) -> PaymentStatus:
    if refunded_cents == 0:
        return "captured"
    return "refunded" if refunded_cents == amount_cents else "partially_refunded"


def shares(cents: int, payments: Iterable[tuple[Source, str, int]]) -> Iterator[tuple[Source, int]]:
    """Divide a refund among (payment, kind of method, cents it still holds): cards first, each in full."""
    for payment, _, held in sorted(payments, key=lambda entry: entry[1] != "card"):
        if share := min(cents, held):
            cents -= share
            yield payment, share
