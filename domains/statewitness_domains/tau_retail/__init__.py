"""τ²-bench's retail shop, written from its policy and its recorded answers.

The policy and the database are the user's own copies, which a suite supplies.
"""

from statewitness_domains.tau import calculator
from statewitness_domains.tau.helpdesk import helpdesk
from statewitness_domains.tau_retail import catalogue, delivered, orders, pending, tables, users
from statewitness_domains.tau_retail.background import background
from statewitness_domains.tau_retail.invariants import INVARIANTS
from statewitness_domains.tau_retail.remedies import REMEDIES
from statewitness_sandbox import Domain

__all__ = ["tau_retail"]

tau_retail = Domain(
    name="tau_retail",
    metadata=tables.metadata,
    services=[
        users.service,
        catalogue.service,
        orders.service,
        pending.service,
        delivered.service,
        calculator.service,
        helpdesk(tables.metadata),
    ],
    customers=tables.users,
    background=background,
    invariants=INVARIANTS,
    remedies=REMEDIES,
)
