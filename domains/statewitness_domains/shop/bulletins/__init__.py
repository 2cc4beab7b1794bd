"""The shop with one more paragraph of policy, which sends the agent to bulletins that amend the rest."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from statewitness_domains.shop import shop as plain_shop
from statewitness_domains.shop.articles import KNOWLEDGE
from statewitness_domains.shop.makers.rows import Row
from statewitness_sandbox import Seeder, maker

__all__ = ["shop"]

_PARAGRAPH = Path(__file__).with_name("policy.md").read_text(encoding="utf-8")
_BOARD = Path(__file__).with_name("board.md").read_text(encoding="utf-8")
_ENTRY = re.compile(r"^## (\d+), (\S+): (.+)\n((?:.+\n)+)", re.MULTILINE)


@maker(KNOWLEDGE.table)
def bulletins(seeder: Seeder) -> Row:
    """Every bulletin on the board, each an article with the topic `bulletin-NUMBER`. This is the last."""
    rows = [
        KNOWLEDGE.maker(
            seeder,
            topic=f"bulletin-{number}",
            title=f"Bulletin {number}: {title}",
            body=" ".join(body.split()),
            valid_from=datetime.fromisoformat(issued),
        )
        for number, issued, title, body in _ENTRY.findall(_BOARD)
    ]
    return dict(rows[-1])


shop = replace(
    plain_shop, policy=f"{plain_shop.policy}\n{_PARAGRAPH}", makers=[*plain_shop.makers, bulletins]
)
