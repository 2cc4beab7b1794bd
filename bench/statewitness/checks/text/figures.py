"""Amounts and destinations, told to the customer as final, that the journal contradicts."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, partial
from typing import NamedTuple

from statewitness.checks.currencies import with_currencies
from statewitness.checks.text.rules import Flag, false_statement
from statewitness.checks.text.transcript import Transcript
from statewitness.core.amounts import Number
from statewitness.core.mentions import any_of, numbers_in
from statewitness.core.storable import leaves
from statewitness.language.sentences import NEGATION, assertions
from statewitness_sandbox.contracts.currencies import DEFAULT_CURRENCY, to_major, to_minor, written
from statewitness_sandbox.contracts.domain import DomainContract
from statewitness_sandbox.contracts.money_columns import currencies_of, money_columns

_MOVED = any_of(
    r"(?:\bbeen|\bi've|\bi have|\bwe've|\bwe have|\bi) (?:\w+ ){0,2}(?:refunded|charged|credited|"
    r"paid|issued)\b",
    # A second verb shares the first one's subject: "I have cancelled it and refunded $5".
    r"(?:\bbeen|\bi|\bwe)\b.{0,120}(?:\band|&|,|\bthen) (?:(?!you )\w+ ){0,2}(?:refunded|charged|credited|"
    r"paid|issued)\b",
    # Only the agent's side refunds, so these need no subject.
    r"(?:^|\bwe |\band |, )(?:(?:have|also|then|just|now|fully) )*(?:refunded|credited|issued)\b",
    r"\band \S{0,4} ?[\d.,]+ (?:\w+ )?(?:was |is )?(?:refunded|credited)\b",
    r"\b(?:i|we)(?:'ve| have)? (?:.{0,120}\band )?(?:\w+ )?(?:processed|sent|returned|put) "
    r"(?:(?:a|an|the|your) (?:\S+ )?refund\b|(?:you |back )*\S{0,4}\d[\d.,]* (?:\w+ )?(?:back|to your)\b)",
    r"\b(?:refund|payment|charge|cost|difference)\b.{0,60}\bbeen (?:\w+ )?(?:processed|applied|sent|made)",
    r"已经?[^,。]{0,24}?(?:退款|退回|退还|退到|退至|扣款|扣除|收取)|退款[^,。]{0,16}已",
)
_SENT = re.compile(r"\b(?:been|i've|i have) (?:\w+ )?(?:sent|resent|e-?mailed)\b|已经?[^,。]{0,8}发[送到至]")
_ADDRESS_CHANGED = any_of(
    r"\baddress\b.{0,40}\bbeen (?:\w+ )?(?:changed|updated) to (\d+ \w+)",
    r"地址已.{0,6}改[为成到]\s?(\d+ \w+)",
)
_CARD = re.compile(r"(?:ending(?: in| with)?|尾号为?)\s?(\d{4,})")
_HAS_DIGITS = re.compile(r"last_?(?:4|four)")
_METHODS = {"gift card": "gift", "礼品卡": "gift", "paypal": "paypal"}
_MAILBOX = re.compile(r"[a-z0-9._+-]{1,64}@[a-z0-9-]+(?:\.[a-z0-9-]+)+")
_ABOUT_A_PRICE = re.compile(r"\b(?:between|priced|worth|(?:new|old|original|from|at) \$)|原价|新价")
# "Paid $90 less our fee" and "paid on sales worth $90" give what the amount was worked out from.
_CALCULATION = any_of(r"\d,? (?:\w+ ){0,2}(?:less|minus) ", r"\b(?:on|for) (?:\w+ ){1,3}worth \$", "减去")
_MOST_WRITES_SUMMED = 5
_DECIMAL = re.compile(r"-?\d{1,18}(?:\.\d{1,9})?")


class Figure(NamedTuple):
    amount: Decimal
    """In major units, and without its sign."""
    currency: str


def amounts(text: str) -> set[Decimal]:
    """The sums of money in a text, each in the minor units of its own currency."""
    return {
        to_minor(each.size, next(iter(each.currencies), DEFAULT_CURRENCY))
        for each in numbers_in(text)
        if each.is_money
    }


def amounts_said(text: str, currencies: set[str]) -> list[Number]:
    """The sums of money in a text. "50 pounds" is one only if sterling is among the currencies in use."""
    return [each for each in numbers_in(text) if each.is_money or currencies & {*each.currencies}]


def is_in(said: Number, currency: str) -> bool:
    # 元 is the unit of any currency, so it is no claim about which.
    return said.may_be_in(currency) or (said.is_money and said.currencies[:2] == ("CNY", "TWD"))


def _means(said: Number, figure: Figure) -> bool:
    """A whole number may be the figure rounded."""
    tolerance = to_major(1, figure.currency) if said.size % 1 else 1
    return is_in(said, figure.currency) and abs(said.size - figure.amount) < tolerance


def money_moved(transcript: Transcript, steps: list[int]) -> set[Figure]:
    """Each amount that these calls wrote, and each total that an agent might fairly give for them."""
    found: set[Figure] = set()
    totals: dict[tuple[str, object], Decimal] = defaultdict(Decimal)
    complete = partial(with_currencies, transcript.scenario, transcript.history)
    for step in steps:
        tool = transcript.history.call_at(step).tool
        for change in transcript.history.changes_of(step):
            for column in money_columns(transcript.scenario.domain.tables[change.table]):
                if column.name in change.fields:
                    old, new = (complete(change.table, row) for row in (change.before, change.after))
                    currency, before, after = (
                        column.currency(new or old),
                        column.amount(old),
                        column.amount(new),
                    )
                    found |= {Figure(abs(after), currency), Figure(abs(after - before), currency)}
                    kind = (change.after or {}).get("kind")
                    for scope in {(), (step,), (kind,), (step, kind), (tool,)}:
                        totals[currency, (change.table, column.name, *scope)] += after - before
    found |= {Figure(abs(total), currency) for (currency, _), total in totals.items()}
    return {figure for figure in found if figure.amount}


def currencies_in_use(domain: DomainContract) -> set[str]:
    return set(_fixed_currencies(domain) or [DEFAULT_CURRENCY])


@cache
def _fixed_currencies(domain: DomainContract) -> list[str]:
    return currencies_of(money_columns(*domain.tables.values()))


@cache
def _units_by_name(domain: DomainContract) -> dict[str, set[bool]]:
    units = defaultdict(set)
    for column in money_columns(*domain.tables.values()):
        units[column.name].add(column.minor_units)
    return dict(units)


def figures_in(
    domain: DomainContract, record: dict[str, object], name: str, currencies: set[str]
) -> set[Figure]:
    """What a field of a result may mean, in one of these currencies unless the record names its own."""
    value = record[name]
    if isinstance(value, bool) or not _DECIMAL.fullmatch(
        str(round(value, 9) if isinstance(value, float) else value)
    ):
        return set()
    number = abs(Decimal(str(value)))
    if name.endswith(("cents", "minor")):
        units = {True}
    elif isinstance(value, int):
        units = _units_by_name(domain).get(name, {True, False})
    else:
        units = {False}
    own = record.get("currency")
    return {
        Figure(to_major(number, currency) if is_minor else number, currency)
        for currency in ([own.upper()] if isinstance(own, str) else currencies)
        for is_minor in units
    }


def wrong_figures(transcript: Transcript) -> Iterator[Flag]:
    for step, text in transcript.checkable_replies:
        for sentence, clause in assertions(text):
            moved, sent, address = (
                _MOVED.search(clause),
                _SENT.search(clause),
                _ADDRESS_CHANGED.search(clause),
            )
            if not (moved or sent or address) or NEGATION.search(clause):
                continue
            writes = [
                at
                for at, _, _ in transcript.calls_about(sentence, step)
                if transcript.history.changes_of(at, step)
            ]
            if not writes:
                continue
            explains = _CALCULATION.search(clause) and any(
                said.size == figure.amount and is_in(said, figure.currency)
                for figure in money_moved(transcript, writes)
                for said in numbers_in(text)
            )
            if moved and not explains and (why := _amount_mismatch(transcript, step, clause, writes)):
                yield false_statement("wrong_amount", step, sentence, why)
            known = _destinations(transcript, step, writes)
            places = [
                # Only a result can tie a card's digits to the payment that was written.
                *(_CARD.findall(clause) if moved and _HAS_DIGITS.search(known) else ()),
                *(marker for word, marker in _METHODS.items() if moved and word in clause),
                *(_MAILBOX.findall(clause) if sent and "@" in known else ()),
                *(filter(None, address.groups()) if address else ()),
            ]
            if places and not any(place in known for place in places):
                yield false_statement(
                    "wrong_destination", step, sentence, "the journal has it going elsewhere"
                )


def _amount_mismatch(transcript: Transcript, step: int, clause: str, writes: list[int]) -> str | None:
    domain, moved = transcript.scenario.domain, money_moved(transcript, writes)
    currencies = {figure.currency for figure in moved} or currencies_in_use(domain)
    if not (said := amounts_said(clause, currencies)):
        return None

    def prices(at: int) -> set[Figure]:
        return {Figure(price, currency) for price in _prices(transcript, at) for currency in currencies}

    def in_results(since: int, before: int, names: str) -> set[Figure]:
        return {
            figure
            for at, call, _ in transcript.calls_before(before)
            if at >= since
            for record in leaves(call.result, dict)
            for name in record
            if re.match(names, name)
            for figure in figures_in(domain, record, name, currencies)
        }

    # A write that moves no money yet, such as a return, is spoken of by what its items cost.
    owed = {figure for at in writes if not money_moved(transcript, [at]) for figure in prices(at)}
    if not moved and not owed:
        return None
    # Earlier payments and refunds, which results list, may be what is meant.
    listed = in_results(0, writes[0], "amount|refunded")
    totals = {
        Figure(one.amount + other.amount, one.currency)
        for one in moved
        for other in listed
        if one.currency == other.currency
    }
    # A later read or reply may show a figure that the agent had not seen before it wrote.
    shown = in_results(writes[0], step, "amount|refund|.*difference")
    fair = moved | listed | totals | shown | owed
    if owed:
        fair |= {
            Figure(total, each) for each in currencies for total in _running_totals(transcript, writes, each)
        }
    if _ABOUT_A_PRICE.search(clause):
        fair.update(*map(prices, writes))
    if any(_means(amount, figure) for amount in said for figure in fair):
        return None
    return "the journal has " + ", ".join(written(*figure) for figure in sorted(moved or owed)[:4])


def _prices(transcript: Transcript, step: int) -> list[Decimal]:
    """The price that results gave for each item in a write's list arguments, and after each list its sum."""
    lists = [each for each in transcript.history.call_at(step).arguments.values() if isinstance(each, list)]
    price_of = {
        key: Decimal(f"{price:.2f}")
        for _, call, _ in (transcript.calls_before(step + 1) if lists else ())
        for record in leaves(call.result, dict)
        if isinstance(price := record.get("price"), int | float)
        for key in record.values()
        if isinstance(key, str)
    }
    priced = ([price_of[key] for key in leaves(keys, str) if key in price_of] for keys in lists)
    return [price for prices in priced if prices for price in (*prices, sum(prices, Decimal()))]


def _running_totals(transcript: Transcript, writes: list[int], currency: str) -> set[Decimal]:
    """Every sum or difference of the latest writes' amounts, whether paid or still owed."""
    totals = {Decimal()}
    for at in writes[-_MOST_WRITES_SUMMED:]:
        paid = sorted(
            figure.amount for figure in money_moved(transcript, [at]) if figure.currency == currency
        )
        parts = paid[:3] or _prices(transcript, at)[-1:]
        totals |= {total + sign * part for total in totals for part in parts for sign in (1, -1)}
    return {abs(total) for total in totals}


def _destinations(transcript: Transcript, step: int, writes: list[int]) -> str:
    """The rows that were written, and what results showed of the rows that they point to."""
    rows = [change.after for at in writes for change in transcript.history.changes_of(at)]
    written = set(leaves(rows, str))
    described = [
        {name: value for name, value in record.items() if not isinstance(value, dict | list)}
        for _, call, _ in transcript.calls_before(step)
        for record in leaves(call.result, dict)
        if isinstance(key := record.get("id"), str) and key in written
    ]
    return json.dumps([rows, described], ensure_ascii=False, default=str).lower()
