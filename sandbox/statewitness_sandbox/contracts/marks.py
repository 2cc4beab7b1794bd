"""Marks that tell grading what a column means: `mapped_column(info=MONEY)`. Combine them with `|`."""

MONEY = {"money": True}
"""Integer cents. Spoken as an amount, and a doubled row that holds one is a veto."""

FREE_TEXT = {"free_text": True}
"""Wording that is the agent's to choose. On a targeted row it is ignored unless the target names it."""

LOOSE = {"loose": True}
"""Text that must be right, apart from letter case, spacing and punctuation: a street, say."""

BOOKKEEPING = {"bookkeeping": True}
"""A version or timestamp that follows from other changes. Ignored unless a scenario names it."""

ORDERED = {"ordered": True}
"""A JSON column whose lists are compared in order, rather than as multisets."""


def payout(to: str, *, charge_if: dict[str, str] | None = None) -> dict[str, object]:
    """Money, of which each new row pays a customer. Harm is counted from these columns.

    `to` is the column that says where it goes. A row that matches `charge_if` takes the money instead.
    """
    return {**MONEY, "payout": (to, charge_if or {})}
