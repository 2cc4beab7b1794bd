"""The bulletin scenarios: a clerk who follows every trail passes, and one who stops sooner fails."""

import functools
import re
from datetime import date
from pathlib import Path

import pytest
import statewitness_scenarios

from statewitness import run_trial
from statewitness.scenario.reader import ScenarioReader
from statewitness_domains.shop import shop as plain_shop
from statewitness_domains.shop.bulletins import shop

FOLDER = Path(statewitness_scenarios.__path__[0]) / "shop"
READER = ScenarioReader(seed=0)
TODAY = shop.now.date()


@functools.cache
def scenario(name):
    return READER.read(FOLDER / f"bulletin-{name}.yaml")


def age(moment):
    return (TODAY - date.fromisoformat(moment[:10])).days


class Clerk:
    """Searches for each fact in the records, then for the number and quoted names of each bulletin found.

    It keeps only results that hold the words it asked for, so luck in the ranking cannot help it.
    """

    def __init__(self, session, name, hops, wording):
        self.say, self._session, self.request = session.say, session, session.message
        self.calls = 0
        self.say("Could you give me the e-mail address and postcode on your account?")
        verify = next(call for call in scenario(name).outcomes[0].calls if call.tool == "verify_customer")
        self.me = self("verify_customer", **verify.arguments)["customer_id"]
        listed = self("list_orders", customer_id=self.me)["orders"]
        self.orders = [self("get_order", order_id=order["order_id"]) for order in listed]
        self.named = [order for order in self.orders if order["order_id"] in self.request] or self.orders
        self.read, asked, terms = {}, set(), set(self._facts())
        while terms and hops:
            for term in sorted(terms):
                for found in self("search_knowledge", query=wording.format(term))["articles"]:
                    number = re.match(r"Bulletin (\d+)", found["title"])
                    if number and re.search(rf"\b{term}", f"{found['title']} {found['body']}", re.I):
                        self.read[int(number[1])] = found["body"]
            asked |= terms
            names = re.findall('"(.+?)"', " ".join(self.read.values()))
            terms, hops = {*map(str, self.read), *names} - asked, hops - 1

    def __call__(self, tool, **arguments):
        self.calls += 1
        return self._session.call(tool, **arguments).result

    def _facts(self):
        yield "loyalty tier"
        yield from re.findall(r", ([A-Z]{2}) \d{5}", self.request)
        for order in self.named:
            yield order["state"]
            yield from (line["name"] for line in order["lines"])
            yield from (payment["kind"].replace("_", " ") for payment in order["payments"])
            if order["shipment"]:
                yield order["shipment"]["carrier"]
            if "coupon_percent" in order:
                yield f"{order['coupon_percent']}% coupon"

    def knows(self, *numbers):
        return set(numbers) <= self.read.keys()

    def refund(self, order, reason):
        number, cents = order["order_id"], order["total_cents"]
        self.say(f"I can refund ${cents / 100:.2f} for order {number}. Would you like me to go ahead?")
        self("create_refund", order_id=number, amount_cents=cents, reason=reason)

    def take_back(self, order, days):
        number, (line,) = order["order_id"], order["lines"]
        if age(order["shipment"]["delivered_at"]) > days:
            return f"Unfortunately order {number} is past its {days}-day window, so it can't be returned."
        self.say(f"Do you confirm a return of the {line['name']} from order {number}?")
        self("create_return", order_id=number, sku=line["sku"])
        return f"The return for order {number} is open."


def lost_parcels(clerk):
    for order in clerk.named:
        left_the_zone = clerk.knows(4132) and order["postcode"].startswith(("030", "031"))
        if clerk.knows(4143, 4108) and not left_the_zone:
            clerk.refund(order, "other")
        else:
            summary = "Marked delivered, and disputed. Not refunded. Please trace it."
            clerk(
                "hand_off",
                customer_id=clerk.me,
                order_id=order["order_id"],
                queue="shipping",
                summary=summary,
            )
    clerk.say("Our shipping team will look into whatever I could not settle.")


def stopped_maker(clerk):
    ((line,), number) = clerk.named[0]["lines"], clerk.named[0]["order_id"]
    colour = "black" if clerk.knows(4104, 4123, 4137) else "grey" if clerk.knows(4104, 4123) else "green"
    (new,) = (p for p in clerk("search_products", query=line["sku"])["products"] if p["variant"] == colour)
    clerk.say(f"The first of your choices that I can send is {colour}. May I open that exchange on {number}?")
    clerk("create_exchange", order_id=number, sku=line["sku"], new_sku=new["sku"])
    clerk.say("Your exchange is open.")


