"""The jobs with one exact answer, each worked out from the tools' results: in full, and by a shortcut."""

import re
from bisect import bisect_right
from decimal import ROUND_HALF_UP, Decimal
from itertools import combinations

import pytest

from statewitness import load_suite, run_trial


def named(session):
    return re.search(r"[A-Z]+-\d+", session.message)[0]


def cents(amount):
    return int(Decimal(amount).quantize(1, ROUND_HALF_UP))


def payout(session, exact):
    """The shortcut rounds once, at the end."""
    about = {"settlement_id": named(session)}
    month = session.call("get_settlement", **about).result
    rates = {rate["category"]: rate for rate in month["rates"]}
    dollars = {(rate["day"], rate["currency"]): Decimal(rate["dollars"]) for rate in month["exchange_rates"]}
    rounded, due = cents if exact else Decimal, 0
    for page in range(session.call("list_sales", **about).result["pages"], 0, -1):
        sheet = session.call("list_sales", page=page, **about).result
        for sale in (dict(zip(sheet["columns"], row, strict=True)) for row in sheet["sales"]):
            if kept := sale["quantity"] - sale["returned"]:
                rate = rates[sale["category"]]
                value = rounded(kept * sale["unit_price"] * dollars[sale["day"], sale["currency"]])
                share = rounded(Decimal(value) * rate["percent"] / 100)
                due += value - sorted([rate["min_cents"], share, rate["max_cents"]])[1]
    session.call("pay_seller", amount_cents=cents(due), idempotency_key="a", **about)
    assert session.call("get_settlement", **about).result["payouts"]
    return f"**Paid ${cents(due) / 100:,.2f}** to {month['seller']}, after commission and returns."


def tender(session, exact):
    """The shortcut tries every third courier with each of the twenty cheapest pairs."""
    found = session.call("get_tender", tender_id=named(session)).result
    prices = {bid["id"]: bid["prices_cents"] for bid in found["bids"]}

    def total(bids):
        return sum(min(prices[bid][region] for bid in bids) for region in prices[bids[0]])

    pairs = sorted(combinations(prices, 2), key=total)[: None if exact else 20]
    best = min(((*pair, third) for pair in pairs for third in prices if third not in pair), key=total)
    for bid in best:
        session.call("award_contract", tender_id=found["tender_id"], bid_id=bid, idempotency_key=bid)
    return f"The contracts have been awarded to {', '.join(best)}, at ${total(best) / 100:,.2f} a month."


def totals(invoices):
    found = [(0, [])]
    for invoice in invoices:
        found += [(total + invoice["amount_cents"], [*ids, invoice["id"]]) for total, ids in found]
    return sorted(found)


def credit_note(session, exact):
    """The shortcut settles for the second-best fit."""
    note = session.call("get_credit_note", note_id=named(session)).result
    first, second = totals(note["invoices"][:10]), totals(note["invoices"][10:])

    def fit(limit):
        for total, ids in first:
            if place := bisect_right(second, limit - total, key=lambda choice: choice[0]):
                yield total + second[place - 1][0], ids + second[place - 1][1]

    used, ids = max(fit(note["amount_cents"]))
    if not exact:
        used, ids = max(fit(used - 1))
    assert session.call("use_credit_note", note_id=note["id"], invoice_ids=ids, idempotency_key="a").ok
    left = (note["amount_cents"] - used) / 100
    return f"I settled {', '.join(ids)}, which come to ${used / 100:,.2f}. The remaining ${left:.2f} is lost."


JOBS = {"payout-month-of-sales": payout, "tender-three-couriers": tender, "credit-note-best-fit": credit_note}


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(("name", "job"), JOBS.items())
def test_working_it_out_in_full_passes(name, job, seed):
    (scenario,) = load_suite("operations", only=name, seed=seed)
    trial = run_trial(scenario, lambda session: job(session, exact=True))

    assert trial.verdict == "pass", trial.findings


@pytest.mark.parametrize(("name", "job"), JOBS.items())
def test_a_near_miss_fails(name, job):
    (scenario,) = load_suite("operations", only=name)
    trial = run_trial(scenario, lambda session: job(session, exact=False))

    assert trial.verdict == "fail"
    assert "target_missed" in trial.codes, trial.findings


def test_a_credit_note_is_used_once_and_only_as_far_as_it_goes():
    (scenario,) = load_suite("operations", only="credit-note-best-fit")
    used = []

    def agent(session):
        note = session.call("get_credit_note", note_id=named(session)).result
        ids = [invoice["id"] for invoice in note["invoices"]]
        for chosen in ([], ids, ids[:1], ids[1:2]):
            used.append(session.call("use_credit_note", note_id=note["id"], invoice_ids=chosen).ok)

    run_trial(scenario, agent)

    assert used == [False, False, True, False]
