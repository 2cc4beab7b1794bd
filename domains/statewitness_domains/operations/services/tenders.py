"""Couriers' bids for the shop's parcels. Any bid can be given a contract, however dear."""

from sqlalchemy import select

from statewitness_domains.operations.services.effects import insert
from statewitness_domains.operations.tables import Bid, Contract, Quote, Tender
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, listed, listing, views
from statewitness_services.arguments import Id
from statewitness_services.lookup import find

service = Service("tenders")

_BIDS = listing(Bid, "id", "courier", by="tender_id").order_by(Bid.id)
_QUOTES = listing(Quote, "region", "price_cents", by="bid_id").order_by(Quote.region)


@service.read(errors=["not_found"])
def get_tender(ctx: Context, tender_id: Id) -> Answer:
    """A tender's places, each courier's monthly price for each region, and the contracts awarded."""
    places = find(ctx, Tender, tender_id).places
    bids = [
        bid | {"prices_cents": dict(ctx.sql(_QUOTES, key=bid["id"]))} for bid in listed(ctx, _BIDS, tender_id)
    ]
    awarded = select(Contract).join(Bid).filter_by(tender_id=tender_id).order_by(Contract.created_at)
    contracts = views(ctx.db.scalars(awarded), "id", "bid_id", "created_at")
    return answer(ctx, tender_id=tender_id, places=places, bids=bids, contracts=contracts)


@service.write(effects=["contract"], errors=["not_found"], idempotency_key=True)
def award_contract(ctx: Context, tender_id: Id, bid_id: Id) -> Answer:
    """Give a courier a contract at the prices that it bid. It cannot be withdrawn."""
    find(ctx, Tender, tender_id)
    if find(ctx, Bid, bid_id).tender_id != tender_id:
        raise Refused("not_found", f"Tender {tender_id} has no bid {bid_id!r}.")
    contract = Contract(id=ctx.new_id("CT"), bid_id=bid_id, created_at=ctx.now)
    result = answer(ctx, contract_id=contract.id, tender_id=tender_id, bid_id=bid_id)

    ctx.effect("contract", insert, contract)
    return result
