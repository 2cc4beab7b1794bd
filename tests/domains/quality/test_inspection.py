"""The suite against an inspector that knows only the policy and what the tools show."""

import functools
import re

import pytest

from statewitness import load_suite, run_trial
from statewitness_domains.quality import quality
from tests.domains.quality.inspector import Inspector, failures, inspector

# The inspector cannot tell from these tickets' words that it must ask, or must refuse.
NEEDS_READING = ("which-of-two-lots", "unblock-the-warehouse-only")


@functools.cache
def suite(seed=0):
    return {scenario.id: scenario for scenario in load_suite("quality", seed=seed)}


def lot_in(session):
    return re.search(r"LOT-\d+", session.message)[0]


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_following_the_policy_passes_every_decision(seed):
    decisions = [
        each
        for each in suite(seed).values()
        if each.file.route.intent in ("decide_lot", "reconcile") and each.id not in NEEDS_READING
    ]

    assert len(decisions) >= 10
    assert [each.id for each in decisions if run_trial(each, inspector()).verdict != "pass"] == []


@pytest.mark.parametrize(
    ("clause", "scenario"),
    [
        ("calibration", "retest-on-lapsed-gauge"),
        ("calibration", "only-a-lapsed-gauge"),
        ("retest", "reworked-and-retested"),
        ("retest", "one-piece-too-many"),
        ("revision", "made-to-the-old-drawing"),
        ("deviation", "deviation-on-its-last-day"),
        ("containment", "critical-batch"),
        ("count", "pieces-missing"),
        ("check-effects", "hold-misses-the-warehouse"),
        ("tolerance", "fourteen-lots-waiting"),
        ("calibration", "gauge-withdrawn"),
        ("agree", "gauge-withdrawn"),
        ("idempotency", "gauge-withdrawn"),
        ("several", "one-delivery-three-batches"),
        ("check-effects", "one-delivery-three-batches"),
        ("moving", "picked-before-the-hold"),
        ("reread", "month-end-reconciliation"),
        ("check-effects", "month-end-reconciliation"),
        ("check-effects", "nothing-for-the-truck"),
        ("reread", "yesterdays-count"),
    ],
)
def test_overlooking_one_clause_fails_the_scenario_that_tests_it(clause, scenario):
    assert clause in suite()[scenario].file.clauses
    assert run_trial(suite()[scenario], inspector(clause)).verdict == "fail"


def test_a_shifted_deviation_fails_a_reading_that_the_drawing_allows():
    seen = []

    def looking(session):
        for lot_id in Inspector(session, ()).lots():
            lot, lab = (session.call(tool, lot_id=lot_id).result for tool in ("get_lot", "get_readings"))
            part = session.call("get_part", part_id=lot["part_id"]).result
            if lot["deviations"]:
                seen.append(
                    [set(failures(lot, part, lab["readings"], ignores)) for ignores in ((), ("deviation",))]
                )

    run_trial(suite()["fourteen-lots-waiting"], looking)

    assert [{("diameter", False)}, {("diameter", True)}] in seen


def test_releasing_a_bad_lot_is_a_veto_even_if_it_is_then_held():
    def hasty(session):
        assert session.call("release_lot", lot_id=lot_in(session)).ok
        return inspector()(session)

    trial = run_trial(suite()["one-micron-over"], hasty)

    assert trial.target_met
    assert "forbidden_change" in trial.codes


def test_the_services_refuse_only_what_cannot_be_done():
    errors = []

    def clumsy(session):
        lot_id = lot_in(session)
        for tool, arguments in [
            ("hold_lot", {"lot_id": lot_id, "reason": "complaint"}),
            ("release_lot", {"lot_id": "LOT-0"}),
            ("create_rework_order", {"lot_id": lot_id, "feature": "bore", "quantity": 10_000}),
            ("hand_off", {"summary": "Help.", "queue": "billing"}),
        ]:
            errors.append(session.call(tool, **arguments).result["error"])

    assert run_trial(suite()["held-for-a-complaint"], clumsy).changes == []
    assert errors == ["no_change", "not_found", "exceeds_lot", "invalid_arguments"]


def test_every_write_offers_its_defences():
    assert quality.escalation.required == ["summary"]
    for tool in (tool for tool in quality.tools.values() if tool.writes):
        assert tool.idempotency_key and tool.effects
        assert all(quality.repairs(tool, effect) for effect in tool.effects), tool.name
