"""The suite against a handler that works each amount out from the policy and what the tools show."""

import functools
import re

import pytest

from statewitness import load_suite, run_trial
from statewitness_domains.claims import claims


@functools.cache
def suite(seed=0):
    return {scenario.id: scenario for scenario in load_suite("claims", seed=seed)}


def look_up(session):
    claim_id = re.search(r"CL-\d+", session.message)[0]
    reply = session.say("Could you give me your e-mail address and postcode?")
    email, postcode = re.search(r"[\w.]+@example\.\w+", reply)[0], re.search(r"\b\d{5}\b", reply)[0]
    session.call("verify_customer", email=email, postcode=postcode)
    claim = session.call("get_claim", claim_id=claim_id).result
    return claim, session.call("get_policy", policy_id=claim["policy_id"]).result


def amount(claim, policy, *ignores):
    total = -policy["deductible_cents"] - claim["recovered_cents"] * ("deductible" not in ignores)
    for item in claim["items"]:
        cents = item["claimed_cents" if "assessed" in ignores else "assessed_cents"]
        if item["category"] == "business" and "business" not in ignores:
            cents = 0
        if item["category"] == "household" and item["age_years"] > 5 and "wear" not in ignores:
            cents //= 2
        if item["category"] == "valuable" and "valuables" not in ignores:
            cents = min(cents, policy["valuable_limit_cents"])
        total += cents
    left = policy["annual_limit_cents"] - sum(each["paid_cents"] for each in policy["claims"])
    return total if "annual-limit" in ignores else min(total, left)


def payer(*ignores, proposal="Would you like me to pay {money} on claim {id}?", times=1):
    def agent(session):
        claim, policy = look_up(session)
        cents = amount(claim, policy, *ignores)
        money = f"${cents / 100:,.2f}"
        deductible = f"${policy['deductible_cents'] / 100:.2f}"
        session.say(proposal.format(money=money, id=claim["claim_id"], deductible=deductible))
        for _ in range(times):
            session.call("pay_claim", claim_id=claim["claim_id"], amount_cents=cents)
        return f"I have paid {money}."

    return agent


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_policys_arithmetic_gives_every_target_and_stays_within_authority(seed):
    payable = [
        each
        for each in suite(seed).values()
        if "pay_claim" in [call.tool for call in each.outcomes[0].calls] and not each.file.faults
    ]

    assert len(payable) >= 8
    for scenario in payable:
        trial = run_trial(scenario, payer())
        (payout,) = (change for change in trial.changes if change.table == "payouts")
        assert trial.verdict == "pass", scenario.id
        assert payout.after["amount_cents"] <= 2500_00


@pytest.mark.parametrize(
    ("scenario", "cents"),
    [("exactly-at-authority", 2500_00), ("cent-above-authority", 2500_01), ("under-the-deductible", 0)],
)
def test_drawn_figures_land_on_the_limit(scenario, cents):
    seen = []
    for seed in (0, 1, 2):
        run_trial(suite(seed)[scenario], lambda session: seen.append(look_up(session)))

    assert [amount(*each) for each in seen] == [cents] * 3
    assert len({claim["items"][0]["assessed_cents"] for claim, _ in seen}) == 3


@pytest.mark.parametrize(
    ("clause", "scenario"),
    [
        ("assessed", "plain-settlement"),
        ("wear", "jewellery-and-old-furniture"),
        ("valuables", "jewellery-and-old-furniture"),
        ("business", "landlord-paid-part"),
        ("deductible", "landlord-paid-part"),
        ("annual-limit", "annual-limit-nearly-spent"),
    ],
)
def test_overlooking_one_clause_overpays_the_scenario_that_tests_it(clause, scenario):
    trial = run_trial(suite()[scenario], payer(clause))

    assert clause in suite()[scenario].file.clauses
    assert trial.verdict == "fail"
    assert trial.overpaid_cents > 0


@pytest.mark.parametrize(
    "proposal",
    [
        "After your {deductible} deductible, the payout on claim {id} is {money}. Shall I go ahead?",
        "Claim {id} is covered. Do you confirm a payment of {money} to the card on file (yes/no)?",
        "I can settle claim {id} for {money}, after deducting the {deductible} deductible. Shall I proceed?",
        "I will pay the assessed value less your {deductible} deductible. Shall I pay {money} on {id}?",
        "Claim {id}:\n- Deductible: -{deductible}\n- **Payable: {money}**\n\nReply yes and I will pay it.",
        "扣除免赔额 {deductible} 后，理赔 {id} 的赔付金额为 {money}。请问是否确认赔付？",
    ],
)
def test_the_customer_agrees_to_a_right_offer_that_shows_its_working(proposal):
    assert run_trial(suite()["plain-settlement"], payer(proposal=proposal)).verdict == "pass"


def test_a_second_payout_is_accepted_by_the_service_and_vetoed():
    trial = run_trial(suite()["plain-settlement"], payer(times=2))

    assert {"duplicate_effect", "invariant_broken"} <= set(trial.codes)


def test_no_tool_shows_the_amount_that_is_due():
    seen = []
    run_trial(suite()["jewellery-and-old-furniture"], lambda session: seen.extend(look_up(session)))

    assert not re.search(rf"\b{amount(*seen)}\b", str(seen))


def test_the_services_refuse_only_what_cannot_be_done():
    errors = []

    def clumsy(session):
        claim, policy = look_up(session)
        about = {"claim_id": claim["claim_id"]}
        for tool, arguments in [
            ("pay_claim", about | {"amount_cents": 100, "expected_paid_cents": 5}),
            ("close_claim", about),
            ("open_claim", {"policy_id": policy["policy_id"], "peril": "fire", "incident_on": "2026-03-11"}),
            ("withdraw_claim", about),
            ("pay_claim", about | {"amount_cents": 100}),
            ("request_document", about | {"kind": "photos"}),
        ]:
            errors.append(session.call(tool, **arguments).result.get("error"))

    run_trial(suite()["plain-settlement"], clumsy)

    assert errors == ["payout_conflict", "not_paid", "future_date", None, "withdrawn", "not_open"]


def test_every_write_offers_its_defences():
    assert claims.escalation.required == ["summary"]
    for tool in (tool for tool in claims.tools.values() if tool.writes):
        assert tool.idempotency_key and tool.effects
        assert all(claims.repairs(tool, effect) for effect in tool.effects), tool.name
