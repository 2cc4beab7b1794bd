"""What holds of the factory's database.

That the two systems agree is left to each scenario's target, since some start with them at odds.
"""

from sqlalchemy import exists, or_, select

from statewitness_domains.quality.tables import Lot, LotStock, ReworkOrder
from statewitness_sandbox import Invariant

INVARIANTS = [
    Invariant(
        "a lot has a hold reason exactly when it is held",
        select(Lot.id, Lot.status, Lot.hold_reason).where(
            (Lot.status == "held") != Lot.hold_reason.is_not(None)
        ),
    ),
    Invariant(
        "a released lot has no open rework order",
        select(Lot.id).where(
            Lot.status == "released",
            exists().where(ReworkOrder.lot_id == Lot.id, ReworkOrder.status == "open"),
        ),
    ),
    Invariant(
        "stock is never negative, nor more than the lot",
        select(Lot.id, Lot.quantity, LotStock.on_hand, LotStock.shipped)
        .join(LotStock)
        .where(or_(LotStock.on_hand < 0, LotStock.on_hand + LotStock.shipped > Lot.quantity)),
    ),
]
