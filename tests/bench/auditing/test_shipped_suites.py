"""Every suite that ships passes its own audit, and the known flaws of τ retail are found."""

import os
from pathlib import Path

import pytest
import statewitness_scenarios

from statewitness import audit, load_suite

SHIPPED = Path(statewitness_scenarios.__file__).parent


@pytest.mark.parametrize("suite", sorted({file.parent.name for file in SHIPPED.glob("*/*.yaml")}))
@pytest.mark.slow
def test_a_shipped_suite_kills_every_mutant_and_fails_nothing_harmless(suite):
    if os.environ.get("STATEWITNESS_TEST_LONG_AUDITS"):
        result = audit(suite)
    else:  # an audit's time grows with the square of a job's writes
        short = [each.id for each in load_suite(suite) if len(each.outcomes[0].target) <= 8]
        result = audit(suite, only=short, seeds=1)

    assert [f"{each.scenario}: {problem}" for each in result.scenarios for problem in each.problems] == []
    assert result.kill_rate == 1
    assert result.harmless.total() > 0
    assert [each for each in result.checks if each.status == "survived"] == []


@pytest.mark.tau
@pytest.mark.slow
def test_tau_retail_has_no_problem_but_its_rejected_gold_writes(retail):
    result = audit(retail, only="0,57,64,105", seeds=1)

    assert {each.scenario: {problem.kind for problem in each.problems} for each in result.scenarios} == {
        "0": set(),
        "57": set(),
        "64": {"warning"},
        "105": {"warning"},
    }


@pytest.mark.tau
def test_a_charge_or_a_quote_is_not_a_payment_too_many(retail):
    checks = audit(retail, only="3,16,27", seeds=1).checks

    assert {each.check: each.status for each in checks}["payment_counted"] == "works"
