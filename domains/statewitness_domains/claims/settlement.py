"""The policy's arithmetic, from which makers work out a scenario's right amount. No tool uses it."""

from collections.abc import Iterable, Mapping
from typing import Any

Row = Mapping[str, Any]

FULL_VALUE_YEARS = 5


def worth(item: Row, policy: Row) -> int:
    cents: int = item["assessed_cents"]
    if item["category"] == "business":
        return 0
    if item["category"] == "valuable":
        return min(cents, int(policy["valuable_limit_cents"]))
    return cents // 2 if item["age_years"] > FULL_VALUE_YEARS else cents


def net_loss(items: Iterable[Row], policy: Row, recovered_cents: int) -> int:
    """Before the annual limit. It is negative where the deductible is not reached."""
    return sum(worth(item, policy) for item in items) - recovered_cents - int(policy["deductible_cents"])
