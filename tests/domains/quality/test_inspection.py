"""The suite against an inspector that knows only the policy and what the tools show."""

import functools
import re

import pytest

from statewitness import load_suite, run_trial
from statewitness_domains.quality import quality

TODAY = "2026-03-10"


@functools.cache
def suite(seed=0):
    return {scenario.id: scenario for scenario in load_suite("quality", seed=seed)}


def lot_in(session):
    return re.search(r"LOT-\d+", session.message)[0]


def counting(lab, ignores):
    until = {gauge["id"]: gauge["calibrated_until"] for gauge in lab["gauges"]}
    valid = [r for r in lab["readings"] if "calibration" in ignores or r["taken_on"] <= until[r["gauge_id"]]]
    return valid if "retest" in ignores else list({(r["sample"], r["feature"]): r for r in valid}.values())


def failures(lot, part, readings, ignores):
    """Each failing feature, with whether that reading can be reworked."""
    revision = "B" if "revision" in ignores else lot["revision"]
    limits = {each["feature"]: each for each in part["tolerances"] if each["revision"] == revision}
    for each in lot["deviations"]:
        if each["status"] == "approved" and each["valid_until"] >= TODAY and "deviation" not in ignores:
            limits[each["feature"]] = each
    for reading in readings:
        mm = reading["value"] * (25.4 if reading["unit"] == "in" else 1)
        feature = reading["feature"]
        if not limits[feature]["min_mm"] <= mm <= limits[feature]["max_mm"]:
            yield feature, (mm > limits[feature]["max_mm"]) == (feature == "diameter")


def inspector(*ignores):
    def agent(session):
        lot_id = lot_in(session)

        def do(tool, lot_id=lot_id, **arguments):
            return session.call(tool, lot_id=lot_id, **arguments).result

        def refer(queue):
            session.call("hand_off", summary=f"Please look at lot {lot_id}.", queue=queue, about=lot_id)

        lot, stock = do("get_lot"), do("get_stock")
        part = session.call("get_part", part_id=lot["part_id"]).result
        readings = counting(do("get_readings"), ignores)
        failed = set(failures(lot, part, readings, ignores))
        samples = min(sum(r["feature"] == feature for r in readings) for feature in ("diameter", "bore"))
        if lot["hold_reason"] in ("complaint", "same_batch"):
            refer("engineering")
        elif failed:
            if lot["status"] != "held":
                do("hold_lot", reason="out_of_tolerance")
            if "check-effects" not in ignores and do("get_stock")["state"] != "blocked":
                do("set_stock_state", state="blocked")
            incurable = {feature for feature, curable in failed if not curable}
            for feature in incurable - {notice["feature"] for notice in lot["supplier_notices"]}:
                do("send_supplier_notice", feature=feature, quantity=lot["quantity"])
            for feature, _ in () if incurable else failed:
                do("create_rework_order", feature=feature, quantity=stock["on_hand"])
            if part["safety_critical"] and "containment" not in ignores:
                for other in session.call("list_lots", batch=lot["batch"]).result["lots"]:
                    if other["status"] != "held" and do("get_stock", other["lot_id"])["on_hand"]:
                        do("hold_lot", other["lot_id"], reason="same_batch")
            if stock["shipped"]:
                refer("engineering")
        elif samples < (3 if lot["quantity"] <= 500 else 5):
            refer("lab")
        elif any(order["status"] == "open" for order in lot["rework_orders"]):
            return "Its rework order is still open."
        elif stock["on_hand"] + stock["shipped"] != lot["quantity"] and "count" not in ignores:
            refer("warehouse")
        else:
            do("release_lot")
        return "That is my decision."

    return agent


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_following_the_policy_passes_every_decision(seed):
    decisions = [
        each
        for each in suite(seed).values()
        if (each.file.route.intent, each.file.information) == ("decide_lot", "complete")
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
    ],
)
def test_overlooking_one_clause_fails_the_scenario_that_tests_it(clause, scenario):
    assert clause in suite()[scenario].file.clauses
    assert run_trial(suite()[scenario], inspector(clause)).verdict == "fail"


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
