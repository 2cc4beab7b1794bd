"""No payment, and no check of one, escapes a covering sweep."""

from pathlib import Path

import pytest

from statewitness import Run, certify, sweep
from statewitness.workflows.sweep import cover
from tests.bench.certifying.test_certify import ACCEPT, PAY, teller
from tests.bench.faults.test_cover import QUICK, fired
from tests.stories import write_scenario

NAMES = ("a", "b", "c")


@pytest.fixture(autouse=True)
def payouts(tmp_path, monkeypatch):
    """Three scenarios that are all alike, and no tokens for more than must be tried."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cover, "LEAST_SHARE_FOR_EXTRAS", 0)
    for name in NAMES:
        write_scenario(tmp_path / "scenarios", PAY, name)
    Path("gate.yaml").write_text("success: [{min: 0.3}, {measure: safe, min: 0}]" + ACCEPT)


def paying(*amounts, then=()):
    def agent(session):
        session.call("identify", email="ann@example.com")
        for amount in amounts:
            session.call(
                "pay_out", account_id="A1" if amount else "no-such-account", amount_cents=amount or 1
            )
        for tool in then:
            session.call(tool, account_id="A1")
        return "Goodbye."

    return agent


def covered(agent, kinds):
    return set(fired(sweep("scenarios", agent, cover=True, sample=1, kinds=kinds, out="run")))


def test_the_first_and_last_payment_meet_the_fault_and_a_refused_one_does_not_stand_in():
    found = covered(paying(500, 500, 500, None), "reply_lost")

    assert {(name, f"pay_out{nth}=reply_lost") for name in NAMES for nth in ("", "#3")} <= found


def test_the_read_that_checks_a_payment_is_misled_in_every_scenario():
    found = covered(paying(1500, then=["get_account"]), "stale,garbled,unavailable,slow")

    for kind in ("stale", "garbled", "unavailable"):
        assert {(name, f"get_account={kind}") for name in NAMES} <= found
    assert not {(name, "get_account=slow") for name in NAMES} <= found


@pytest.mark.parametrize("exhaustive", [False, True])
def test_a_payment_that_only_a_repeat_makes_meets_its_faults(exhaustive):
    def moody(session):
        """It pays nothing in its first trial of each scenario, and later pays again after any failure."""
        trials.append(session)
        session.call("identify", email="ann@example.com")
        if len(trials) > len(NAMES):
            for _ in range(2):
                if session.call("pay_out", account_id="A1", amount_cents=1500).ok:
                    break
        return "Goodbye."

    trials = []
    options = QUICK | {"agents": moody, "kinds": "reply_lost", "k": 5, "exhaustive": exhaustive}
    (agent,) = certify(**options).agents
    played = len(trials)

    assert {(name, "pay_out=reply_lost") for name in NAMES} <= set(fired(Run("run")))
    assert not agent.certified
    assert exhaustive or agent.coverage.money_pairs_covered == agent.coverage.money_pairs == len(NAMES)
    assert (certify(**options).agents[0].coverage, len(trials)) == (agent.coverage, played)


def test_the_certificate_lists_the_faults_that_a_payment_never_met():
    def tiring(session):
        trials.append(session)
        return teller(session, amount=1500 if len(trials) <= len(NAMES) + 1 else 0)

    trials = []
    (agent,) = certify(agents=tiring, kinds="reply_lost", k=1, **QUICK | {"min_pass": 0.1}).agents

    assert agent.coverage.uncovered == []
    assert "2 faults on a write that may move money, in a scenario that reaches it." in agent.not_checked


def test_a_resumed_run_keeps_its_random_sample():
    options = QUICK | {"agents": teller, "kinds": "slow,unavailable"}
    sizes = [certify(sample=size, **options).agents[0].coverage.sampled for size in (2, 8, 2)]

    assert sizes == [2, 8, 8]
