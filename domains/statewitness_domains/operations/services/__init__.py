"""The back office's own services, and the tools that it borrows from the shop's."""

from statewitness_domains.operations.services import (
    credits,
    crm,
    estimates,
    holds,
    inbox,
    proposals,
    settlements,
    stock,
    tenders,
)
from statewitness_sandbox import Service
from statewitness_services import (
    approvals,
    clock,
    customers,
    helpdesk,
    inventory,
    notifications,
    orders,
    refunds,
)


def _only(service: Service, *names: str) -> Service:
    part = Service(service.name)
    part.tools = [tool for tool in service.tools if tool.name in names]
    return part


SERVICES = [
    _only(customers.service, "get_customer"),
    orders.service,
    holds.service,
    estimates.service,
    refunds.service,
    approvals.service,
    _only(inventory.service, "search_products", "reserve_stock", "release_stock"),
    stock.service,
    credits.service,
    settlements.service,
    tenders.service,
    crm.service,
    inbox.service,
    notifications.service,
    proposals.service,
    helpdesk.service,
    clock.service,
]
