"""The back office of an online shop: a colleague's ticket, answered with one report."""

from datetime import datetime
from pathlib import Path

from statewitness_domains.operations import events
from statewitness_domains.operations.background import fill
from statewitness_domains.operations.invariants import INVARIANTS
from statewitness_domains.operations.makers import MAKERS
from statewitness_domains.operations.remedies import REMEDIES
from statewitness_domains.operations.services import SERVICES
from statewitness_domains.operations.tables import METADATA
from statewitness_domains.shop.remedies import REMEDIES as SHOP_REMEDIES
from statewitness_sandbox import Domain
from statewitness_services import events as shop_events

__all__ = ["operations"]

_TOOLS = {tool.name for service in SERVICES for tool in service.tools}

operations = Domain(
    name="operations",
    metadata=METADATA,
    services=SERVICES,
    events=[shop_events.service, events.service],
    remedies=[*REMEDIES, *(remedy for remedy in SHOP_REMEDIES if remedy.tool in _TOOLS)],
    as_of="as_of",
    routes={
        **dict.fromkeys(
            ["update_order_address", "reserve_stock", "retry_payment", "cancel_order", "close_hold"],
            ("stuck_orders", "high"),
        ),
        **dict.fromkeys(["deduct_stock", "create_purchase_order"], ("deduct_stock", "medium")),
        **dict.fromkeys(["post_credit_page", "post_credit_line"], ("credit_run", "high")),
        "move_estimate": ("move_estimate", "medium"),
        "create_refund": ("refund", "high"),
        "pay_seller": ("pay_seller", "high"),
        "award_contract": ("award_tender", "high"),
        "create_follow_up": ("follow_up", "low"),
        "route_message": ("route_inbox", "low"),
    },
    policy=Path(__file__).with_name("policy.md").read_text(encoding="utf-8"),
    now=datetime(2026, 3, 10, 9),
    background=fill,
    makers=MAKERS,
    invariants=INVARIANTS,
)
