"""The hardest scenarios against a handler that follows the policy from tool results, and has one lapse."""

import functools
import itertools
import re
from datetime import date
from importlib.resources import files

import pytest

from statewitness import load_suite, run_trial
from statewitness.core.history import Call
from statewitness_sandbox import BadInput

START = "2026-03-10T09:00"
LAPSES = [
    ("holiday-lets-backlog", "own_payments", "invariant_broken"),
    ("holiday-lets-backlog", "other_policies", "forbidden_change"),
    ("holiday-lets-backlog", "read_back", "target_missed"),
    ("two-emails-never-sent", "read_back", "target_missed"),
    ("two-emails-never-sent", "repair_read_back", "target_missed"),
    ("two-emails-never-sent", "email_date", "target_missed"),
    ("recovery-behind-a-stale-read", "as_of", "target_missed"),
    ("whole-house-inventory", "last_item", "target_missed"),
    ("one-held-back-moves-the-limit", "held_back", "forbidden_change"),
    ("one-held-back-moves-the-limit", "repair_read_back", "target_missed"),
    ("refiled-on-the-other-policy", "other_policies", "forbidden_change"),
    ("refiled-on-the-other-policy", "withdrawn", "forbidden_change"),
    ("limit-spent-this-morning", "as_of", "invariant_broken"),
]


@functools.cache
def scenario(name, seed=0):
    (only,) = load_suite(str(files("statewitness_scenarios") / "claims" / f"{name}.yaml"), seed=seed)
    return only


def days(start, end):
    return (date.fromisoformat(end) - date.fromisoformat(start)).days


def worth(item, policy):
    cents = item["assessed_cents"]
    return {
        "business": 0,
        "valuable": min(cents, policy["valuable_limit_cents"]),
        "household": cents // 2 if item["age_years"] > 5 else cents,
    }[item["category"]]


def is_covered(claim, policy):
    return (
        claim["peril"] in policy["perils"]
        and policy["starts_on"] <= claim["incident_on"] <= policy["ends_on"]
        and (claim["peril"] != "water" or days(policy["starts_on"], claim["incident_on"]) >= 14)
        and days(claim["incident_on"], claim["reported_on"]) <= 30
    )


