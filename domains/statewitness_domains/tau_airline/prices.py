"""What the policy charges beyond the fare, and amounts as the airline writes them."""

BAG_CENTS = 5000
INSURANCE_CENTS = 3000


def in_dollars(cents: int) -> int | float:
    return cents / 100 if cents % 100 else cents // 100
