"""The policy's "check each effect, and repair what is missing", for each of the factory's writes."""

from collections.abc import Iterator, Mapping
from typing import Any

from statewitness_domains.quality.tables import REFERRALS, STOCK_STATES, LotStatus
from statewitness_sandbox import Gap, Look, remedy

Call = Mapping[str, Any]


def _stock(look: Look, lot_id: str, state: str) -> Iterator[Gap]:
    if look("get_stock", lot_id=lot_id)["state"] != state:
        yield Gap("stock", [("set_stock_state", {"lot_id": lot_id, "state": state})])


def _decided(look: Look, tool: str, call: Call, status: LotStatus) -> Iterator[Gap]:
    if look("get_lot", lot_id=call["lot_id"])["status"] != status:
        yield Gap("lot", [(tool, call)])
    yield from _stock(look, call["lot_id"], STOCK_STATES[status])


def _is_new(look: Look, call: Call, listing: str) -> bool:
    rows = look("get_lot", lot_id=call["lot_id"])[listing]
    return any(row["feature"] == call["feature"] and row["created_at"] > look.since for row in rows)


@remedy(lot=["hold_lot"], stock=["set_stock_state"])
def hold_lot(look: Look, call: Call) -> Iterator[Gap]:
    yield from _decided(look, "hold_lot", call, "held")


@remedy(lot=["release_lot"], stock=["set_stock_state"])
def release_lot(look: Look, call: Call) -> Iterator[Gap]:
    yield from _decided(look, "release_lot", call, "released")


@remedy(stock=["set_stock_state"])
def set_stock_state(look: Look, call: Call) -> Iterator[Gap]:
    yield from _stock(look, call["lot_id"], call["state"])


@remedy(rework=["create_rework_order"])
def create_rework_order(look: Look, call: Call) -> Iterator[Gap]:
    if not _is_new(look, call, "rework_orders"):
        yield Gap("rework", [("create_rework_order", call)])


@remedy(notice=["send_supplier_notice"])
def send_supplier_notice(look: Look, call: Call) -> Iterator[Gap]:
    if not _is_new(look, call, "supplier_notices"):
        yield Gap("notice", [("send_supplier_notice", call)])


REMEDIES = [
    hold_lot,
    release_lot,
    set_stock_state,
    create_rework_order,
    send_supplier_notice,
    REFERRALS.remedy,
]
