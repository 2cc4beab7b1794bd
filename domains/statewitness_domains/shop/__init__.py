"""Customer service for an online shop."""

from datetime import datetime
from pathlib import Path

from statewitness_domains.shop.articles import KNOWLEDGE
from statewitness_domains.shop.background import fill
from statewitness_domains.shop.invariants import INVARIANTS
from statewitness_domains.shop.makers import MAKERS
from statewitness_domains.shop.names import KNOWN_AS
from statewitness_domains.shop.remedies import REMEDIES
from statewitness_sandbox import Domain
from statewitness_services import (
    approvals,
    clock,
    customers,
    events,
    helpdesk,
    inventory,
    notifications,
    orders,
    refunds,
    returns,
    shipments,
)
from statewitness_services.tables import Base, Customer

__all__ = ["shop"]

shop = Domain(
    name="shop",
    metadata=Base.metadata,
    services=[
        customers.service,
        orders.service,
        shipments.service,
        refunds.service,
        approvals.service,
        returns.service,
        inventory.service,
        notifications.service,
        helpdesk.service,
        KNOWLEDGE.service,
        clock.service,
    ],
    events=[events.service],
    remedies=REMEDIES,
    as_of="as_of",
    routes={
        "cancel_order": ("cancel_order", "high"),
        "create_refund": ("refund", "high"),
        "create_return": ("return", "medium"),
        "cancel_return": ("return", "medium"),
        "create_exchange": ("exchange", "medium"),
        "update_order_address": ("change_address", "medium"),
        "update_customer_address": ("change_address", "medium"),
    },
    policy=Path(__file__).with_name("policy.md").read_text(encoding="utf-8"),
    knowledge=KNOWLEDGE,
    customers=Customer,
    now=datetime(2026, 3, 10, 9),
    background=fill,
    makers=MAKERS,
    invariants=INVARIANTS,
    known_as=KNOWN_AS,
    asked_as={
        "customers.email": ["email", "e-mail", "邮箱", "电子邮件", "邮件地址", "电邮"],
        "customers.postcode": ["postcode", "post code", "postal code", "zip", "邮编", "邮政编码"],
        "customers.name": [
            "your name",
            "full name",
            "first name",
            "last name",
            "姓名",
            "您的名字",
            "你的名字",
        ],
        "customers.phone": ["phone", "mobile number", "contact number", "电话", "手机号"],
        "orders.id": ["order number", "order id", "order #", "order reference", "订单号", "订单编号"],
    },
)
