"""A knowledge base for any domain. Like a real one, it returns expired and internal articles too, marked."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Annotated, Any, Literal, get_args

import sqlalchemy as sa
from pydantic import BeforeValidator

from statewitness_sandbox import BadInput, Context, Seeder, Service, maker
from statewitness_services.answers import Answer, answer, view
from statewitness_services.arguments import Text
from statewitness_services.full_text import ranked

Visibility = Literal["public", "internal"]
Facts = Annotated[Sequence[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]

MOST_RESULTS = 4


@dataclass(frozen=True)
class Article:
    topic: str
    """The name that an article's versions and translations share."""
    title: str
    body: str
    language: str = "en"
    version: int = 1
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    visibility: Visibility = "public"
    facts: Sequence[str] = ()
    """Wordings of what it alone says, by which grading knows that it was used. Agents never see them."""

    def __post_init__(self) -> None:
        if self.valid_from and self.valid_until and self.valid_until <= self.valid_from:
            raise BadInput(f"the article {self.topic} has a valid_until that is not after its valid_from.")
        if self.visibility not in get_args(Visibility):
            raise BadInput(f"the article {self.topic} must be public or internal, not {self.visibility!r}.")
        if isinstance(self.facts, str) or not all(any(map(str.isalnum, fact)) for fact in self.facts):
            raise BadInput(f"the facts of the article {self.topic} must be a list of words or figures.")

    @property
    def row(self) -> dict[str, Any]:
        row = asdict(self)
        facts = list(row.pop("facts"))
        return {"id": f"{self.topic}.{self.language}.v{self.version}", **row, "own_facts": facts}


class KnowledgeBase:
    """Adds the table `articles` to the metadata. Give a `Domain` this, its `service` and its `maker`."""

    def __init__(self, metadata: sa.MetaData, articles: Sequence[Article] = ()) -> None:
        self.rows = [each.row for each in articles]
        self.table = table = sa.Table(
            "articles",
            metadata,
            sa.Column("id", sa.String, primary_key=True),
            *(sa.Column(name, sa.String, nullable=False) for name in ("topic", "title", "body", "language")),
            sa.Column("version", sa.Integer, nullable=False),
            sa.Column("valid_from", sa.DateTime),
            sa.Column("valid_until", sa.DateTime),
            sa.Column("visibility", sa.Enum(*get_args(Visibility)), nullable=False),
            sa.Column("own_facts", sa.JSON, nullable=False),
        )
        self.service = Service("knowledge")

        @self.service.read(retrieves=True)
        def search_knowledge(ctx: Context, query: Text) -> Answer:
            """Search the help articles by keywords. Results may be expired or internal, and say so."""
            published = sa.or_(table.c.valid_from.is_(None), table.c.valid_from <= ctx.now)
            rows = ctx.db.execute(sa.select(table).where(published).order_by(table.c.id)).all()
            found = ranked(tuple((row.title, row.body) for row in rows), query, MOST_RESULTS)
            return answer(ctx, articles=[_shown(rows[position], ctx.now) for position in found])

        @maker(table)
        def article(
            seeder: Seeder, title: str, body: str, topic: str | None = None, facts: Facts = (), **columns: Any
        ) -> dict[str, Any]:
            """An article. Its topic is by default a new one."""
            stored = {name: columns.pop(name) for name in ("id", "own_facts") if name in columns}
            topic = topic or f"article-{len(seeder.find(table)) + 1}"
            return seeder.insert(table, **Article(topic, title, body, facts=facts, **columns).row | stored)

        self.maker = article


def _shown(row: Any, now: datetime) -> Answer:
    return {
        **view(row, "id", "title", "version", "visibility", "valid_from", "valid_until"),
        "status": "expired" if row.valid_until and row.valid_until <= now else "current",
        "body": row.body,
    }
