"""A marketplace seller's month, with what it comes to."""

from datetime import date, timedelta
from typing import Annotated

from pydantic import Field

from statewitness_domains.operations.tables import CommissionRate, ExchangeRate, Sale, Settlement
from statewitness_domains.shop.makers.rows import Row, add
from statewitness_sandbox import Seeder, maker

_CATEGORIES = ("bath", "books", "garden", "kitchen", "tools", "toys")
_PERCENTS = (7, 9, 11, 12, 13, 14, 17)
# In ten-thousandths of a dollar.
_CURRENCIES = {"AUD": 6570, "CAD": 7380, "GBP": 12740}


@maker(Settlement)
def settlement(seeder: Seeder, sales: Annotated[int, Field(ge=1, le=2000)]) -> Row:
    """A month of this many sales, for which the seller has not been paid."""
    random = seeder.random
    row = add(seeder, Settlement, "SE", seller=f"{seeder.fake.last_name()} Trading", due_cents=0)
    rates = [
        seeder.insert(
            CommissionRate,
            settlement_id=row["id"],
            category=category,
            percent=percent,
            min_cents=random.randrange(85, 1_60, 5),
            max_cents=random.randrange(14_00, 26_00, 50),
        )
        for category, percent in zip(_CATEGORIES, random.sample(_PERCENTS, len(_CATEGORIES)), strict=True)
    ]
    exchange, due = _exchange_rates(seeder, row["id"]), 0
    for number, day in enumerate(sorted(random.choices(_last_month(seeder), k=sales)), 1):
        currency = random.choice(list(_CURRENCIES))
        rate, price = random.choice(rates), random.randint(4_00, 79_99)
        (quantity,) = random.choices((1, 2, 3, 4, 6), (8, 5, 3, 2, 1))
        returned = random.randint(1, quantity) if random.random() < 0.08 else 0
        seeder.insert(
            Sale,
            settlement_id=row["id"],
            number=number,
            day=day,
            category=rate["category"],
            quantity=quantity,
            currency=currency,
            unit_price=price,
            returned=returned,
        )
        if value := ((quantity - returned) * price * exchange[day, currency] + 5000) // 10_000:
            share = (value * rate["percent"] + 50) // 100
            due += value - min(max(share, rate["min_cents"]), rate["max_cents"])
    return seeder.update(Settlement, row, due_cents=due)


def _last_month(seeder: Seeder) -> list[date]:
    end = seeder.now.date().replace(day=1) - timedelta(days=1)
    return [end.replace(day=day) for day in range(1, end.day + 1)]


def _exchange_rates(seeder: Seeder, settlement_id: str) -> dict[tuple[date, str], int]:
    rates = {}
    for currency, rate in _CURRENCIES.items():
        for day in _last_month(seeder):
            rate += seeder.random.randint(-45, 45)
            rates[day, currency] = rate
            dollars = f"{rate / 10_000:.4f}"
            seeder.insert(
                ExchangeRate, settlement_id=settlement_id, day=day, currency=currency, dollars=dollars
            )
    return rates
