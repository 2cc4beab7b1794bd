"""Ranking texts for a query with SQLite's FTS5, in English and Chinese."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache

Document = tuple[str, str]
"""A title and a body."""

_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
_RUN = re.compile(rf"([{_HAN}]+)|([^\W_{_HAN}]+)")
_FILLER = re.compile(
    r"an?|and|any|are|at|be|by|can|do|does|for|from|have|how|i|if|in|is|it|me|my|of|on|or|our|s|that|the|"
    r"there|this|to|we|what|when|will|with|you|your|请问|你们|我们|可以|怎么|什么|如何|是否|一下|[的了吗呢]"
)


def ranked(documents: tuple[Document, ...], query: str, limit: int) -> list[int]:
    """The positions of the documents that share a word with the query, the best first."""
    terms = dict.fromkeys(term for term in _terms(query) if not _FILLER.fullmatch(term))
    if not terms:
        return []
    # Each term is letters and digits in quotes, so nothing in a query is read as FTS5's syntax.
    wanted = " OR ".join(f'"{term}"' for term in terms)
    with closing(sqlite3.connect(":memory:")) as index:
        index.deserialize(_index(documents))
        sql = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts, 4, 1), rowid LIMIT ?"
        return [position for (position,) in index.execute(sql, (wanted, limit))]


def _terms(text: str, *, characters: bool = False) -> Iterator[str]:
    """Chinese has no spaces, and most of its words have two characters, which FTS5's trigrams would miss."""
    for han, word in _RUN.findall(unicodedata.normalize("NFKC", text).casefold()):
        if word:
            yield word
        yield from (han[start : start + 2] for start in range(len(han) - 1))
        if characters or len(han) == 1:
            yield from han


@lru_cache(maxsize=32)
def _index(documents: tuple[Document, ...]) -> bytes:
    """Kept apart from the trial's database, so that a trial that never searches does not pay for it."""
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE texts USING fts5(title, body, content='', tokenize=porter)")
        index.executemany(
            "INSERT INTO texts (rowid, title, body) VALUES (?, ?, ?)",
            (
                (position, *(" ".join(_terms(text, characters=True)) for text in document))
                for position, document in enumerate(documents)
            ),
        )
        index.commit()
        return index.serialize()
