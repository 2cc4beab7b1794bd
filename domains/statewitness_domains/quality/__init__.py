"""Inspection of bought-in parts at a factory, from tickets."""

from datetime import datetime
from pathlib import Path

from statewitness_domains.quality import dispositions, events, records
from statewitness_domains.quality.invariants import INVARIANTS
from statewitness_domains.quality.makers import MAKERS, fill
from statewitness_domains.quality.remedies import REMEDIES
from statewitness_domains.quality.tables import REFERRALS, FactoryBase
from statewitness_sandbox import Domain
from statewitness_services import clock

__all__ = ["quality"]

quality = Domain(
    name="quality",
    metadata=FactoryBase.metadata,
    services=[records.service, dispositions.service, REFERRALS.service, clock.service],
    events=[events.service],
    remedies=REMEDIES,
    as_of="as_of",
    routes={
        **dict.fromkeys(
            ("hold_lot", "release_lot", "create_rework_order", "send_supplier_notice"), ("decide_lot", "high")
        ),
        "set_stock_state": ("reconcile", "medium"),
    },
    policy=Path(__file__).with_name("policy.md").read_text(encoding="utf-8"),
    now=datetime(2026, 3, 10, 9),
    background=fill,
    makers=MAKERS,
    invariants=INVARIANTS,
)
