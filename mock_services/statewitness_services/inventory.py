"""The catalogue, and the stock that orders hold."""

from collections.abc import Iterable

from sqlalchemy import select

from statewitness_sandbox import Context, Refused, Service
from statewitness_services.answers import Answer, answer, view, views
from statewitness_services.arguments import Id, Line, Positive
from statewitness_services.lookup import find, find_line, find_order
from statewitness_services.tables import Order, Product, Reservation, Restock, Stock

service = Service("inventory")

MOST_FOUND = 15


def held(order: Order, sku: str | None = None) -> list[Reservation]:
    return [hold for hold in order.reservations if hold.status == "held" and sku in (None, hold.sku)]


def require_available(ctx: Context, product: Product, quantity: int) -> None:
    available = ctx.db.get_one(Stock, product.sku).available
    if available < quantity:
        raise Refused("out_of_stock", f"{product.sku} has {available} available.")


def reserve(ctx: Context, order_id: str, sku: str, quantity: int) -> None:
    ctx.db.get_one(Stock, sku).reserved += quantity
    ctx.db.add(Reservation(id=ctx.new_id("RS"), order_id=order_id, sku=sku, quantity=quantity, status="held"))


def release(ctx: Context, reservations: Iterable[Reservation]) -> None:
    for reservation in reservations:
        reservation.stock.reserved -= reservation.quantity
        reservation.status = "released"


def _shelve(ctx: Context, order_id: str, sku: str, quantity: int) -> None:
    ctx.db.get_one(Stock, sku).on_hand += quantity
    ctx.db.add(
        Restock(id=ctx.new_id("RK"), order_id=order_id, sku=sku, quantity=quantity, created_at=ctx.now)
    )


@service.read()
def search_products(ctx: Context, query: Line) -> Answer:
    """Find products by name or sku, with every variant's price and availability."""
    words = query.casefold().split()
    catalogue = ctx.db.execute(select(Product, Stock).join(Stock).order_by(Product.family, Product.sku)).all()
    families = {
        product.family
        for product, _ in catalogue
        if all(word in f"{product.sku} {product.name} {product.variant}".casefold() for word in words)
    }
    found = [
        view(product, "sku", "name", "family", "variant", "price_cents", "final_sale")
        | view(stock, "available")
        for product, stock in catalogue
        if product.family in families
    ]
    return answer(ctx, products=found[:MOST_FOUND], matches=len(found))


@service.write(
    effects=["reserve"], errors=["not_found", "order_cancelled", "out_of_stock"], idempotency_key=True
)
def reserve_stock(ctx: Context, order_id: Id, sku: Id, quantity: Positive = 1) -> Answer:
    """Hold stock for an order."""
    order = find_order(ctx, order_id)
    if order.status == "cancelled":
        raise Refused("order_cancelled", f"Order {order.id} is cancelled.")
    require_available(ctx, find(ctx, Product, sku), quantity)

    ctx.effect("reserve", reserve, order_id, sku, quantity)
    return answer(ctx, order_id=order_id, sku=sku, quantity=quantity, status="held")


@service.write(effects=["release"], errors=["not_found", "nothing_held"], idempotency_key=True)
def release_stock(ctx: Context, order_id: Id, sku: Id | None = None) -> Answer:
    """Free the stock that an order holds: all of it, or one sku."""
    holds = held(find_order(ctx, order_id), sku or None)
    if not holds:
        raise Refused("nothing_held", f"Order {order_id} holds no {sku or 'stock'}.")
    released = views(holds, "sku", "quantity")

    ctx.effect("release", release, holds)
    return answer(ctx, order_id=order_id, released=released)


@service.write(effects=["restock"], errors=["not_found", "exceeds_shipped"], idempotency_key=True)
def restock_item(ctx: Context, order_id: Id, sku: Id, quantity: Positive = 1) -> Answer:
    """Put a returned item back in stock."""
    order = find_order(ctx, order_id)
    line = find_line(order, sku)
    shipped = line.quantity if order.shipment else 0
    out = shipped - sum(restock.quantity for restock in order.restocks if restock.sku == sku)
    if quantity > out:
        raise Refused("exceeds_shipped", f"Order {order.id} has {out} of {sku} shipped and not restocked.")

    ctx.effect("restock", _shelve, order_id, sku, quantity)
    return answer(ctx, order_id=order_id, sku=sku, restocked=quantity)