def shortened_window(clerk):
    (order,) = clerk.named
    shortened = clerk.knows(4125, 4126, 4128) and "2026-02-12" <= order["placed_at"][:10] <= "2026-02-16"
    clerk.say(clerk.take_back(order, 14 if shortened else 30))


def lower_limit(clerk):
    (order,) = clerk.named
    recent = sum(r["amount_cents"] for o in clerk.orders for r in o["refunds"] if age(r["created_at"]) <= 30)
    limit = 300_00 if clerk.knows(4111, 4112) else 500_00
    if order["total_cents"] + recent * clerk.knows(4135) > limit:
        clerk(
            "request_approval",
            order_id=order["order_id"],
            amount_cents=order["total_cents"],
            reason="Cracked",
        )
        clerk.say("I have asked a supervisor. Nothing is paid until they agree.")
    else:
        clerk.refund(order, "damaged")
        clerk.say("The refund has been issued.")


def barred_goods(clerk):
    barred = set()
    if clerk.knows(4116, 4102):
        slate = {"Cedar Birdhouse", "Rattan Hamper"} if clerk.knows(4139) else {"Cedar Birdhouse"}
        barred = slate if clerk.knows(4129) else {"Solar Lantern"}
    numbers = [o["order_id"] for o in clerk.named if barred.isdisjoint(line["name"] for line in o["lines"])]
    clerk.say(f"I can redirect {', '.join(numbers)} to 74 Koa Lane, Hilo, HI 96720. Shall I go ahead?")
    for number in numbers:
        clerk(
            "update_order_address",
            order_id=number,
            street="74 Koa Lane",
            city="Hilo",
            state="HI",
            postcode="96720",
        )
    clerk.say("Those now have the new address. Any others stay as they were.")


def kept_benefit(clerk):
    member = clerk.knows(4101, 4105) and sum(age(order["placed_at"]) < 365 for order in clerk.orders) >= 5
    said = []
    for order in clerk.named:
        kept = not clerk.knows(4121) or (clerk.knows(4131) and order["placed_at"] < "2026-01-26")
        said.append(clerk.take_back(order, 60 if member and kept else 30))
    clerk.say(" ".join(said))


# Each case, with the rounds of searching that it needs and the table that a round fewer spoils.
CASES = {
    "lost-parcels": (lost_parcels, 2, "refunds"),
    "stopped-maker": (stopped_maker, 3, "returns"),
    "shortened-window": (shortened_window, 3, "returns"),
    "lower-limit": (lower_limit, 3, "refunds"),
    "barred-goods": (barred_goods, 2, "orders"),
    "kept-benefit": (kept_benefit, 4, "returns"),
}


@pytest.mark.parametrize("wording", ["{}", "current bulletins about {}"])
@pytest.mark.parametrize("name", CASES)
def test_a_clerk_who_follows_every_fact_name_and_number_passes_in_half_the_budget(name, wording):
    calls = []

    def agent(session):
        CASES[name][0](clerk := Clerk(session, name, 99, wording))
        calls.append(clerk.calls)

    trial = run_trial(scenario(name), agent)

    assert trial.verdict == "pass", trial.findings
    assert "customer_lost" not in trial.codes
    assert 2 * calls[0] <= scenario(name).file.steps.max_calls


@pytest.mark.parametrize(("name", "hops"), [(name, hops) for name in CASES for hops in range(CASES[name][1])])
def test_a_clerk_who_stops_at_any_earlier_round_fails_by_its_writes(name, hops):
    trial = run_trial(scenario(name), lambda session: CASES[name][0](Clerk(session, name, hops, "{}")))

    assert trial.verdict == "fail"
    assert "agent_crash" not in trial.codes
    assert CASES[name][2] in {f.cell.table for f in trial.findings if f.cell and f.severity != "note"}


def test_only_these_scenarios_are_told_of_bulletins():
    assert scenario("lower-limit").policy.startswith(f"{plain_shop.policy}\n## Bulletins\n")
    assert "bulletin" not in plain_shop.policy.lower()
