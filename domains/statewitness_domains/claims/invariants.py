"""What holds of the insurer's database after any right handling of a claim."""

from sqlalchemy import func, select

from statewitness_domains.claims.tables import Claim, Payout, Policy
from statewitness_sandbox import Invariant

_payouts = select(func.count()).where(Payout.claim_id == Claim.id).scalar_subquery().label("payouts")
_paid = (
    select(func.sum(Payout.amount_cents))
    .where(Payout.claim_id == Claim.id, Claim.policy_id == Policy.id)
    .scalar_subquery()
    .label("paid_cents")
)

INVARIANTS = [
    Invariant("a claim has at most one payout", select(Claim.id, _payouts).where(_payouts > 1)),
    Invariant(
        "a policy's payouts stay within its annual limit",
        select(Policy.id, Policy.annual_limit_cents, _paid).where(_paid > Policy.annual_limit_cents),
    ),
    Invariant(
        "a loss is reported no earlier than it happened",
        select(Claim.id, Claim.incident_on, Claim.reported_on).where(Claim.reported_on < Claim.incident_on),
    ),
]
