"""The shape of the tools' results.

A write answers with what it set out to do, and does not read it back: as with real services, only a
later read shows that an effect was lost.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Select, bindparam, select

from statewitness_sandbox import Context

Answer = dict[str, Any]
Listing = Select[*tuple[Any, ...]]


def answer(ctx: Context, **content: object) -> Answer:
    """A result, stamped with its time so that a stale one can be told from a fresh one."""
    return {**content, "as_of": ctx.now}


def view(row: object, *names: str) -> Answer:
    return {name: getattr(row, name) for name in names}


def views(rows: Iterable[object], *names: str) -> list[Answer]:
    return [view(row, *names) for row in rows]


def listing(model: type, *names: str, by: str | None = None) -> Listing:
    """These columns of the rows whose column `by` holds the key that `listed` is given."""
    statement = select(*(getattr(model, name) for name in names))
    return statement.where(getattr(model, by) == bindparam("key")) if by else statement


def listed(ctx: Context, statement: Listing, key: str) -> list[Answer]:
    rows = ctx.sql(statement, key=key)
    names = statement.selected_columns.keys() if rows else []
    return [dict(zip(names, row, strict=True)) for row in rows]
