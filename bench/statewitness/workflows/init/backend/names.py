"""What the names of tables, columns and operations suggest."""

import re

from statewitness_sandbox.contracts.currencies import CURRENCIES
from statewitness_sandbox.contracts.identifiers import singular, snake_case

_MONEY = re.compile(
    r"amount|amt|price|(?:sub)?total|cent|pence|balance|fee|cost|paid|refund(?:ed)?|payout|charged?|credit|"
    r"debit|tax|discount|salary|wage|deposit|fare|premium|tip"
)
_NOT_MONEY = re.compile(
    r"id|count|num|number|qty|quantity|rate|percent|percentage|pct|ratio|at|on|date|time|type|kind|code|"
    r"is|has|day|hour|minute|second|ms|item|page|row|byte|size|token|point|version|status|state|currency"
)
_MEASURED = {"amount", "amt", "price", "cent", "pence", "fee", "cost"}
_ALSO_WORDS = {
    "ALL",
    "AMD",
    "BAM",
    "BOB",
    "COP",
    "CRC",
    "CUP",
    "CVE",
    "GEL",
    "MAD",
    "MOP",
    "PEN",
    "PHP",
    "SCR",
}
_ALSO_WORDS |= {"SOS", "SSP", "STN", "SVC", "TOP", "TRY"}


def words_of(name: str) -> list[str]:
    """`OrderLines` gives `order` and `line`."""
    return [singular(word) for word in snake_case(name).split("_") if word]


def has_word(name: str, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(word) for word in words_of(name))


def ends_with(name: str, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(word) for word in words_of(name)[-1:])


def currency_in(column: str) -> str | None:
    """`AED` for `value_aed`."""
    codes = (word.upper() for word in snake_case(column).split("_"))
    return next((code for code in codes if code in CURRENCIES and code not in _ALSO_WORDS), None)


def suggests_money(column: str) -> bool:
    """True of `total_cents` and `item_price`, and not of `total_items` or `paid_at`."""
    words = words_of(column)
    if not (has_word(column, _MONEY) or currency_in(column)) or ends_with(column, _NOT_MONEY):
        return False
    return not has_word(column, _NOT_MONEY) or not _MEASURED.isdisjoint(words)
