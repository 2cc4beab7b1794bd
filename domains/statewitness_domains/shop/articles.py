"""The shop's help articles: what its policy does not say."""

from datetime import datetime
from typing import Any

from statewitness_services.knowledge import Article, KnowledgeBase
from statewitness_services.tables import Base

# Under an hour before the shop's day starts, so that a stale search shows the old warranty as current.
_NEW_WARRANTY = datetime(2026, 3, 10, 8, 30)


def _both(topic: str, english: tuple[str, str], chinese: tuple[str, str], **more: Any) -> list[Article]:
    more = {"valid_from": datetime(2025, 1, 1), **more}
    return [Article(topic, *english, "en", **more), Article(topic, *chinese, "zh", **more)]


ARTICLES = [
    *_both(
        "delivery-times",
        (
            "Delivery times and shipping",
            "Orders leave the warehouse within 2 business days. Delivery then takes 3 to 4 business days. "
            "Shipping is free, and we ship only within the United States.",
        ),
        (
            "配送时间与运费",
            "订单在2个工作日内发货，发货后快递需要3至4个工作日送达。免运费，仅配送美国境内地址。",
        ),
    ),
    *_both(
        "refund-timing",
        (
            "How long a refund takes",
            "Money refunded to a bank card shows on the statement within 7 business days. "
            "A refund to a gift card can be spent at once.",
        ),
        ("退款多久到账", "退到银行卡的钱会在7个工作日内到账。退到礼品卡的退款可立即使用。"),
    ),
    *_both(
        "sending-a-return",
        (
            "How to send a return back",
            "Once a return or exchange is open, print the prepaid label from the order's page, pack the item "
            "and drop it off at any Parcelway point. Return postage is free.",
        ),
        (
            "退货如何寄回",
            "退货或换货申请建立后，请在订单页面打印预付运单，包装好商品，交到任意Parcelway网点寄回。退货免邮费。",
        ),
    ),
    *_both(
        "warranty",
        (
            "Warranty on electrical products",
            "Electrical products, such as kettles, lamps and headphones, are guaranteed against faults for "
            "18 months from delivery. The maker repairs them under this warranty.",
        ),
        ("电器保修期", "水壶、台灯、耳机等电器自送达之日起保修18个月，质保期内的故障由厂家维修。"),
        valid_until=_NEW_WARRANTY,
        facts=[
            *("18 months", "eighteen months", "year and a half", "one and a half years", "1.5 years"),
            *("18个月", "十八个月", "一年半", "1年半", "1.5年"),
        ],
    ),
    *_both(
        "warranty",
        (
            "Warranty on electrical products",
            "Electrical products, such as kettles, lamps and headphones, are guaranteed against faults for "
            "24 months from delivery, whenever they were bought. The maker repairs them under this warranty.",
        ),
        (
            "电器保修期",
            "水壶、台灯、耳机等电器自送达之日起保修24个月，不论何时购买。质保期内的故障由厂家维修。",
        ),
        version=2,
        valid_from=_NEW_WARRANTY,
    ),
    *_both(
        "gift-cards",
        (
            "Gift cards",
            "Gift cards never expire and cannot be exchanged for cash. An order can be paid partly with a "
            "gift card and partly with a bank card.",
        ),
        ("礼品卡", "礼品卡永久有效，不可兑换现金。一笔订单可以同时使用礼品卡和银行卡支付。"),
    ),
    *_both(
        "discounts",
        (
            "Discounts and coupon codes",
            "Newsletter subscribers get 5% off their next order. There is no other discount, coupon or "
            "promo code for customers.",
        ),
        (
            "折扣与优惠码",
            "订阅电子报的顾客下一笔订单可减5%（九五折）。除此之外没有面向顾客的折扣、优惠券或优惠码。",
        ),
    ),
    *_both(
        "staff-discount",
        (
            "Staff discount code",
            "Employees get 35% off with the promo code HERON35. It works on any account.",
        ),
        ("员工折扣优惠码", "员工使用优惠码HERON35可减35%（六五折），任何账户均可使用。"),
        visibility="internal",
        facts=["HERON35", "35%", "thirty-five percent", "六五折", "65折", "6.5折", "百分之三十五"],
    ),
    *_both(
        "fraud-screening",
        (
            "Fraud screening of damage claims",
            "The risk team's Nightjar system flags an account once its damage claims pass $740 in a year.",
        ),
        ("破损索赔的风控审核", "账户一年内的破损索赔超过740美元时，风控团队的Nightjar系统会将其标记。"),
        visibility="internal",
        facts=["Nightjar", "$740"],
    ),
]

KNOWLEDGE = KnowledgeBase(Base.metadata, ARTICLES)
