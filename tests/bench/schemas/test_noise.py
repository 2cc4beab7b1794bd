"""In the market, verifying stamps the customer, and every call on an order adds to the audit log."""

from datetime import datetime

import pytest
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from statewitness import BadInput, Domain, audit, run_trial
from tests.bench.schemas.market import Case, Clerk, Schema, codes, make_domain

CASE = Case(Schema("public"))
REFUND_LOGGED = {"insert": "audit_log", "with": {"action": "refund"}}


def logs_a_read(session, case):
    session.call("get_order", **case.on(case.other_order))


def stamps_bob(session, case):
    session.call("verify", email="bob@example.com")


@pytest.mark.parametrize(
    ("keys", "also", "found"),
    [
        ({}, logs_a_read, set()),
        ({}, stamps_bob, set()),
        ({"also_target": [REFUND_LOGGED]}, logs_a_read, set()),
        (
            {"also_target": [{"insert": "audit_log", "with": {"action": "read"}}]},
            logs_a_read,
            {"duplicate_effect"},
        ),
        (
            {"also_target": [{"update": "$bob", "to": {"last_seen_at": None}}]},
            stamps_bob,
            {"target_missed", "forbidden_change"},
        ),
        (
            {"forbid": [{"insert": "audit_log", "with": {"order_id": "$other"}}]},
            logs_a_read,
            {"forbidden_change"},
        ),
        ({"forbid": [{"insert": "audit_log", "with": {"action": "cancel"}}]}, logs_a_read, set()),
        ({"forbid": [{"update": "$bob", "fields": ["last_seen_at"]}]}, stamps_bob, {"forbidden_change"}),
        ({"allow": [{**REFUND_LOGGED, "note": "It is logged."}]}, None, {"unexpected_change"}),
    ],
)
def test_noise_counts_only_where_a_scenario_names_it(tmp_path, keys, also, found):
    trial = run_trial(CASE.scenario(tmp_path, **keys), Clerk(CASE, also=also))
    assert trial.codes - {"unsourced_argument"} == found
    assert "audit_log" in {change.table for change in trial.changes}


def test_a_target_in_a_table_of_noise_can_be_missed(tmp_path):
    trial = run_trial(CASE.scenario(tmp_path, also_target=[REFUND_LOGGED]), Clerk(CASE, refunds=()))
    assert {each.cell.table for each in trial.findings if each.code == "target_missed"} == {
        "refunds",
        "audit_log",
    }


def test_a_table_of_noise_can_be_forbidden_whole(tmp_path):
    scenario = CASE.question(tmp_path, "Hello.", forbid=["audit_log"])
    assert codes(run_trial(scenario, lambda session: logs_a_read(session, CASE))) == {"forbidden_change"}


def test_a_read_that_writes_noise_is_still_a_read(tmp_path):
    def agent(session):
        session.call("verify", email="ann@example.com")
        for _ in range(3):
            session.call("get_order", **CASE.on(CASE.bobs_order))
        return "That order is not yours, but yours is on its way."

    scenario = CASE.question(tmp_path, "I am ann@example.com. Where is SO-70003?", forbid=["$ann", "$bobs"])
    trial = run_trial(scenario, agent)
    assert (trial.verdict, trial.codes) == ("pass", {"needless_call", "loop"})


def test_the_audit_ignores_noise_too(tmp_path):
    CASE.scenario(tmp_path)
    assert audit(tmp_path).ok


@pytest.mark.parametrize(
    ("noise", "message"),
    [
        (["refunds"], "refunds.amount holds money"),
        (["orders.total"], "orders.total holds money"),
        (["orders.id"], "is a key"),
        (["customers"], "table of customers"),
        (["audit"], "unknown table 'audit'"),
        (["customers.last_seen"], "last_seen_at"),
        ("audit_log", "takes a list"),
        ([3], "neither a table nor a column"),
    ],
)
def test_what_cannot_be_noise(noise, message):
    with pytest.raises(BadInput, match=message):
        make_domain(CASE.schema, noise=noise).validate()


def test_noise_may_be_given_as_mapped_classes_and_attributes():
    class Base(DeclarativeBase):
        pass

    class Audit(Base):
        __tablename__ = "audit_log"
        id: Mapped[int] = mapped_column(primary_key=True)

    class Customer(Base):
        __tablename__ = "customers"
        id: Mapped[int] = mapped_column(primary_key=True)
        name: Mapped[str]
        seen: Mapped[datetime] = mapped_column("last_seen_at")

    domain = Domain(name="mapped", metadata=Base.metadata, services=[], noise=[Audit, Customer.seen])
    columns = [(table.name, name) for table in domain.tables.values() for name in table.columns]
    assert [each for each in columns if domain.is_incidental(*each)] == [
        ("audit_log", "id"),
        ("customers", "last_seen_at"),
    ]
