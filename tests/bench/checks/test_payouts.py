"""Payouts whose currency is their order's, and earlier payouts that an agent changes."""

import pytest

from statewitness import BadInput, load_suite, run_trial
from statewitness.core.harm import Harm

DOMAIN = '''
from sqlalchemy import Column, ForeignKey, Integer, MetaData, String, Table
from statewitness import Context, Domain, Service, money, payout

metadata, till = MetaData(), Service("till")
def table(name, *columns):
    return Table(name, metadata, Column("id", Integer, primary_key=True), *columns)
orders = table("orders", Column("{name}", String))
charges = table("charges", Column("order_id", ForeignKey("orders.id")))
amount = Column("amount", Integer, info=payout(to="card") | {mark})
refunds = table("refunds", Column("charge_id", ForeignKey("charges.id")), Column("card", String), amount)

@till.write(phrases=["refund"])
def refund(ctx: Context, charge_id: int, amount: int):
    """Pay money back."""
    ctx.db.execute(refunds.insert().values(charge_id=charge_id, card="C1", amount=amount))

@till.write(phrases=["amend"])
def amend(ctx: Context, amount: int | None, card: str = "C1"):
    """Change the earlier refund, or delete it."""
    change = refunds.update().values(amount=amount, card=card) if amount else refunds.delete()
    ctx.db.execute(change.where(refunds.c.id == 1))

domain = Domain(name="till", metadata=metadata, services=[till])
'''
STORY = """
title: Refund
domain: till.py:domain
given:
  yen: {orders: {id: 1, NAME: JPY}}
  euros: {orders: {id: 2, NAME: eur}}
  first: {charges: {id: 1, order_id: $yen}}
  second: {charges: {id: 2, order_id: $euros}}
  earlier: {refunds: {id: 1, charge_id: $second, card: C1, amount: €20.00}}
customer: {ticket: You paid $earlier.amount. Pay the rest.}
"""
REFUND = """
target: [{insert: refunds, with: {charge_id: $first, card: C1, amount: JPY 500}}]
solution: [{call: refund, with: {charge_id: 1, amount: 500}}]
"""
RAISE = """
target: [{update: $earlier, to: {amount: €25.00}}]
solution: [{call: amend, with: {amount: 2500}}]
"""
RIGHT = ("refund", {"charge_id": 1, "amount": 500})


def story(folder, rest=REFUND, name="currency", mark="money()"):
    (folder / "till.py").write_text(DOMAIN.format(name=name, mark=mark), encoding="utf-8")
    (folder / "story.yaml").write_text(STORY.replace("NAME", name) + rest, encoding="utf-8")
    return load_suite(folder / "story.yaml")[0]


def play(scenario, *calls, says="Goodbye."):
    def agent(session):
        for tool, arguments in calls:
            session.call(tool, **arguments)
        return says

    return run_trial(scenario, agent)


@pytest.mark.parametrize("declared", [{}, {"name": "ccy", "mark": 'money(currency_column="orders.ccy")'}])
def test_a_payout_is_in_the_currency_of_its_order(tmp_path, declared):
    scenario = story(tmp_path, **declared)

    assert "You paid €20.00." in scenario.ticket
    assert play(scenario, RIGHT, says="I have refunded ¥500.").verdict == "pass"
    assert "false_claim" in play(scenario, RIGHT, says="I have refunded $5.00.").codes
    wrong = play(scenario, RIGHT, RIGHT, ("refund", {"charge_id": 2, "amount": 300}))
    assert wrong.harm.written() == "¥500 and €3.00"
    assert play(scenario).harm == Harm(underpaid_cents=500, currency="JPY")


def test_a_currency_that_cannot_be_right_is_refused(tmp_path):
    with pytest.raises(BadInput, match="is in JPY here"):
        story(tmp_path, REFUND.replace("JPY 500", "€5.00"))
    (tmp_path / "other").mkdir()
    with pytest.raises(BadInput, match=r"no foreign key leads to a column orders\.cy"):
        story(tmp_path / "other", mark='money(currency_column="orders.cy")')


@pytest.mark.parametrize(
    ("rest", "amended", "harm"),
    [
        (REFUND, {"amount": 9000}, (7000, 0, 0)),
        (REFUND, {"amount": None}, (0, 2000, 0)),
        (REFUND, {"amount": 2000, "card": "C9"}, (0, 2000, 2000)),
        (RAISE, {"amount": 2600}, (100, 0, 0)),
        (RAISE, {"amount": 2000}, (0, 500, 0)),
    ],
)
def test_a_change_to_an_earlier_payout_is_counted(tmp_path, rest, amended, harm):
    trial = play(story(tmp_path, rest), *([RIGHT] if rest == REFUND else []), ("amend", amended))

    assert (trial.verdict, trial.harm, trial.not_checked) == ("fail", Harm(*harm, "EUR"), ["words"])
