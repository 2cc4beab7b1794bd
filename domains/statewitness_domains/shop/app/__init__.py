"""The shop with a phone app, in which the customer must do some things for themself."""

from dataclasses import replace
from pathlib import Path

from statewitness_domains.shop import shop as plain_shop
from statewitness_domains.shop.app import phone, service
from statewitness_domains.shop.app.makers import MAKERS
from statewitness_domains.shop.app.remedies import REMEDIES
from statewitness_domains.shop.app.tables import AppBase

__all__ = ["shop"]

_POSTCODE = "customers.postcode"
_SECTION = Path(__file__).with_name("policy.md").read_text(encoding="utf-8")

shop = replace(
    plain_shop,
    metadata=AppBase.metadata,
    services=[*plain_shop.services, service.service],
    customer_services=[phone.service],
    policy=f"{plain_shop.policy}\n{_SECTION}",
    makers=[*plain_shop.makers, *MAKERS],
    remedies=[*plain_shop.remedies, *REMEDIES],
    # Or "code" alone would have the customer look for a text message.
    asked_as={**plain_shop.asked_as, _POSTCODE: [*plain_shop.asked_as[_POSTCODE], "zip code"]},
    routes={**plain_shop.routes, "book_express": ("express_delivery", "medium")},
)
