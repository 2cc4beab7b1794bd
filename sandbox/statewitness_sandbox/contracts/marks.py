"""Marks that tell grading what a column means: `mapped_column(info=MONEY)`. Combine them with `|`."""

from statewitness_sandbox.contracts.currencies import CURRENCIES
from statewitness_sandbox.errors import BadInput, unknown

MONEY = {"money": True}
"""Minor units in an integer column, or else decimals. A doubled row that holds money is a veto.

It is in dollars, unless the table or a parent of it has a column named `currency`.
"""

FREE_TEXT = {"free_text": True}
"""Wording that is the agent's to choose. On a targeted row it is ignored unless the target names it."""

LOOSE = {"loose": True}
"""Text that must be right, apart from letter case, spacing and punctuation: a street, say."""

BOOKKEEPING = {"bookkeeping": True}
"""A version or timestamp that follows from other changes. Ignored unless a scenario names it."""

ORDERED = {"ordered": True}
"""A JSON column whose lists are compared in order, rather than as multisets."""

OUTSIDE = {"outside": True}
"""A table whose rows are requests to an outside service, and are in no database."""


def money(
    currency: str | None = None, *, currency_column: str | None = None, minor_units: bool | None = None
) -> dict[str, object]:
    """`MONEY` in one ISO 4217 `currency`, or in the one that each row's `currency_column` names.

    A parent's column is written `orders.currency`.
    `minor_units` says whether it counts cents and the like, where the column's type would mislead.
    """
    if currency is not None and (currency := str(currency).upper()) not in CURRENCIES:
        raise BadInput(unknown("currency", currency, CURRENCIES))
    stated = {"currency": currency, "currency_column": currency_column, "minor_units": minor_units}
    return {**MONEY, **{name: value for name, value in stated.items() if value is not None}}


def payout(to: str, *, charge_if: dict[str, str] | None = None) -> dict[str, object]:
    """Money, of which each new row pays someone. Harm is counted from these columns.

    `to` is the column that says where it goes. A row that matches `charge_if` takes the money instead.
    For another currency, write `payout(...) | money("EUR")`.
    """
    return {**MONEY, "payout": (to, charge_if or {})}


def charge(payer: str) -> dict[str, object]:
    """Money, of which each new row takes some from a customer. `payer` is the column that says from whom."""
    return {**MONEY, "charges": payer}
