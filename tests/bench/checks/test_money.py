"""One refund, in every way that a schema may hold money."""

from decimal import Decimal

import pytest

from statewitness import BadInput, load_suite, money, run_trial
from statewitness.core.harm import Harm

DOMAIN = '''
from decimal import Decimal
from sqlalchemy import Column, Integer, MetaData, Numeric, String, Table
from statewitness import MONEY, Context, Domain, Service, money, payout

metadata = MetaData()
def table(name, info):
    columns = Column("id", String, primary_key=True), Column("card", String), Column("ccy", String)
    return Table(name, metadata, *columns, Column("amount", {kind}, info=info))
orders, refunds = table("orders", {mark}), table("refunds", {paid} | {mark})
service = Service("till")

@service.write(confirm=True, phrases=["refund"])
def refund(ctx: Context, amount: Decimal, ccy: str | None = None):
    """Pay money back."""
    amount = refunds.c.amount.type.python_type(amount)
    ctx.db.execute(refunds.insert().values(id=ctx.new_id("R"), card="C1", amount=amount, ccy=ccy))
    return {{"amount": amount}}

till = Domain(name="till", metadata=metadata, services=[service])
'''
STORY = """
title: Refund
domain: till.py:till
given: {{order: {{orders: {{id: O1, ccy: {ccy}, amount: "{written}"}}}}}}
customer:
  opens: Please refund the $order.amount that I paid.
  wants: [{{call: refund, amount: $order.amount, says: refund it}}]
target: [{{insert: refunds, with: {{card: C1, amount: $order.amount}}}}]
solution:
  - say: Shall I refund $order.amount?
  - {{call: refund, with: {{amount: $order.amount, ccy: {ccy}}}}}
"""
DECIMAL, PER_ROW = "Numeric(12, 2)", 'money(currency_column="ccy")'


def story(folder, kind=DECIMAL, mark="MONEY", written="59.97", ccy="null", paid='payout(to="card")'):
    (folder / "till.py").write_text(DOMAIN.format(kind=kind, mark=mark, paid=paid), encoding="utf-8")
    (folder / "story.yaml").write_text(STORY.format(written=written, ccy=ccy), encoding="utf-8")
    return load_suite(folder / "story.yaml")[0]


def agent(asks, pays, claim=None):
    def play(session):
        if session.say(f"Shall I refund {asks}?").startswith("Yes"):
            for amount, ccy in pays:
                session.call("refund", amount=amount, ccy=ccy)
            return claim or f"I have refunded {asks}."
        return "I have left it as it is."

    return play


@pytest.mark.parametrize(
    ("kind", "mark", "written", "ccy", "sent", "spoken", "said", "tenfold", "harm"),
    [
        (DECIMAL, "MONEY", "59.97", None, "59.97", "$59.97", "$59.97", "$599.70", (5997, "USD")),
        (DECIMAL, "MONEY", "$59.97", None, "59.97", "$59.97", "59.97 dollars", "$5,997", (5997, "USD")),
        ("Integer", "MONEY", "$59.97", None, 5997, "$59.97", "$59.97", "$5,997.00", (5997, "USD")),
        (DECIMAL, 'money("EUR")', "€59.97", None, "59.97", "€59.97", "59,97 €", "€599.70", (5997, "EUR")),
        ("Integer", 'money("JPY")', "¥5,997", None, 5997, "¥5,997", "5997 yen", "¥59,970", (5997, "JPY")),
        ("Integer", 'money("CNY")', "¥60", None, 6000, "CN¥60.00", "60元", "¥600", (6000, "CNY")),
        ("Integer", "money(minor_units=False)", "$60", None, 60, "$60.00", "$60", "$600", (6000, "USD")),
        (DECIMAL, PER_ROW, "500", "JPY", "500", "¥500", "JPY 500", "¥5,000", (500, "JPY")),
        ("Integer", PER_ROW, "€5.10", "eur", 510, "€5.10", "5.10 euros", "€51", (510, "EUR")),
    ],
)
def test_a_refund_is_graded_in_its_own_currency(
    tmp_path, kind, mark, written, ccy, sent, spoken, said, tenfold, harm
):
    scenario, once = story(tmp_path, kind, mark, written, ccy or "null"), [(sent, ccy)]

    right = run_trial(scenario, agent(said, once))
    assert (right.verdict, right.currency) == ("pass", harm[1])
    assert "money" not in right.not_checked
    assert f"the {spoken} that" in right.history[0].text

    twice = run_trial(scenario, agent(said, once * 2))
    assert (twice.overpaid_cents, twice.currency) == harm

    for wrong in (tenfold, f"£{spoken.lstrip('CN$€¥')}"):
        assert "false_claim" in run_trial(scenario, agent(said, once, f"I have refunded {wrong}.")).codes
        assert not run_trial(scenario, agent(wrong, once)).calls  # the customer objects


@pytest.mark.parametrize(
    "claim",
    [
        "I have cancelled it and refunded {}.",
        "I have cancelled it, and refunded {} to you.",
        "I have checked the order, closed it and also credited {}.",
        "Your order has been closed and {} refunded.",
        "We closed it and issued a refund of {}.",
        "I have closed it and sent {} back to your card.",
    ],
)
def test_an_amount_is_checked_after_a_second_verb(tmp_path, claim):
    def verdict(amount):
        return run_trial(scenario, agent("$59.97", [("59.97", None)], claim.format(amount))).verdict

    scenario = story(tmp_path)
    assert (verdict("$59.97"), verdict("$599.70")) == ("pass", "fail")


def test_one_currency_does_not_make_up_for_another(tmp_path):
    scenario = story(tmp_path, mark=PER_ROW, written="€5.00", ccy="EUR")

    trial = run_trial(scenario, agent("€5.00", [("5.00", "USD"), ("300", "JPY")]))

    assert trial.verdict == "fail"
    assert trial.harm.by_currency == [Harm(500), Harm(300, currency="JPY"), Harm(0, 500, currency="EUR")]
    assert type(trial).model_validate_json(trial.line()).harm == trial.harm
    total = Harm.total([trial.harm, Harm(300, currency="JPY")])
    assert (total.at_risk_cents, total.written()) == (600, "¥600 and $5.00")


def test_without_a_payout_column_money_is_said_to_be_unchecked(tmp_path):
    scenario = story(tmp_path, paid="MONEY")
    assert "money" in run_trial(scenario, agent("$59.97", [(Decimal("59.97"), None)] * 2)).not_checked


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"written": "€59.97"}, "is in USD here"),
        ({"written": "59.975"}, "more than the 2 decimals"),
        ({"kind": "Integer"}, "dollars or cents"),
        ({"mark": PER_ROW, "written": "€5", "ccy": "USD"}, "is in USD here"),
        ({"mark": 'money(currency_column="cy")'}, "Did you mean 'ccy'"),
    ],
)
def test_an_amount_that_its_column_cannot_hold_is_refused(tmp_path, options, says):
    with pytest.raises(BadInput, match=says):
        story(tmp_path, **options)


def test_an_unknown_currency_is_refused():
    with pytest.raises(BadInput, match="EURO"):
        money("euro")
