"""Proving that an invariant's query may be run for some keys alone.

It may if its rows for one key depend only on the row with that key, on rows that hold the key in a column,
and on tables that did not change, and if time alone cannot add to them.
A query with anything in it that is not listed here gets no such proof.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlalchemy.dialects.sqlite.base import SQLiteCompiler
from sqlalchemy.sql import operators, visitors

_AGGREGATES = {"avg", "count", "max", "min", "sum", "total"}
_SCALARS = {
    *("abs", "round", "coalesce", "ifnull", "nullif", "json_array_length", "json_extract", "json_type"),
    *("char_length", "length", "lower", "upper", "trim", "substr", "instr", "replace"),
}
_PLAIN_PARTS = {
    *("expression_clauselist", "clauselist", "grouping", "tuple", "label"),
    *("case", "cast", "type_coerce", "typeclause", "null", "true", "false", "join"),
}


def key_holders(query: sa.Select[*tuple[Any, ...]]) -> dict[str, set[str] | None] | None:
    """For each table that is read, the columns that tell which keys a change to one of its rows can affect.

    None for a table whose change can affect any key. None as a whole if it must always run in full.
    """
    key = query.selected_columns[0]
    if not _is_exact(key) or not isinstance(key.table, sa.Table):
        return None
    if [column.name for column in key.table.primary_key] != [key.name]:
        return None
    compiled = _ScopeRecorder(query)
    outer, scopes = compiled.scopes[0], compiled.scopes
    joins = [join for scope in scopes for join in scope.joins]
    if (
        not all(_is_plain(part) for root in (query, *joins) for part in visitors.iterate(root))
        or any(join.full or not isinstance(join.right, sa.Table | sa.Alias) for join in joins)
        or _has_aggregate(query)
        or any(_reads_clock(join) for join in joins)
        or not _only_shrinks_with_time(query)
        or [scope for scope in scopes if key.table.name in scope.sources] != [outer]
        or any(join.isouter and _name(join.right) == key.table.name for join in outer.joins)
    ):
        return None
    holders: dict[str, set[str] | None] = {key.table.name: {key.name}}
    for scope in scopes:
        for name, table in scope.sources.items():
            if name != key.table.name:
                column = next(scope.columns_equal_to(key, name), None)
                known = holders.get(table, set())
                holders[table] = None if column is None or known is None else known | {column}
    return holders


@dataclass(eq=False)
class _Scope:
    """One SELECT, with what its own FROM clause holds."""

    where: sa.ColumnElement[Any] | None
    sources: dict[str, str] = field(default_factory=dict)
    """The table behind each name."""
    joins: list[sa.Join] = field(default_factory=list)

    def columns_equal_to(self, key: Any, source: str) -> Iterator[str]:
        """The columns that equal the key in every row that this SELECT takes from the source."""
        # The condition of an outer join does not filter its left side.
        filters = [join.onclause for join in self.joins if not join.isouter or _name(join.right) == source]
        for term in (term for each in (self.where, *filters) for term in _conjuncts(each)):
            if isinstance(term, sa.BinaryExpression) and term.operator is operators.eq:
                for one, other in ((term.left, term.right), (term.right, term.left)):
                    if (
                        _is_exact(one)
                        and _is_exact(other)
                        and _name(one.table) == source
                        and (_name(other.table), other.name) == (key.table.name, key.name)
                        and one.type.python_type is key.type.python_type
                    ):
                        yield one.name


class _ScopeRecorder(SQLiteCompiler):
    """Only compiling settles which tables a subquery reads itself, and which it takes from its parent."""

    def __init__(self, query: sa.Select[*tuple[Any, ...]]) -> None:
        self.scopes: list[_Scope] = []
        self._open: list[_Scope] = []
        super().__init__(sqlite.dialect(), query)

    def visit_select(self, select_stmt: Any, *args: Any, **options: Any) -> Any:
        self._open.append(_Scope(getattr(select_stmt, "whereclause", None)))
        self.scopes.append(self._open[-1])
        text = super().visit_select(select_stmt, *args, **options)  # type: ignore[no-untyped-call]
        self._open.pop()
        return text

    def visit_join(self, join: Any, *args: Any, **options: Any) -> Any:
        self._open[-1].joins.append(join)
        return super().visit_join(join, *args, **options)  # type: ignore[no-untyped-call]

    def visit_table(self, table: Any, *args: Any, **options: Any) -> Any:
        if options.get("asfrom"):
            alias = options.get("enclosing_alias")
            is_aliased = isinstance(alias, sa.Alias) and _name(alias.element) == table.name
            self._open[-1].sources[_name(alias if is_aliased else table)] = table.name
        return super().visit_table(table, *args, **options)  # type: ignore[no-untyped-call]


def _is_plain(part: Any) -> bool:
    """False for text, SQL's clock, chance, windows, unions, CTEs, subqueries in FROM and the unknown."""
    match part.__visit_name__:
        case "select":
            # SQLAlchemy has no public way to ask for these.
            clauses = ("_group_by_clauses", "_having_criteria", "_has_row_limiting_clause")
            return not any(getattr(part, name) for name in (*clauses, "_prefixes", "_suffixes"))
        case "column":
            return bool(
                part.name == "*" if part.is_literal else part.table is not None and _is_plain(part.table)
            )
        case "alias":
            return isinstance(part.element, sa.Table)
        case "table":
            return isinstance(part, sa.Table)
        case "function":
            return part.name.lower() in _AGGREGATES | _SCALARS
        case "bindparam":
            return part.callable is None
        case "binary" | "unary":
            return not isinstance(part.operator, operators.custom_op)
    return part.__visit_name__ in _PLAIN_PARTS


