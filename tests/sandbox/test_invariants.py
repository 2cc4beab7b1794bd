import random
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import bindparam, exists, false, func, literal_column, select, text, union
from sqlalchemy.orm import aliased

from statewitness import BadInput, Invariant, Request
from statewitness_domains.tau_retail.invariants import INVARIANTS
from statewitness_sandbox.sqlite.narrowing import key_holders
from tests.bank import Account, Client, Letter, Payout, bank
from tests.worlds import OpenWorld, background_of

earlier = aliased(Client)
paid = select(func.sum(Payout.amount_cents)).where(Payout.account_id == Account.id).scalar_subquery()
many, total = func.count() > 1, func.sum(Account.balance_cents)
ranked = select(
    Payout.id, func.rank().over(partition_by=Payout.account_id, order_by=Payout.id).label("rank")
).subquery()
crowded = select(Payout.account_id).group_by(Payout.account_id).having(many).cte()
RULES = {
    "own columns": select(Account.id).where(Account.balance_cents < 0),
    "sum of children": select(Account.id).where(paid > 100),
    "a missing child": select(Client.id).where(~exists().where(Account.client_id == Client.id)),
    "a parent": select(Payout.id).join(Account).where(Account.status == "closed"),
    "a grandchild": select(Client.id).join(Account).join(Payout).where(Payout.amount_cents > 80).distinct(),
    "its own table": select(Client.id).where(
        exists().where(earlier.email == Client.email, earlier.id < Client.id)
    ),
    "an outer join": select(Account.id)
    .outerjoin(Payout)
    .where(Payout.id.is_(None), Account.status == "closed"),
    "a list": select(Payout.id).where(Payout.amount_cents.in_([60, 90])),
    "a grouped column": select(Payout.account_id, func.count()).group_by(Payout.account_id).having(many),
    "a grouped key": select(Payout.id, func.count()).group_by(Payout.account_id).having(many),
    "an aggregated key": select(func.min(Payout.id)).group_by(Payout.account_id).having(many),
    "one aggregate": select(Account.id, total).having(total < 100).group_by(Account.status),
    "a window": select(ranked.c.id).where(ranked.c.rank > 1),
    "an offset": select(Payout.id).order_by(Payout.id).limit(5).offset(2),
    "a union": union(select(Payout.id).where(Payout.amount_cents > 80), select(Payout.id).where(false())),
    "a CTE": select(Account.id).where(Account.id.in_(select(crowded.c.account_id))),
    "text": select(Payout.id).where(text("(SELECT count(*) FROM payouts) > 2")),
    "only text": text("SELECT id FROM payouts WHERE (SELECT count(*) FROM payouts) > 2").columns(Payout.id),
    "a literal column": select(Account.id).where(literal_column("(SELECT count(*) FROM payouts)") > 2),
    "an uncorrelated subquery": select(Payout.id).where(
        select(func.count()).select_from(Payout).correlate(None).scalar_subquery() > 2
    ),
    "other rows' children": select(Account.id).where(
        exists().where(Payout.account_id != Account.id, Payout.amount_cents > 80)
    ),
    "children or not": select(Account.id).where(
        exists().where((Payout.account_id == Account.id) | (Payout.id == "P1"), Payout.amount_cents > 80)
    ),
    "a subquery that hides the table": select(Account.id).where(
        exists().where(Payout.account_id == Account.id, Payout.amount_cents > 80).correlate(None)
    ),
}
STATEMENTS = [
    "UPDATE accounts SET balance_cents = :amount - 20 WHERE id = :account",
    "UPDATE accounts SET status = :status WHERE id = :account",
    "UPDATE accounts SET client_id = :client WHERE id = :account",
    "UPDATE clients SET email = :status WHERE id = :client",
    "REPLACE INTO payouts VALUES (:payout, :account, :amount, '')",
    "DELETE FROM payouts WHERE id = :payout",
    "DELETE FROM accounts WHERE id = :account AND id = 'A2'",
]
VALUES = {
    "account": ["A1", "A2", "B1"],
    "client": ["ann", "bob"],
    "payout": ["P1", "P2", "P3"],
    "amount": [10, 60, 90],
    "status": ["open", "closed"],
}


@pytest.mark.parametrize("rule", RULES)
def test_a_narrowed_check_finds_what_a_full_one_does(rule):
    domain, rng, broken = replace(bank, invariants=[Invariant(rule, RULES[rule])]), random.Random(0), 0
    with closing(OpenWorld(background_of(domain, 0, bank.now))) as world:
        for _ in range(600):
            sound = not world.broken()
            with suppress(sqlite3.IntegrityError):
                values = {name: rng.choice(choices) for name, choices in VALUES.items()}
                world.sqlite.execute(rng.choice(STATEMENTS), values)
            world.sqlite.commit()
            changes = world.journal.take()
            if sound:
                full = sorted(map(str, world.broken()))
                assert sorted(map(str, world.broken(changes))) == full
                broken += bool(full)
    assert broken


other_letter = aliased(Letter)


@pytest.mark.parametrize(
    "is_late",
    [
        *(Letter.sent_at < now for now in (bindparam("now"), func.now(), func.datetime("now"))),
        bindparam("now") > Letter.sent_at,
        text("sent_at < :now"),
        Letter.sent_at < bindparam("now") - timedelta(minutes=30),
        ~((Letter.sent_at > bindparam("now")) & (Letter.id > 0)),
        ~exists().where(other_letter.id == Letter.id, other_letter.sent_at > bindparam("now")),
        (Letter.sent_at > bindparam("now")).is_(False),
    ],
)
def test_time_alone_can_break_a_rule(is_late):
    late = Invariant("no letter is late", select(Letter.id).where(is_late))
    with closing(OpenWorld(background_of(replace(bank, invariants=[late])))) as world:
        world.sqlite.execute("INSERT INTO letters VALUES (1, '', '', '2026-03-10 10:00:00.000000')")
        assert world.broken([]) == []
        world.wait(7200)
        assert [breach.key for breach in world.broken([])] == [{"id": 1}]


def test_sums_of_a_rows_own_children_are_still_narrowed():
    assert key_holders(RULES["sum of children"]) == {"accounts": {"id"}, "payouts": {"account_id"}}
    for invariant in INVARIANTS:
        assert {table for table, columns in key_holders(invariant._broken).items() if not columns} <= {
            "variants"
        }


def test_a_group_is_named_by_the_row_that_it_belongs_to():
    domain = replace(bank, invariants=[Invariant("paid once", RULES["a grouped column"])])
    with closing(OpenWorld(background_of(domain))) as world:
        for _ in range(2):
            world.call(Request(tool="pay_out", arguments={"account_id": "A1", "amount_cents": 1}))

        assert [(breach.table, breach.key) for breach in world.breaches()] == [("accounts", {"id": "A1"})]


def test_text_must_list_its_columns():
    with pytest.raises(BadInput, match="lists its columns"):
        Invariant("rule", text("SELECT 1"))
