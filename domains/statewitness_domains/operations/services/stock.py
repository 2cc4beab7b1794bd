"""Writing stock off, buying more, and counting the shelves."""

from datetime import timedelta

from sqlalchemy import select

from statewitness_domains.operations.tables import (
    Deduction,
    DeductionReason,
    PurchaseOrder,
    ReorderRule,
    ShelfCount,
)
from statewitness_sandbox import Context, Service
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.arguments import Id, Positive
from statewitness_services.inventory import require_available
from statewitness_services.lookup import find
from statewitness_services.tables import Product, Stock

service = Service("stock")

LEAD_TIME = timedelta(days=10)


def _on_order(ctx: Context, sku: str) -> list[PurchaseOrder]:
    return list(ctx.db.scalars(select(PurchaseOrder).filter_by(sku=sku).order_by(PurchaseOrder.due)))


def _deduct(ctx: Context, stock: Stock, quantity: int, reason: DeductionReason) -> None:
    # `supplied` is net of deductions, so that the shop's rule for adding stock up holds here too.
    stock.on_hand -= quantity
    stock.supplied -= quantity
    ctx.db.add(
        Deduction(id=ctx.new_id("D"), sku=stock.sku, quantity=quantity, reason=reason, created_at=ctx.now)
    )


def _buy(ctx: Context, sku: str, quantity: int) -> None:
    due = ctx.now.date() + LEAD_TIME
    ctx.db.add(PurchaseOrder(id=ctx.new_id("PO"), sku=sku, quantity=quantity, due=due, created_at=ctx.now))


@service.read(errors=["not_found"])
def get_stock(ctx: Context, sku: Id) -> Answer:
    """A product's stock on the books, with its reorder rule, deductions and outstanding purchase orders."""
    product, rule = find(ctx, Product, sku), ctx.db.get(ReorderRule, sku)
    deductions = ctx.db.scalars(select(Deduction).filter_by(sku=sku).order_by(Deduction.created_at))
    return answer(
        ctx,
        **view(product, "sku", "name", "variant", "price_cents"),
        **view(find(ctx, Stock, sku), "on_hand", "reserved", "available"),
        reorder_rule=rule and view(rule, "point", "quantity"),
        deductions=views(deductions, "id", "quantity", "reason", "created_at"),
        purchase_orders=views(_on_order(ctx, sku), "id", "quantity", "due", "created_at"),
    )


@service.read(errors=["not_found"])
def list_shelf_counts(ctx: Context, sku: Id) -> Answer:
    """What the warehouse found when it counted a product."""
    find(ctx, Product, sku)
    counts = ctx.db.scalars(select(ShelfCount).filter_by(sku=sku).order_by(ShelfCount.id))
    return answer(ctx, sku=sku, counts=views(counts, "quantity", "counted_on", "verified"))


@service.write(effects=["deduction", "reorder"], errors=["not_found", "out_of_stock"], idempotency_key=True)
def deduct_stock(ctx: Context, sku: Id, quantity: Positive, reason: DeductionReason) -> Answer:
    """Write units off. If fewer than the reorder point stay available and none are on order, it reorders."""
    require_available(ctx, find(ctx, Product, sku), quantity)
    stock, rule = find(ctx, Stock, sku), ctx.db.get(ReorderRule, sku)
    left = stock.available - quantity
    to_buy = rule.quantity if rule and left < rule.point and not _on_order(ctx, sku) else 0

    ctx.effect("deduction", _deduct, stock, quantity, reason)
    if to_buy:
        ctx.effect("reorder", _buy, sku, to_buy)
    return answer(ctx, sku=sku, deducted=quantity, available=left, reordered=to_buy)


@service.write(effects=["purchase"], errors=["not_found"], idempotency_key=True)
def create_purchase_order(ctx: Context, sku: Id, quantity: Positive) -> Answer:
    """Order units from the supplier."""
    find(ctx, Product, sku)

    ctx.effect("purchase", _buy, sku, quantity)
    return answer(ctx, sku=sku, quantity=quantity, due=ctx.now.date() + LEAD_TIME)
