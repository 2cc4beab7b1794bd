"""What colleagues do to a claim while the agent works."""

from statewitness_domains.claims.handling import pay_claim
from statewitness_domains.claims.tables import Claim
from statewitness_sandbox import Context, Service
from statewitness_services.arguments import Id, Positive
from statewitness_services.lookup import find

service = Service("world")


@service.write(errors=["not_found"])
def recovery_recorded(ctx: Context, claim_id: Id, amount_cents: Positive) -> None:
    """Someone else is found to have paid the customer for a part of the loss."""
    find(ctx, Claim, claim_id).recovered_cents += amount_cents


@service.write(effects=["payout", "close", "notify"], errors=["not_found", "withdrawn"])
def adjuster_pays(ctx: Context, claim_id: Id, amount_cents: Positive) -> None:
    """An adjuster pays and settles the claim, and the customer is e-mailed."""
    pay_claim(ctx, claim_id, amount_cents)
