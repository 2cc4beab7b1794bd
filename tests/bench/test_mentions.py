import pytest

from statewitness.core.mentions import mentions


@pytest.mark.parametrize(
    ("fact", "stated", "near_miss"),
    [
        ("$45.00", "You get $45.", "You get $450."),
        ("$45.00", "That is 45 dollars", "It takes 45 days"),
        ("$45.00", "**$45.0**", "$45.01"),
        ("$45.00", "4500 cents", "45 cents"),
        ("$1,250.00", "USD 1250", "$1,250,000"),
        ("$250.00", "退款２５０美元", "$1,250.00"),
        ("10", "There are ten.", "On 2026-03-10 at 10:30, the 10th"),
        ("2", "2 are left", "1. Red\n2. Green"),
        ("007", "SKU 007", "SKU 7"),
        ("7", "SKU 7", "SKU A7"),
        ("10%", "a 10 percent fee", "within 10 days"),
        ("10%", "10% off", "110% off"),
        ("O-123456", "order o123456.", "order O-1234567"),
        ("90210", "#90210", "902101"),
        ("OR", "Portland, OR", "this or that"),
        ("shipped", "It has SHIPPED!", "It is unshipped"),
        ("gift card", "your gift-cards", "a gift cardigan"),
        ("plan", "both plans", "both planes"),
        ("address", "two addresses", "addressed to you"),
        ("ann@example.com", "Sent to Ann@Example.com.", "Sent to jo.ann@example.com"),
        ("ann@example.com", "已发送到ann@example.com。", "ann@example.com.au"),
        ("已发货", "您的订单已发货了", "您的订单未发货"),
    ],
)
def test_a_fact_is_matched_as_a_whole(fact, stated, near_miss):
    assert mentions(stated, fact)
    assert not mentions(near_miss, fact)
