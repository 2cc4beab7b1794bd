"""Which columns identify a row, and which of them an argument or a result's field holds."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, get_args
from uuid import UUID

import sqlalchemy as sa

from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.contracts.urls import ids_in_url

_ID_WORDS = ("id", "pk", "key", "uuid", "number", "no", "num", "nr", "ref", "reference")


class Identifier(NamedTuple):
    table: str
    column: str


@lru_cache(maxsize=4096)
def snake_case(name: str) -> str:
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)).lower().strip("_")


@lru_cache(maxsize=4096)
def singular(noun: str) -> str:
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<![su])s$", "", re.sub(r"(?<=\w\w)ies$", "y", noun))


@lru_cache(maxsize=4096)  # every field of every result is looked up
def noun_of(table: str) -> str:
    """`OrderLines` gives `order_line`."""
    return singular(snake_case(table))


def looks_like_id(field: str) -> bool:
    return singular(snake_case(field)).rpartition("_")[2] in _ID_WORDS


class Identifiers:
    def __init__(self, tables: Mapping[str, Table], *, is_application: bool = False) -> None:
        self._is_application = is_application
        self.columns = {name: _identifying_columns(table) for name, table in tables.items()}
        """For each table, its key if that is one column, and then its other unique columns."""
        self._nouns = {name: set(map(noun_of, table.columns)) for name, table in tables.items()}
        self._called = {name: str(table.source.info.get("called", name)) for name, table in tables.items()}
        self._tables = (
            (_inferred_nouns(tables) if is_application else {})
            | {noun_of(name): name for name in tables}
            | {noun_of(word): name for name, word in self._called.items() if word != name}
        )
        self._stated: dict[str, Identifier] = {}
        self._numbers = {
            Identifier(name, column)
            for name, columns in self.columns.items()
            for column in columns
            if tables[name].columns[column].python_type is int
        }
        meanings: dict[str, set[Identifier | None]] = {}
        for table in tables.values():
            links = {
                link.columns[0]: Identifier(link.parent, link.parent_columns[0])
                for link in table.links
                if len(link.columns) == 1
            }
            for column in table.columns:
                own = Identifier(table.name, column) if column in self.columns[table.name] else None
                meanings.setdefault(noun_of(column), set()).add(links.get(column, own))
                if meaning := links.get(column, own):
                    self._stated[f"{table.name}.{column}"] = meaning
        self._by_column = {name: found.pop() for name, found in meanings.items() if len(found) == 1}
        # Both are asked of every field of every result.
        self.of_field = lru_cache(maxsize=4096)(self._of_field)
        self.table_named = lru_cache(maxsize=4096)(self._table_named)

    def called(self, table: str) -> str:
        """A name whose last word is what people call one of its rows."""
        return self._called.get(table, table)

    def of_column(self, name: str) -> Identifier | None:
        """What `table.column` holds, if it is a key, a unique column or a foreign key."""
        return self._stated.get(name)

    def is_number(self, identifier: Identifier | None) -> bool:
        return identifier in self._numbers

    def in_url(self, value: object) -> Iterator[tuple[Identifier, str | int]]:
        """The rows that an application's URL may name, the likeliest first."""
        for segment, text in ids_in_url(value) if self._is_application else ():
            table = self.table_named(segment)
            for column in self.columns[table] if table else ():
                identifier = Identifier(str(table), column)
                if not self.is_number(identifier):
                    yield identifier, text
                elif re.fullmatch(r"[0-9]{1,18}", text):
                    yield identifier, int(text)

    def _of_field(self, field: str, table: str | None = None) -> Identifier | None:
        """What a field such as `order_id` holds. `table` says what a bare `id` or `number` would be of."""
        name = noun_of(field)
        if table and (found := self._column(table, name)):
            return found
        # A bare `id` or `number` may be of anything, such as a house, even if only one table has one.
        if name in self._by_column and name not in _ID_WORDS:
            return self._by_column[name]
        words = name.split("_")
        # An application's `order` or `owner` often holds what its tables call `order_id` or `owner_id`.
        if self._is_application and (found := self._by_column.get(f"{name}_id")):
            return found
        for start in range(len(words) - 1):
            for end in range(len(words) - 1, start, -1):
                named = self._tables.get("_".join(words[start:end]))
                if named and (found := self._column(named, "_".join(words[end:]))):
                    return found
        return None

    def of_argument(self, tool: Tool, argument: str) -> Identifier | None:
        """What an argument holds, going by its name, its place in the tool's path, and the tool's name."""
        if stated := tool.rows.get(argument):
            return self.of_column(stated)
        segment = re.search(rf"([\w-]+)/\{{{re.escape(argument)}\}}", tool.http or "")
        in_path = self.table_named(segment[1]) if segment else None
        # Only in the singular: the `id` of `list_refunds` is not that of a refund.
        tool_words = f"_{snake_case(tool.name)}_"
        in_name = [table for noun, table in self._tables.items() if f"_{noun}_" in tool_words]
        table = in_path or (in_name[0] if len(in_name) == 1 else None)
        if self._is_application and noun_of(argument) in ("id", "pk"):
            table = in_path or tool.returns or table
            if table and self.columns[table]:
                return Identifier(table, self.columns[table][0])
        if self._is_application and in_path and noun_of(argument) in self._nouns[in_path]:
            # Unless it is unique, the `number` in /projects/{project}/tickets/{number} names no one row.
            return self._column(in_path, noun_of(argument)) or self.of_column(f"{in_path}.{argument}")
        is_tables_name = self._is_application and noun_of(argument) in self._tables
        if not is_tables_name and (found := self.of_field(argument, table)):
            return found
        if not (table := self._tables.get(noun_of(argument)) or in_path):
            return None if noun_of(argument) == "id" else self._by_column.get(noun_of(argument))
        # It names the table but no column, as `order` does. Its type may settle which.
        field = tool.arguments.model_fields.get(argument)
        is_number = field is not None and int in (field.annotation, *get_args(field.annotation))
        fitting = [
            name for name in self.columns[table] if (Identifier(table, name) in self._numbers) == is_number
        ]
        return Identifier(table, fitting[0]) if fitting and not (is_number and fitting[1:]) else None

    def of_result(self, tool: Tool) -> str | None:
        """The table whose rows a tool shows: as stated, or by its name, or by the end of its path."""
        if found := tool.returns or self.table_named(tool.name):
            return found
        segments = re.findall(r"/([\w-]+)", tool.http or "") if self._is_application else []
        return self.table_named(segments[-1]) if segments else None

    def _table_named(self, name: str) -> str | None:
        """The table whose rows a tool or field such as `list_orders` or `get_order_by_number` gives."""
        words = singular(re.split(r"_(?:by|for|of|from|in|on)_", snake_case(name))[0]).split("_")
        # Django's table for `shipping_address` is `shippingaddress`, which is not just any address.
        joiners = ("_", "") if self._is_application else ("_",)
        endings = (joiner.join(words[start:]) for start in range(len(words)) for joiner in joiners)
        return next((self._tables[ending] for ending in endings if ending in self._tables), None)

    def _column(self, table: str, name: str) -> Identifier | None:
        return next((Identifier(table, each) for each in self.columns[table] if noun_of(each) == name), None)


def _inferred_nouns(tables: Iterable[str]) -> dict[str, str]:
    """`shop_order_line` is also `order_line`, `orderline` and `line`, unless another has as good a claim."""
    claims: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for table in tables:
        words = noun_of(table).split("_")
        for dropped in range(len(words)):
            for joiner in ("_", ""):
                claims[joiner.join(words[dropped:])][dropped].add(table)
    best = {noun: claimants[min(claimants)] for noun, claimants in claims.items()}
    return {noun: found.pop() for noun, found in best.items() if len(found) == 1}


def _identifying_columns(table: Table) -> tuple[str, ...]:
    groups = [
        *(each.columns for each in table.source.constraints if isinstance(each, sa.UniqueConstraint)),
        *(index.columns for index in table.source.indexes if index.unique),
    ]
    unique = {column.name for group in groups if len(group) == 1 for column in group}
    others = (
        name
        for name, column in table.columns.items()
        if name in unique
        and column.python_type in (str, int, UUID)
        and not (column.source.foreign_keys or column.money or column.choices)
    )
    return tuple(dict.fromkeys([*(table.key if len(table.key) == 1 else ()), *others]))
