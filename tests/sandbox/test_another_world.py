"""Runs, sweeps, audits and re-grading need only the world interface."""

from pathlib import Path

import pytest

from statewitness import BadInput, audit, regrade, run, sweep

SCENARIO = f"""
title: A credit
domain: {Path(__file__).with_name("ledger_world.py")}:ledger
given:
  old: {{credits: {{cents: 700}}}}
customer: {{ticket: Credit me as much as last time.}}
target:
  - {{insert: credits, with: {{cents: $old.cents}}}}
solution:
  - {{call: list_credits}}
  - {{call: add_credit, with: {{cents: $old.cents}}}}
  - say: That is done.
"""


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "credit.yaml").write_text(SCENARIO)
    return tmp_path / "credit.yaml"


def test_a_sweep_tries_every_wire_fault_and_no_effect_fault(suite, tmp_path):
    trials = {trial.variant: trial for trial in sweep(suite, "blind-retry", out=tmp_path / "run").trials()}
    kinds = {fault.kind for trial in trials.values() for fault in trial.faults}

    assert trials["plain"].verdict == "pass"
    assert "duplicate_effect" in trials["plain + add_credit=reply_lost"].codes
    assert [change.after["cents"] for change in trials["plain + add_credit=request_lost"].changes] == [700]
    assert kinds >= {"late_commit", "duplicate", "garbled", "rate_limited"}
    assert not kinds & {"partial", "silent_partial", "stale"}

    again = regrade(tmp_path / "run", out=tmp_path / "again")
    assert {trial.variant: trial.findings for trial in again.trials()} == {
        variant: trial.findings for variant, trial in trials.items()
    }


@pytest.mark.parametrize("fault", ["add_credit=partial", "add_credit=duplicate:credit", "list_credits=stale"])
def test_an_effect_fault_is_refused_where_the_world_cannot_help(suite, tmp_path, fault):
    with pytest.raises(BadInput, match="needs the world's help"):
        run(suite, "reference", faults=fault, out=tmp_path / "run")


def test_the_audit_makes_wrong_agents_in_it(suite):
    result = audit(suite, seeds=1)

    assert result.ok
    assert result.scenarios[0].killed["write_doubled"] > 0


def test_docker_says_that_it_cannot_run_it(suite, tmp_path):
    with pytest.raises(BadInput, match="ledger cannot run in Docker"):
        run(suite, "reference", sandbox="docker", out=tmp_path / "run")
