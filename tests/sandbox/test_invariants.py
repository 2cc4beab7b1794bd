import random
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from sqlalchemy import exists, func, select
from sqlalchemy.orm import aliased

from statewitness import Invariant
from tests.bank import Account, Client, Payout, bank
from tests.worlds import OpenWorld, background_of

earlier = aliased(Client)
paid = select(func.sum(Payout.amount_cents)).where(Payout.account_id == Account.id).scalar_subquery()
RULES = {
    "own columns": select(Account.id).where(Account.balance_cents < 0),
    "sum of children": select(Account.id).where(paid > 100),
    "a missing child": select(Client.id).where(~exists().where(Account.client_id == Client.id)),
    "a parent": select(Payout.id).join(Account).where(Account.status == "closed"),
    "a grandchild": select(Client.id).join(Account).join(Payout).where(Payout.amount_cents > 80).distinct(),
    "its own table": select(Client.id).where(
        exists().where(earlier.email == Client.email, earlier.id < Client.id)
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
