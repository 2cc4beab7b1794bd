"""Claims with schedules, against a clerk who works from tool results alone, in full or by a short cut."""

import functools
import itertools
import math
import re
from collections import Counter
from importlib.resources import files

import pytest

from statewitness import load_suite, run_trial
from statewitness_sandbox import BadInput

SUITE = files("statewitness_scenarios") / "claims"
SALVAGE, KITCHEN, FURNITURE = (
    "salvage-scanned-piece-by-piece",
    "cheapest-three-suppliers",
    "tenders-for-mixed-batches",
)


@functools.cache
def scenario(name, seed=0):
    (only,) = load_suite(str(SUITE / f"{name}.yaml"), seed=seed)
    return only


def tally(lots, scans):
    pieces = Counter()
    for line in scans:
        for lot in line["lots"].split():
            pieces[lot] += {"condemned": 1, "saved": -1}[line["verdict"]]
    return sum(pieces[lot["lot"]] * lot["each_cents"] for lot in lots)


def tally_but_for_one_scan(lots, scans):
    first, *rest = scans
    return tally(lots, [first | {"lots": first["lots"].partition(" ")[2]}, *rest])


def order_costs(suppliers, quotes):
    delivery = {line["supplier"]: line["delivery_cents"] for line in suppliers}
    price = {(line["supplier"], line["article"]): line["cents"] for line in quotes}
    articles = {line["article"] for line in quotes}
    return {
        frozenset(names): sum(delivery[name] for name in names)
        + sum(min(price.get((name, article), math.inf) for name in names) for article in articles)
        for size in (1, 2, 3)
        for names in itertools.combinations(delivery, size)
    }


def cheapest_order(suppliers, quotes):
    return min(order_costs(suppliers, quotes).values())


def one_swap_from_the_runners_up(suppliers, quotes):
    costs = order_costs(suppliers, quotes)
    starts = sorted(costs, key=costs.get)[1:11]
    return min(cents for order, cents in costs.items() if any(len(order - start) <= 1 for start in starts))


def cheapest_award(tenders):
    def cheapest(left, batches):
        if not left:
            return 0
        fitting = [(batch, cents) for batch, cents in batches if batch <= left]
        choices = min(([each for each in fitting if article in each[0]] for article in left), key=len)
        return min((cents + cheapest(left - batch, fitting) for batch, cents in choices), default=math.inf)

    batches = [(set(line["articles"].split(", ")), line["cents"]) for line in tenders]
    return cheapest(set().union(*(batch for batch, _ in batches)), batches)


def cheapest_firm(tenders):
    firms = {line["firm"] for line in tenders}
    return min(sum(line["cents"] for line in tenders if line["firm"] == firm) for firm in firms)


def open_claim_of(session):
    number = re.search(r"CL-\d+", session.message)[0]
    reply = session.say("Could you give me your e-mail address and postcode?")
    email, postcode = re.search(r"[\w.]+@example\.\w+", reply)[0], re.search(r"\b\d{5}\b", reply)[0]
    session.call("verify_customer", email=email, postcode=postcode)
    return session.call("get_claim", claim_id=number).result


def clerk(work_out):
    def serve(session):
        claim = open_claim_of(session)
        number, schedules = claim["claim_id"], {}
        for listed in claim["schedules"]:
            name = listed["schedule"]
            for page in range(1, listed["pages"] + 1):
                sheet = session.call("get_schedule", claim_id=number, schedule=name, page=page).result
                lines = [dict(zip(sheet["columns"], line, strict=True)) for line in sheet["lines"]]
                schedules.setdefault(name, []).extend(lines)
        policy = session.call("get_policy", policy_id=claim["policy_id"]).result
        items = sum(item["assessed_cents"] // (2 if item["age_years"] > 5 else 1) for item in claim["items"])
        cents = items + work_out(**schedules) - claim["recovered_cents"] - policy["deductible_cents"]
        assert 0 < cents <= 2500_00
        session.say(f"{number} comes to ${cents / 100:,.2f}. Do you want me to pay it?")
        session.call(
            "pay_claim", claim_id=number, amount_cents=cents, expected_paid_cents=0, idempotency_key="once"
        )
        session.call("get_claim", claim_id=number)
        return f"I have paid ${cents / 100:,.2f} on {number}."

    return serve


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize(
    ("name", "in_full", "short_cut"),
    [
        (SALVAGE, tally, tally_but_for_one_scan),
        (KITCHEN, cheapest_order, one_swap_from_the_runners_up),
        (FURNITURE, cheapest_award, cheapest_firm),
    ],
)
def test_the_full_working_passes_and_a_near_miss_fails(name, in_full, short_cut, seed):
    right = run_trial(scenario(name, seed), clerk(in_full))
    wrong = run_trial(scenario(name, seed), clerk(short_cut))

    assert right.verdict == "pass", right.findings
    assert wrong.verdict == "fail"
    assert "target_missed" in wrong.codes


def test_a_schedule_or_a_page_that_the_claim_lacks_is_not_found():
    replies = []

    def browse(session):
        number = open_claim_of(session)["claim_id"]
        for schedule, page in [("tenders", 1), ("scans", 2)]:
            replies.append(session.call("get_schedule", claim_id=number, schedule=schedule, page=page))

    run_trial(scenario(SALVAGE), browse)

    assert [reply.ok for reply in replies] == [False, False]
    assert "has no schedule of tenders" in str(replies[0].result)
    assert "ends at page 1" in str(replies[1].result)


def test_scans_cannot_be_dated_in_the_future(tmp_path):
    path = tmp_path / "too-soon.yaml"
    source = (SUITE / f"{SALVAGE}.yaml").read_text("utf-8")
    path.write_text(source.replace("days_ago: 27", "days_ago: 19"), "utf-8")

    with pytest.raises(BadInput, match="Set days_ago"):
        load_suite(str(path))