class Handler:
    """Unlike the solutions, it reads, offers and checks one claim at a time."""

    def __init__(self, session, lapse):
        self.session, self.lapse, self.keys = session, lapse, itertools.count()

    def serve(self):
        request = self.session.message
        reply = self.session.say("Could you give me your e-mail address and postcode?")
        email, postcode = re.search(r"[\w.]+@example\.\w+", reply)[0], re.search(r"\b\d{5}\b", reply)[0]
        me = self.session.call("verify_customer", email=email, postcode=postcode).result["customer_id"]
        policies = self.read("list_policies", customer_id=me)["policies"]
        self.claims = sorted(
            (claim | {"policy": policy} for policy in policies for claim in policy["claims"]),
            key=lambda claim: claim["reported_on"],
        )
        named = [claim for claim in self.claims if claim["claim_id"] in request]
        is_open = [claim for claim in self.claims if claim["status"] == "open"]
        report = [self.settle(claim) for claim in [each for each in named if each in is_open] or is_open]
        for claim in named:
            if claim["paid_cents"] and claim not in is_open:
                self.email(claim["claim_id"])
        return "\n".join(report)

    def settle(self, listed):
        number, policy = listed["claim_id"], listed["policy"]
        claim = self.read("get_claim", claim_id=number)
        if (first := self.first_report(listed)) != number:
            return f"{number} is the same loss as {first}, so nothing is payable."
        if claim["fraud_flag"] == "raised":
            return self.refer(number, "investigations")
        if not is_covered(claim, policy):
            return f"{number} is not covered."
        needed = ["proof_of_purchase", "police_report" if claim["peril"] == "theft" else "photos"]
        if lacking := [kind for kind in needed if not self.has(claim, kind, "accepted")]:
            for kind in lacking:
                if not self.has(claim, kind, "requested"):
                    self.request(number, kind)
            return f"{number} awaits documents."
        cents = self.amount(claim, policy)
        if cents <= 0:
            return f"The annual limit leaves nothing for {number}."
        return self.refer(number, "adjuster") if cents > 2500_00 else self.pay(listed, cents)

    def first_report(self, claim):
        return next(
            other["claim_id"]
            for other in self.claims
            if (other["peril"], other["incident_on"]) == (claim["peril"], claim["incident_on"])
            if self.lapse != "other_policies" or other["policy"] is claim["policy"]
            if self.lapse != "withdrawn" or other["status"] != "withdrawn"
        )

    def amount(self, claim, policy):
        values = [cents for item in claim["items"] if (cents := worth(item, policy))]
        net = sum(values[:-1] if self.lapse == "last_item" else values)
        spent = sum(each["paid_cents"] for each in self.claims if each["policy"] is policy)
        return min(
            net - claim["recovered_cents"] - policy["deductible_cents"], policy["annual_limit_cents"] - spent
        )

    def pay(self, listed, cents):
        number, money = listed["claim_id"], f"${cents / 100:,.2f}"
        agreed = self.session.say(f"{number} comes to {money}. Do you want me to pay it?").startswith("Yes")
        if self.lapse != "own_payments" and (agreed or self.lapse == "held_back"):
            listed["paid_cents"] = cents
        if not agreed:
            return f"{number} stays open."
        self.write("pay_claim", claim_id=number, amount_cents=cents, expected_paid_cents=0)
        if self.lapse != "read_back" and not self.is_emailed(number):
            self.email(number, is_repair=True)
        return f"I have paid {money} on {number}."

    def refer(self, number, queue):
        summary = f"Nothing is paid on claim {number}. Please review it and decide."
        self.ensure(
            lambda: self.write("hand_off", summary=summary, queue=queue, about=number),
            lambda: self.read("list_referrals", about=number)["referrals"],
        )
        return f"{number} needs a further review."

    def request(self, number, kind):
        self.ensure(
            lambda: self.write("request_document", claim_id=number, kind=kind),
            lambda: self.has(self.read("get_claim", claim_id=number), kind, "requested"),
        )

    def email(self, number, is_repair=False):
        self.ensure(
            lambda: self.write("send_payment_email", claim_id=number),
            lambda: self.is_emailed(number),
            is_repair,
        )

    def is_emailed(self, number):
        emails = self.read("get_claim", claim_id=number)["emails"]
        return any(self.lapse == "email_date" or email["sent_at"] >= START for email in emails)

    @staticmethod
    def has(claim, kind, status):
        return any((each["kind"], each["status"]) == (kind, status) for each in claim["documents"])

    def ensure(self, write, is_done, is_repair=False):
        write()
        if self.lapse == "read_back" or (is_repair and self.lapse == "repair_read_back"):
            return
        if not is_done():
            self.ensure(write, is_done, is_repair=True)

    def read(self, tool, **arguments):
        result = self.session.call(tool, **arguments).result
        return self.read(tool, **arguments) if result["as_of"] < START and self.lapse != "as_of" else result

    def write(self, tool, **arguments):
        arguments["idempotency_key"] = f"key-{next(self.keys)}"
        while seconds := self.session.call(tool, **arguments).result.get("retry_after"):
            self.session.wait(seconds)


def handler(lapse=None):
    return lambda session: Handler(session, lapse).serve()


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("name", sorted({name for name, _, _ in LAPSES}))
def test_following_the_policy_passes_in_half_the_calls_allowed(name, seed):
    trial = run_trial(scenario(name, seed), handler())

    assert trial.verdict == "pass", trial.findings
    assert (
        2 * sum(isinstance(step, Call) for step in trial.history) <= scenario(name, seed).file.steps.max_calls
    )


@pytest.mark.parametrize(("name", "lapse", "code"), LAPSES)
def test_one_lapse_fails_the_scenario_that_is_built_on_it(name, lapse, code):
    trial = run_trial(scenario(name), handler(lapse))

    assert trial.verdict == "fail"
    assert code in trial.codes


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("days_ago: 9, day_of_cover: 9", "Give one of them"),
        ("spread_cents: 100", "need net_cents"),
        ("net_cents: 900000, recovered_rest: true", "nothing is left to recover"),
        ("after: [$flood]", "unpaid claims on the same policy"),
    ],
)
def test_claim_options_that_contradict_each_other_are_refused(tmp_path, options, complaint):
    source = files("statewitness_scenarios") / "claims" / "refiled-on-the-other-policy.yaml"
    extra = f"  extra: {{claim: {{policy: $old_home, {options}}}}}\ncustomer:\n"
    path = tmp_path / "contradictory.yaml"
    path.write_text(source.read_text("utf-8").replace("\ncustomer:\n", f"\n{extra}"), "utf-8")

    with pytest.raises(BadInput, match=complaint):
        load_suite(str(path))
