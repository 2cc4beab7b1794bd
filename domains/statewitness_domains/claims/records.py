"""Reading policies and claims."""

from sqlalchemy import select

from statewitness_domains.claims.tables import Claim, Policy
from statewitness_sandbox import Context, Service
from statewitness_services import customers
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.arguments import Id
from statewitness_services.lookup import find
from statewitness_services.tables import Customer

identity = Service("identity")
identity.tools += [tool for tool in customers.service.tools if not tool.writes]

service = Service("records")

_CLAIM = ("peril", "incident_on", "reported_on", "status", "paid_cents")
_TERMS = ("perils", "deductible_cents", "valuable_limit_cents", "annual_limit_cents")


def _policy(policy: Policy) -> Answer:
    return {
        "policy_id": policy.id,
        **view(policy, "customer_id", "starts_on", "ends_on", *_TERMS),
        "claims": [{"claim_id": claim.id, **view(claim, *_CLAIM, "description")} for claim in policy.claims],
    }


@service.read(errors=["not_found"])
def list_policies(ctx: Context, customer_id: Id) -> Answer:
    """A customer's policies, past and present, each with its terms and claims."""
    customer = find(ctx, Customer, customer_id)
    policies = select(Policy).where(Policy.customer_id == customer.id).order_by(Policy.starts_on)
    return answer(ctx, policies=[_policy(policy) for policy in ctx.db.scalars(policies)])


@service.read(errors=["not_found"])
def get_policy(ctx: Context, policy_id: Id) -> Answer:
    """A policy's dates, terms and claims."""
    return answer(ctx, **_policy(find(ctx, Policy, policy_id)))


@service.read(errors=["not_found"])
def get_claim(ctx: Context, claim_id: Id) -> Answer:
    """A claim with its items, documents, payouts and e-mails."""
    claim = find(ctx, Claim, claim_id)
    return answer(
        ctx,
        claim_id=claim.id,
        customer_id=find(ctx, Policy, claim.policy_id).customer_id,
        **view(claim, "policy_id", *_CLAIM, "description", "recovered_cents", "fraud_flag"),
        items=views(claim.items, "name", "category", "age_years", "claimed_cents", "assessed_cents"),
        documents=views(claim.documents, "kind", "status"),
        payouts=views(claim.payouts, "amount_cents", "paid_at"),
        emails=views(claim.emails, "body", "sent_at"),
    )
