"""Whether an amount, told to the customer as final, is what the journal has."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import partial

from statewitness.checks.currencies import with_currencies
from statewitness.checks.text.money_fields import Figure, amounts_said, currencies_in_use, figures_in, is_in
from statewitness.checks.text.transcript import Transcript
from statewitness.core.acts import Claim
from statewitness.core.amounts import Number
from statewitness.core.mentions import numbers_in
from statewitness.core.storable import leaves
from statewitness_sandbox.contracts.currencies import to_major, written
from statewitness_sandbox.contracts.money_columns import money_columns

_MOST_WRITES_SUMMED = 5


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
                    if column.pays_to:
                        totals[currency, "net"] += column.paid(new) - column.paid(old)
    found |= {Figure(abs(total), currency) for (currency, _), total in totals.items()}
    return {figure for figure in found if figure.amount}


def wrong_amount(transcript: Transcript, step: int, claim: Claim, writes: list[int]) -> str | None:
    if not claim.amount:
        return None
    domain, moved = transcript.scenario.domain, money_moved(transcript, writes)
    currencies = {figure.currency for figure in moved} or currencies_in_use(domain)
    said = amounts_said(claim.amount, currencies) if claim.by == "rules" else numbers_in(claim.amount)
    in_message = numbers_in(dict(transcript.agent)[step]) if claim.is_basis else ()
    if not said or any(
        a.size == each.amount and is_in(a, each.currency) for each in moved for a in in_message
    ):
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
    # A model has said that the amount is of this act. The rules know only that it is in the same clause.
    fair = moved | totals | owed | (listed | shown if claim.by == "rules" else shown - listed)
    if owed:
        fair |= {
            Figure(total, each) for each in currencies for total in _running_totals(transcript, writes, each)
        }
    if claim.is_basis:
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
