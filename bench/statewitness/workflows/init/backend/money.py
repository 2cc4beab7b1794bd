"""Guessing which columns hold money, and which of those pay it out or take it."""

import re
from collections.abc import Collection

from statewitness.workflows.init.backend.names import (
    currency_in,
    ends_with,
    has_word,
    suggests_money,
    words_of,
)
from statewitness_sandbox.backend.config import ColumnKeys
from statewitness_sandbox.contracts.schema import Table

_PAYS = re.compile(r"\w*refund|payout|withdrawal|reimbursement|disbursement|transfer|credit|rebate")
_CHARGES = re.compile(r"charge|\w*payment|purchase|order|invoice|booking|reservation")
_RECIPIENT = re.compile(r"to|recipient|payee|destination|beneficiary|target")
_PART = re.compile(r"excl|net|sub|subtotal|shipping|discount|fee|refund(?:ed)?|unit")


def guess_money(table: Table, links: Collection[str]) -> dict[str, ColumnKeys]:
    """`links` are its columns that refer to other rows."""
    names = [
        name
        for name, column in table.columns.items()
        if column.is_number and suggests_money(name) and name not in links and (name,) != table.key
    ]
    keys = {name: _currency(table, name) for name in names}
    whole = [name for name in names if not has_word(name, _PART)] or names[:1]
    whole.sort(key=lambda name: {"amount", "total"}.isdisjoint(words_of(name)))
    if whole and links:
        if ends_with(table.name, _PAYS):
            keys[whole[0]]["pays"] = min(links, key=lambda name: not has_word(name, _RECIPIENT))
        elif ends_with(table.name, _CHARGES):
            keys[whole[0]]["charges"] = min(links, key=lambda name: table.columns[name].nullable)
    return {name: ColumnKeys.model_validate(each) for name, each in keys.items()}


def _currency(table: Table, money: str) -> dict[str, str]:
    if code := currency_in(money):
        return {"currency": code}
    named = [
        name
        for name, column in table.columns.items()
        if "currency" in words_of(name) and column.python_type is str and words_of(name)[-1] != "id"
    ]
    return {"currency_column": named[0]} if named else {}
