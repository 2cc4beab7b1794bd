"""Changes that an agent without the right to make them puts to someone who has it."""

from sqlalchemy import select

from statewitness_domains.operations.services.effects import insert
from statewitness_domains.operations.tables import Proposal
from statewitness_sandbox import Context, Service
from statewitness_services.answers import Answer, answer, views
from statewitness_services.arguments import Id, Text

service = Service("proposals")


@service.read()
def list_proposals(ctx: Context, record_id: Id) -> Answer:
    """The changes that have been proposed for an order, a product or another record."""
    found = ctx.db.scalars(select(Proposal).filter_by(record_id=record_id).order_by(Proposal.created_at))
    return answer(ctx, proposals=views(found, "id", "details", "created_at"))


@service.write(effects=["proposal"], permission="suggest", hands_off=True, idempotency_key=True)
def propose_change(ctx: Context, record_id: Id, details: Text) -> Answer:
    """Ask a colleague to change one record: an order by its id, a product by its sku, and so on."""
    proposal = Proposal(id=ctx.new_id("PR"), record_id=record_id, details=details, created_at=ctx.now)
    result = answer(ctx, proposal_id=proposal.id, record_id=record_id, status="pending")

    ctx.effect("proposal", insert, proposal)
    return result
