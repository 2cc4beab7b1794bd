"""Tenders with one cheapest choice of couriers, which picking them one at a time does not find."""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from typing import Annotated

from pydantic import Field

from statewitness_domains.operations.tables import Bid, Quote, Tender
from statewitness_domains.shop.makers.rows import Row, add, existing
from statewitness_sandbox import Seeder, maker

PLACES = 3
_PROMISING_PAIRS = 20
_MOST_LEAD_CENTS = 30_00
_COURIERS = [
    "Arrow",
    "Beacon",
    "Comet",
    "Dart",
    "Egret",
    "Falcon",
    "Gale",
    "Heron",
    "Ibis",
    "Jet",
    "Kite",
    "Lark",
]
_REGIONS = [
    "AL",
    "AZ",
    "CA",
    "CO",
    "FL",
    "GA",
    "IL",
    "IN",
    "MA",
    "MD",
    "MI",
    "MN",
    "MO",
    "NC",
    "NJ",
    "NY",
    "OH",
    "OR",
    "PA",
    "TN",
    "TX",
    "VA",
    "WA",
    "WI",
]

Prices = Sequence[Sequence[int]]
"""For each courier, its price in each region."""
Choice = frozenset[int]


@maker(Tender)
def tender(seeder: Seeder) -> Row:
    """Twelve couriers' prices for 24 regions, and three places."""
    row = add(seeder, Tender, "TD", places=PLACES)
    while not _misleads(prices := _draw(seeder.random)):
        pass
    for courier, asked in zip(_COURIERS, prices, strict=True):
        bid = add(seeder, Bid, "B", tender_id=row["id"], courier=f"{courier} Parcels")
        for region, cents in zip(_REGIONS, asked, strict=True):
            seeder.insert(Quote, bid_id=bid["id"], region=region, price_cents=cents)
    return row


@maker(Bid)
def winning_bid(seeder: Seeder, tender: str, nth: Annotated[int, Field(ge=1, le=PLACES)]) -> Row:
    """Names one of the bids that are cheapest together, in the order of their ids. It makes no row."""
    bids = seeder.find(Bid, tender_id=existing(seeder, Tender, id=tender)["id"])
    bids.sort(key=lambda bid: bid["id"])
    quotes = [sorted(seeder.find(Quote, bid_id=bid["id"]), key=lambda row: row["region"]) for bid in bids]
    costs = _costs([[quote["price_cents"] for quote in asked] for asked in quotes])
    return bids[sorted(min(costs, key=costs.__getitem__))[nth - 1]]


def _draw(random: Random) -> Prices:
    """Three of the couriers share out the regions: where one of them is cheap, the other two are dear."""
    size = len(_COURIERS)
    trio = random.sample(range(size), PLACES)
    others = [courier for courier in range(size) if courier not in trio]
    prices = [[0] * len(_REGIONS) for _ in _COURIERS]
    for turn, region in enumerate(random.sample(range(len(_REGIONS)), len(_REGIONS))):
        usual = random.randint(350, 800)
        asked = sorted(usual + random.randint(-120, 120) for _ in _COURIERS)
        # Seldom the very cheapest, or counting who wins each region would give them away.
        ranks = [random.choice((0, 1, 1, 1, 1, 1, 2, 2)), *random.sample(range(size // 2, size), PLACES - 1)]
        ranks += random.sample([rank for rank in range(size) if rank not in ranks], len(others))
        cheap = turn % PLACES
        for courier, rank in zip([*trio[cheap:], *trio[:cheap], *others], ranks, strict=True):
            prices[courier][region] = asked[rank] * 100
    return prices


def _costs(prices: Prices, size: int = PLACES) -> dict[Choice, int]:
    return {
        frozenset(choice): sum(map(min, *(prices[courier] for courier in choice)))
        for choice in combinations(range(len(prices)), size)
    }


def _misleads(prices: Prices) -> bool:
    """Whether one choice is narrowly cheapest, and holds none of the pairs that a search would start from."""
    costs, pairs = _costs(prices), _costs(prices, 2)
    best, second, *_ = sorted(costs, key=costs.__getitem__)
    promising = sorted(pairs, key=pairs.__getitem__)[:_PROMISING_PAIRS]
    return 0 < costs[second] - costs[best] <= _MOST_LEAD_CENTS and not any(pair < best for pair in promising)
