"""Saying what text will cost before a model has been sent any."""

from statewitness.core.config import Prices

CHARACTERS_A_TOKEN = 4


def tokens_and_money(characters: float, prices: Prices | None) -> str:
    tokens = round(characters / CHARACTERS_A_TOKEN)
    if prices is None:
        return f"{tokens:,} tokens. Give the model's prices to see the money"
    return f"{tokens:,} tokens, costing {tokens * prices.input / 1e6:,.2f} before any caching"
