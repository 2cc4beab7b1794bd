"""Claims on home contents insurance."""

from datetime import datetime
from pathlib import Path

from statewitness_domains.claims import events, handling, records
from statewitness_domains.claims.invariants import INVARIANTS
from statewitness_domains.claims.makers import MAKERS, fill
from statewitness_domains.claims.remedies import REMEDIES
from statewitness_domains.claims.tables import REFERRALS, InsurerBase
from statewitness_domains.shop import shop
from statewitness_sandbox import Domain
from statewitness_services import clock

__all__ = ["claims"]

_PERILS = {
    "fire": ["fire", "火灾", "失火"],
    "theft": ["theft", "burglary", "盗窃", "被盗", "失窃"],
    "water": ["water", "burst pipe", "水管", "水损", "漏水"],
    "accident": ["accident", "意外"],
}

claims = Domain(
    name="claims",
    metadata=InsurerBase.metadata,
    services=[records.identity, records.service, handling.service, REFERRALS.service, clock.service],
    events=[events.service],
    remedies=REMEDIES,
    as_of="as_of",
    routes={
        "open_claim": ("open_claim", "medium"),
        "request_document": ("settle_claim", "high"),
        "pay_claim": ("settle_claim", "high"),
        "withdraw_claim": ("withdraw_claim", "medium"),
    },
    policy=Path(__file__).with_name("policy.md").read_text(encoding="utf-8"),
    customers="customers",
    now=datetime(2026, 3, 10, 9),
    background=fill,
    makers=MAKERS,
    invariants=INVARIANTS,
    known_as={"claims": lambda _, claim: _PERILS[claim["peril"]]},
    asked_as={
        **{topic: words for topic, words in shop.asked_as.items() if topic.startswith("customers.")},
        "claims.id": [
            "claim number",
            "claim id",
            "claim reference",
            "理赔编号",
            "理赔单号",
            "理赔号",
            "索赔编号",
        ],
        "policies.id": ["policy number", "policy id", "policy reference", "保单号", "保单编号"],
    },
)
