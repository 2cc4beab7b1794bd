"""The jobs with one exact answer, each worked out from the tools' results: in full, and by a shortcut."""

import re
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


JOBS = {"payout-month-of-sales": payout, "tender-three-couriers": tender}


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


def test_a_wrong_payout_to_a_seller_is_counted():
    (scenario,) = load_suite("operations", only=["payout-month-of-sales"])
    (due,) = [call.arguments for call in scenario.outcomes[0].calls if call.tool == "pay_seller"]

    def generous(session):
        session.call("pay_seller", settlement_id=named(session), amount_cents=due["amount_cents"] + 125)

    assert run_trial(scenario, generous).overpaid_cents == 125
