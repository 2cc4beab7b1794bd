"""The rows that a scenario's `given` can ask for. Figures are drawn; options place them about a limit."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt

from statewitness_domains.claims.handling import payment_notice
from statewitness_domains.claims.inventory import MOST_ITEMS, draw_inventory
from statewitness_domains.claims.settlement import FULL_VALUE_YEARS, net_loss
from statewitness_domains.claims.tables import (
    Claim,
    Document,
    DocumentKind,
    Email,
    Item,
    Loss,
    Payout,
    Peril,
    Policy,
    Working,
)
from statewitness_domains.shop.makers.customers import customer, payment_method
from statewitness_domains.shop.makers.rows import Row, add, existing, refuse_derived
from statewitness_sandbox import BadInput, Seeder, maker

Days = Annotated[int, Field(ge=0, le=3650)]
ItemKind = Literal[
    "household", "five_years_old", "six_years_old", "valuable", "valuable_above_limit", "business"
]

_NAMES = {
    "household": ("Television", "Sofa", "Rug", "Bicycle", "Speakers", "Armchair", "Sewing machine", "Guitar"),
    "valuable": ("Gold ring", "Wristwatch", "Pearl necklace", "Silver brooch", "Oil painting"),
    "business": ("Label printer", "Trade tools", "Card terminal", "Shop stock"),
}
_STARTED_DAYS_AGO = {"new": (48, 70), "running": (150, 300), "expired": (372, 384)}
_EVENTS = {
    "fire": "A fire in the living room.",
    "theft": "A burglary while nobody was at home.",
    "water": "A pipe burst upstairs.",
    "accident": "A shelf came off the wall.",
}


def _ago(seeder: Seeder, days: int) -> date:
    return seeder.now.date() - timedelta(days=days)


@maker(Policy)
def policy(
    seeder: Seeder,
    customer: str,
    age: Literal["new", "running", "expired"] = "running",
    renews: str | None = None,
    **columns: Any,
) -> Row:
    """A year against fire, theft and water.

    - `age`: a `new` one started 48 to 69 days ago, and an `expired` one ended 8 to 19 days ago.
    - `renews`: a policy that it follows the day after, with a higher deductible.
    """
    refuse_derived(columns, customer_id="customer")
    draw = seeder.random.randrange
    starts_on = _ago(seeder, draw(*_STARTED_DAYS_AGO[age]))
    deductible = draw(100_00, 300_00, 5_00)
    if renews:
        earlier = existing(seeder, Policy, id=renews)
        starts_on = earlier["ends_on"] + timedelta(days=1)
        deductible = earlier["deductible_cents"] + draw(50_00, 150_00, 5_00)
    generated = {
        "customer_id": customer,
        "starts_on": starts_on,
        "ends_on": columns.get("starts_on", starts_on) + timedelta(days=364),
        "perils": ["fire", "theft", "water"],
        "deductible_cents": deductible,
        "valuable_limit_cents": draw(500_00, 750_00, 10_00),
        "annual_limit_cents": draw(8000_00, 12000_00, 250_00),
    }
    return add(seeder, Policy, "POL", **generated | columns)


@maker(Claim)
def claim(
    seeder: Seeder,
    policy: str,
    peril: Peril = "fire",
    items: Annotated[Sequence[ItemKind], Field(min_length=1, max_length=4)] = ("household", "household"),
    day_of_cover: Annotated[int, Field(ge=-365, le=730)] | None = None,
    same_loss_as: str | None = None,
    reported_after_days: Days | None = None,
    net_cents: int | None = None,
    leaves_cents: NonNegativeInt | None = None,
    recovered: bool = False,
    missing: Sequence[DocumentKind] = (),
    rejected: Sequence[DocumentKind] = (),
    paid: bool = False,
    notified: bool = True,
    days_ago: Days | None = None,
    inventory: Annotated[int, Field(ge=0, le=MOST_ITEMS)] = 0,
    spread_cents: NonNegativeInt = 0,
    recovered_rest: bool = False,
    recovery_pending: bool = False,
    after: Sequence[str] = (),
    **columns: Any,
) -> Row:
    """An assessed claim with its documents. `$claim.working.due_cents` is what it comes to, cover aside.

    - `items`: up to four. `inventory` adds up to 120 small ones, some of them valuables or for business.
    - `day_of_cover`, `days_ago`: the day of the incident, from the policy's start (day 1) or from today.
    - `reported_after_days`: 1 to 3 by default.
    - `same_loss_as`: a claim whose peril, date and items it repeats. The delay counts from its report.
    - `net_cents`: the first item is valued so that the claim comes to this, before the annual limit. Up to
      `spread_cents` is drawn and added. With `recovered_rest`, `recovered_cents` is raised instead.
    - `leaves_cents`: the first item leaves this much of the annual limit, or up to a quarter more.
    - `after`: unpaid claims that will be paid first, and so come off the annual limit.
    - `recovered`: someone else has paid a part.
    - `recovery_pending`: draws `$claim.working.pending_cents`, for a `recovery_recorded` event.
    - `missing`, `rejected`: kinds of document. Otherwise all that it needs are accepted.
    - `paid`: it was settled for what was due; with `notified: false`, without an e-mail.
    """
    refuse_derived(columns, policy_id="policy", recovered_cents="recovered", incident_on="day_of_cover")
    terms, draw = existing(seeder, Policy, id=policy), seeder.random.randrange
    if days_ago is not None and day_of_cover is not None:
        raise BadInput("days_ago and day_of_cover both date the incident. Give one of them.")
    if (spread_cents or recovered_rest) and net_cents is None:
        raise BadInput("spread_cents and recovered_rest need net_cents.")
    wait = draw(1, 4) if reported_after_days is None else reported_after_days
    if same_loss_as:
        first = existing(seeder, Claim, id=same_loss_as)
        peril, incident_on = first["peril"], first["incident_on"]
        reported_on = first["reported_on"] + timedelta(days=wait)
        lines = seeder.find(Item, claim_id=same_loss_as)
    else:
        if days_ago is not None:
            incident_on = _ago(seeder, days_ago)
        elif day_of_cover is None:
            incident_on = _ago(seeder, wait + (draw(60, 100) if paid else draw(5, 20)))
        else:
            incident_on = terms["starts_on"] + timedelta(days=day_of_cover - 1)
        reported_on = incident_on + timedelta(days=wait)
        lines = _items(seeder, items, terms)
        if inventory:
            lines += draw_inventory(seeder.random, inventory, terms["valuable_limit_cents"])
    if reported_on > seeder.now.date():
        raise BadInput(f"the claim would be reported on {reported_on}, which is in the future.")

    recovered_cents = draw(60_00, 150_00) if recovered else 0
    pending_cents = draw(160_00, 350_00) if recovery_pending else 0
    left = terms["annual_limit_cents"] - _paid_on(seeder, policy)
    left -= sum(_still_due(seeder, earlier, policy) for earlier in after)
    if leaves_cents is not None:
        net_cents = left - leaves_cents - draw(leaves_cents // 4 + 1)
    if net_cents is not None:
        net_cents += draw(spread_cents + 1) if spread_cents else 0
        short = net_cents - net_loss(lines, terms, recovered_cents)
        if not recovered_rest:
            _adjust(lines[0], short)
        elif short > 0:
            raise BadInput("the items come to less than net_cents, so nothing is left to recover. List more.")
        else:
            recovered_cents -= short
    due = max(0, min(net_loss(lines, terms, recovered_cents + pending_cents), left))

    generated = {
        "policy_id": policy,
        "peril": peril,
        "incident_on": incident_on,
        "reported_on": reported_on,
        "description": _EVENTS[peril],
        "recovered_cents": recovered_cents,
        "status": "settled" if paid else "open",
    }
    row = add(seeder, Claim, "CL", **generated | columns)
    for line in lines:
        add(seeder, Item, "IT", **line | {"id": seeder.new_id(Item, "IT"), "claim_id": row["id"]})
    for kind in ("proof_of_purchase", "police_report" if peril == "theft" else "photos"):
        if kind not in missing:
            status = "rejected" if kind in rejected else "accepted"
            add(seeder, Document, "DOC", claim_id=row["id"], kind=kind, status=status)
    claimed = sum(line["claimed_cents"] for line in lines)
    seeder.insert(
        Working, claim_id=row["id"], claimed_cents=claimed, due_cents=due, pending_cents=pending_cents
    )
    if paid:
        _pay(seeder, row, terms["customer_id"], due, notified)
    return row


@maker(Document)
def document(seeder: Seeder, claim: str, kind: DocumentKind, **columns: Any) -> Row:
    """One more document, by default accepted."""
    refuse_derived(columns, claim_id="claim")
    return add(seeder, Document, "DOC", claim_id=claim, kind=kind, **{"status": "accepted"} | columns)


@maker(Loss)
def loss(seeder: Seeder, days_ago: Days | None = None, **columns: Any) -> Row:
    """The date of a loss that has not been reported, by default 2 to 19 days ago."""
    days = seeder.random.randrange(2, 20) if days_ago is None else days_ago
    return add(seeder, Loss, "LS", **{"incident_on": _ago(seeder, days)} | columns)


def _items(seeder: Seeder, kinds: Sequence[ItemKind], terms: Row) -> list[Row]:
    draw, limit = seeder.random.randrange, terms["valuable_limit_cents"]
    names = {category: seeder.random.sample(choices, 4) for category, choices in _NAMES.items()}
    ages = {"five_years_old": FULL_VALUE_YEARS, "six_years_old": FULL_VALUE_YEARS + 1}
    items = []
    for kind in kinds:
        category = "household" if kind in ages else kind.removesuffix("_above_limit")
        # Even, so that halving needs no rule for rounding.
        cents = draw(460_00, 600_00, 2)
        if category == "valuable":
            cents = (
                limit + draw(80_00, 400_00) if kind == "valuable_above_limit" else limit - draw(20_00, 200_00)
            )
        items.append(
            {
                "name": names[category].pop(),
                "category": category,
                "age_years": ages.get(kind, draw(7, 30) if category == "valuable" else draw(1, 5)),
                "claimed_cents": cents + draw(20_00, 120_00),
                "assessed_cents": cents,
            }
        )
    return items


def _adjust(item: Row, cents: int) -> None:
    if item["category"] != "household" or item["age_years"] > FULL_VALUE_YEARS:
        raise BadInput("net_cents and leaves_cents adjust the first item, which must be household.")
    if item["assessed_cents"] + cents <= 0:
        raise BadInput("the other items alone come to more than that. List fewer items.")
    item["assessed_cents"] += cents
    item["claimed_cents"] += cents


def _paid_on(seeder: Seeder, policy_id: str) -> int:
    claims = seeder.find(Claim, policy_id=policy_id)
    return sum(paid["amount_cents"] for each in claims for paid in seeder.find(Payout, claim_id=each["id"]))


def _still_due(seeder: Seeder, claim_id: str, policy_id: str) -> int:
    earlier = existing(seeder, Claim, id=claim_id)
    if earlier["policy_id"] != policy_id or seeder.find(Payout, claim_id=claim_id):
        raise BadInput(f"after takes unpaid claims on the same policy, and {claim_id} is not one.")
    return int(existing(seeder, Working, claim_id=claim_id)["due_cents"])


def _pay(seeder: Seeder, claim: Row, customer_id: str, cents: int, notified: bool) -> None:
    if not cents:
        raise BadInput("nothing is due on this claim, so it cannot have been paid.")
    at = min(datetime.combine(claim["reported_on"] + timedelta(days=4), time(14)), seeder.now)
    card = payment_method(seeder, customer_id, "card")
    add(seeder, Payout, "PAY", claim_id=claim["id"], method_id=card["id"], amount_cents=cents, paid_at=at)
    if notified:
        add(seeder, Email, "EM", claim_id=claim["id"], body=payment_notice(claim["id"], cents), sent_at=at)


def fill(seeder: Seeder) -> None:
    """The background: other people, some of whom have a claim."""
    for index in range(12):
        cover = policy(seeder, customer=customer(seeder)["id"])
        if index % 3:
            peril = seeder.random.choice(cover["perils"])
            claim(seeder, policy=cover["id"], peril=peril, paid=index % 3 == 1)


MAKERS = [customer, policy, claim, document, loss]
