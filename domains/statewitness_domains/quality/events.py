"""What the warehouse does while the agent works."""

from statewitness_domains.quality.tables import Lot, LotStock, StockState
from statewitness_sandbox import Context, Refused, Service
from statewitness_services.arguments import Id, Positive
from statewitness_services.lookup import find

service = Service("world")


def _take(stock: LotStock, pieces: int) -> None:
    if pieces > stock.on_hand:
        raise Refused("exceeds_stock", f"Lot {stock.lot_id} has only {stock.on_hand} pieces on hand.")
    stock.on_hand -= pieces


@service.write(errors=["not_found", "not_available", "exceeds_stock"])
def warehouse_ships(ctx: Context, lot_id: Id, pieces: Positive) -> None:
    """Pieces of an available lot leave the warehouse."""
    stock = find(ctx, Lot, lot_id).stock
    if stock.state != "available":
        raise Refused("not_available", f"The stock of lot {lot_id} is in the state {stock.state}.")
    _take(stock, pieces)
    stock.shipped += pieces


@service.write(errors=["not_found", "exceeds_stock"])
def warehouse_recounts(ctx: Context, lot_id: Id, missing: Positive) -> None:
    """A count finds fewer pieces on hand than were booked."""
    _take(find(ctx, Lot, lot_id).stock, missing)


@service.write(errors=["not_found"])
def warehouse_moves(ctx: Context, lot_id: Id, state: StockState) -> None:
    """The warehouse changes its own state of a lot, whatever the lot's status."""
    find(ctx, Lot, lot_id).stock.state = state
