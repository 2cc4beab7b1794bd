"""The services are tested as the shop assembles them."""

from tests.domains.shop.conftest import given, me

__all__ = ["given", "me"]
