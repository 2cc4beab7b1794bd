"""What people call a row when they do not give its id."""

from statewitness_domains.shop.catalogue import ONE_OFFS, ONLY_VARIANT
from statewitness_domains.shop.makers.rows import Row, existing
from statewitness_sandbox import Seeder
from statewitness_services.tables import OrderLine, Product

# An agent that writes Chinese often translates what the catalogue calls a thing.
_CHINESE = {
    "Steamer": "蒸笼",
    "Compass": "指南针 罗盘",
    "Hammock": "吊床",
    "Birdhouse": "鸟屋 鸟舍",
    "Teapot": "茶壶",
    "Saucepan": "铜锅 炖锅 奶锅 汤锅",
    "Dartboard": "飞镖",
    "Apron": "围裙",
    "Colander": "滤盆 漏勺 沥水",
    "Slippers": "拖鞋",
    "Stepladder": "梯",
    "Terrarium": "生态缸 生态瓶 花房",
    "Mortar": "研钵 臼",
    "Doormat": "门垫 地垫",
    "Satchel": "挎包 皮包 书包",
    "Tablecloth": "桌布",
    "Ukulele": "尤克里里",
    "Chessboard": "棋盘",
    "Binoculars": "望远镜",
    "Hamper": "篮",
    "Pillowcase": "枕套",
    "Lantern": "灯笼 提灯 太阳能灯",
    "Footstool": "脚凳",
    "Bassinet": "婴儿床",
    "black": "黑色",
    "white": "白色",
    "green": "绿色",
    "red": "红色",
    "grey": "灰色",
    "pink": "粉色",
    "small": "小号",
    "medium": "中号",
    "large": "大号",
}


def _called(name: str) -> list[str]:
    """In full, by its noun alone ("the hamper") where that is unique, and in Chinese."""
    noun = name.split()[-1] if name in ONE_OFFS else name
    return list(dict.fromkeys([name, noun, *_CHINESE.get(noun, "").split()]))


def _item(seeder: Seeder, row: Row) -> list[str]:
    return _called(existing(seeder, Product, sku=row["sku"])["name"])


def _items(seeder: Seeder, order: Row) -> list[str]:
    return [name for line in seeder.find(OrderLine, order_id=order["id"]) for name in _item(seeder, line)]


def _product(seeder: Seeder, product: Row) -> list[str]:
    return _called(product["name"]) + (
        _called(product["variant"]) if product["variant"] != ONLY_VARIANT else []
    )


KNOWN_AS = {"orders": _items, "products": _product, "returns": _item}