def _has_aggregate(part: Any) -> bool:
    """Outside subqueries, where it would be taken over the rows of all keys."""
    if part.__visit_name__ == "function" and part.name.lower() in _AGGREGATES:
        return True
    return any(_has_aggregate(each) for each in part.get_children() if not isinstance(each, sa.Select))


def _only_shrinks_with_time(part: Any) -> bool:
    """Whether `now` is used only to find times in the future, of which there are ever fewer."""
    if not _reads_clock(part):
        return True
    if isinstance(part, sa.Select):
        is_filter = not any(map(_reads_clock, part.selected_columns)) and not _has_aggregate(part)
        return is_filter and _only_shrinks_with_time(part.whereclause)
    if isinstance(part, sa.BooleanClauseList):
        return all(map(_only_shrinks_with_time, part.clauses))
    if isinstance(part, sa.Grouping):
        return _only_shrinks_with_time(part.element)
    if isinstance(part, sa.Exists):
        return _only_shrinks_with_time(getattr(part.element, "element", part.element))
    if isinstance(part, sa.BinaryExpression) and part.operator in (operators.gt, operators.ge):
        return isinstance(part.right, sa.BindParameter) and not _reads_clock(part.left)
    return False


def _reads_clock(part: Any) -> bool:
    return any(isinstance(each, sa.BindParameter) and each.key == "now" for each in visitors.iterate(part))


def _is_exact(part: Any) -> bool:
    """Whether it is a column whose cells are equal just when SQLite finds its values equal."""
    return (
        isinstance(part, sa.Column)
        and isinstance(part.type, sa.String | sa.Integer)
        and part.type.python_type in (str, int)
        and not getattr(part.type.dialect_impl(sqlite.dialect()), "collation", None)
    )


def _conjuncts(condition: Any) -> Iterator[Any]:
    if isinstance(condition, sa.BooleanClauseList) and condition.operator is operators.and_:
        for clause in condition.clauses:
            yield from _conjuncts(clause)
    else:
        yield condition


def _name(source: Any) -> str:
    return str(source.name)
