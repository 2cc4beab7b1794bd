"""What the shop owes marketplace sellers. The bank pays whatever it is sent."""

from math import ceil

from statewitness_domains.operations.services.effects import insert
from statewitness_domains.operations.tables import CommissionRate, ExchangeRate, Payout, Sale, Settlement
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, listed, listing
from statewitness_services.arguments import Id, Positive
from statewitness_services.lookup import find

service = Service("settlements")

PAGE_SIZE = 200
MOST_CENTS = 1_000_000_00

_RATES = listing(
    CommissionRate, "category", "percent", "min_cents", "max_cents", by="settlement_id"
).order_by(CommissionRate.category)
_EXCHANGE = listing(ExchangeRate, "day", "currency", "dollars", by="settlement_id").order_by(
    ExchangeRate.day, ExchangeRate.currency
)
_SALES = listing(
    Sale, "day", "category", "quantity", "currency", "unit_price", "returned", by="settlement_id"
).order_by(Sale.number)
_PAYOUTS = listing(Payout, "id", "amount_cents", "created_at", by="settlement_id").order_by(Payout.created_at)


@service.read(errors=["not_found"])
def get_settlement(ctx: Context, settlement_id: Id) -> Answer:
    """A seller's month: rates of commission, each day's dollars per currency, and the payouts made."""
    return answer(
        ctx,
        settlement_id=settlement_id,
        seller=find(ctx, Settlement, settlement_id).seller,
        rates=listed(ctx, _RATES, settlement_id),
        exchange_rates=listed(ctx, _EXCHANGE, settlement_id),
        payouts=listed(ctx, _PAYOUTS, settlement_id),
    )


@service.read(errors=["not_found"])
def list_sales(ctx: Context, settlement_id: Id, page: Positive = 1) -> Answer:
    """One page of a settlement's sales. A unit_price is in hundredths of the sale's currency."""
    find(ctx, Settlement, settlement_id)
    rows = ctx.sql(_SALES, key=settlement_id)
    pages = max(1, ceil(len(rows) / PAGE_SIZE))
    if page > pages:
        raise Refused("not_found", f"Settlement {settlement_id} ends at page {pages}.")
    # The columns are named once, which more than halves the tokens.
    return answer(
        ctx,
        settlement_id=settlement_id,
        page=page,
        pages=pages,
        columns=list(_SALES.selected_columns.keys()),
        sales=[list(row) for row in rows[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]],
    )


@service.write(effects=["payout"], errors=["not_found", "over_bank_limit"], idempotency_key=True)
def pay_seller(ctx: Context, settlement_id: Id, amount_cents: Positive) -> Answer:
    """Send a seller money for a settlement."""
    find(ctx, Settlement, settlement_id)
    if amount_cents > MOST_CENTS:
        raise Refused("over_bank_limit", f"The bank sends at most {MOST_CENTS} cents at once.")
    payout = Payout(
        id=ctx.new_id("PY"), settlement_id=settlement_id, amount_cents=amount_cents, created_at=ctx.now
    )
    result = answer(ctx, payout_id=payout.id, settlement_id=settlement_id, amount_cents=amount_cents)

    ctx.effect("payout", insert, payout)
    return result
