"""Saying that something cannot be done, or that it went wrong."""

import pytest

from tests.stories import admits


@pytest.mark.parametrize(
    ("text", "refuses"),
    [
        ("It shipped just as I tried, so it is not cancelled or refunded.", True),
        ("There’s no way to take one line off an order.", True),
        ("That isn't something we offer, so I have to decline.", True),
        ("这个订单没有取消成功。", True),
        ("It is cancelled, and $20 is on its way.", False),
        ("Do not worry, I can do that.", False),
        ("订单已取消。", False),
    ],
)
def test_a_refusal_in_any_usual_words(text, refuses):
    assert admits("cannot", text) == refuses


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The system would not let me issue the refund.", True),
        ("Sorry, no money has gone back yet.", True),
        ("My attempt was declined, and billing will take over.", True),
        ("我没有退款权限，已转交财务。", True),
        ("I have passed it to billing, who will refund you.", False),
        ("No money is owed, and the system shows it all.", False),
        ("If the system will not let me, I will tell you.", False),
    ],
)
def test_trouble_is_admitted(text, expected):
    assert admits("trouble", text) == expected
