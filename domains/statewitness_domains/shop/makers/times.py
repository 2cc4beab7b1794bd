"""When past events happened."""

from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field

from statewitness_domains.shop.makers.rows import Row
from statewitness_sandbox import BadInput, Seeder
from statewitness_services.tables import Refund, Return, Shipment

Days = Annotated[int, Field(ge=0, le=3650)]


def on_day(seeder: Seeder, days_ago: int) -> datetime:
    """A moment on that calendar day, never in the future."""
    day = seeder.now.replace(hour=9, minute=0, second=0, microsecond=0) - timedelta(days=days_ago)
    if days_ago == 0:
        return seeder.now - min(timedelta(hours=1), seeder.now - day.replace(hour=0))
    return day + timedelta(minutes=seeder.random.randrange(11 * 60))


def soon_after(start: datetime, end: datetime, days: int = 1) -> datetime:
    """That many days after `start`, or half way to `end` if there is not the time."""
    return start + min(timedelta(days=days), timedelta(seconds=(end - start).total_seconds() // 2))


def not_before(seeder: Seeder, days_ago: int, earliest: datetime, event: str) -> datetime:
    moment = on_day(seeder, days_ago)
    if moment.date() < earliest.date():
        most = (seeder.now.date() - earliest.date()).days
        raise BadInput(f"{days_ago} days ago is before the order was {event}, {most} days ago.")
    return max(moment, earliest)


def next_event(seeder: Seeder, order: Row) -> datetime:
    """A moment after all that has happened to the order so far."""
    rows = [
        order,
        *(row for table in (Shipment, Return, Refund) for row in seeder.find(table, order_id=order["id"])),
    ]
    latest = max(value for row in rows for value in row.values() if isinstance(value, datetime))
    return soon_after(latest, seeder.now)
