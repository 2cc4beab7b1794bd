import pytest

from statewitness.core.mentions import mentions, words_only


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
        ("$45.00", "45.00", "$45k"),
        ("$45.00", "US$45", "€45.00"),
        ("$45.00", "45 USD", "45.00 euros"),
        ("$45.00", "2 $45 lamps", "$45 million"),
        ("$45.00", "Lamp - $45.00", "-$45.00"),
        ("$45.00", "$40-$45", "C$45.00"),
        ("$45.00", "45美元", "45.00元"),
        ("$45.00", "try $45", "$45 CAD"),
        ("$45.50", "45 dollars and 50 cents", "45 dollars and 5 cents"),
        ("$45,000", "$45k", "$45"),
        ("$45 refund", "a $45 refund", "a €45 refund"),
        ("-$12.00", "It is $-12.", "$12.00"),
        ("-$12.00", "minus 12 dollars", "Balance - $12.00"),
        ("-3", "It is −3 today", "2-3"),
        ("5", "Done.5 are left", "It is .5"),
        ("0.5", "It is .5", "5"),
        ("5%", "5% off", ".5% off"),
        ("45", "45kg", "45k"),
        ("€1,250.50", "1.250,50 €", "$1,250.50"),
        ("45,00 €", "EUR 45", "£45.00"),
        ("¥4,500", "4500円", "4500元"),
        ("¥45,000", "4.5万日元", "4.5日元"),
        ("CN¥59.97", "退款59.97元。", "退款59.97美元。"),
        ("CN¥60.00", "¥60", "60 yen"),
        ("£50.00", "50 pounds", "50 dollars"),
        ("KWD 1.250", "1.25 KWD", "KWD 1,250"),
        ("top 10", "our top-10 list", "our top 100"),
        ("पाली", "वह पाली में है", "वह पोला में है"),
        ("पाल", "पाल।", "पाली"),
        ("राम लाल", "राम-लाल", "रामा लाल"),
        ("ข้าว", "กินข้าวแล้ว", "กินข่าวแล้ว"),
        ("Иван", "Это ИВАН.", "Это Иванов."),
        ("ana", "Hola, Ana", "hasta mañana"),
        ("İzmir", "izmir", "izmirli"),
        ("已发货", "您的订单已发货了", "您的订单未发货"),
    ],
)
def test_a_fact_is_matched_as_a_whole(fact, stated, near_miss):
    assert mentions(stated, fact)
    assert not mentions(near_miss, fact)


@pytest.mark.parametrize(
    ("text", "same", "other"),
    [("पाली", " पाली।", "पोला"), ("சேலம்", "சேலம்.", "சாலம்"), ("Café", "cafe\u0301", "cafe")],
)
def test_loose_text_keeps_its_combining_marks(text, same, other):
    assert words_only(same) == words_only(text) != words_only(other)
