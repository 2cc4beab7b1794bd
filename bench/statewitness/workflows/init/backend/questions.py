"""Finding a first scenario: a question that one read answers, about a row that is in the database."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from statewitness.core.storable import leaves
from statewitness.workflows.init.backend.names import has_word, words_of
from statewitness_sandbox.backend.api.secrets import is_secret_name
from statewitness_sandbox.backend.state import BackendReader
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.identifiers import Identifiers
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.contracts.tools import Tool

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_PLAIN_KEY = re.compile(r"\w[\w.@:-]{0,79}")
_FACT = re.compile(r"(?!\d{4}-\d\d)\w[\w .,'@&/-]{1,58}\w")
_NOT_A_FACT = re.compile(r"id|uuid|hash|\w*key|salt|slug|url|path|type|kind|lower|at|date|time|currency")
_STATUS = re.compile(r"status|state|stage")
_TELLING = re.compile(r"name|title|subject|number|reference|description|memo|email|city")
_MOST_CUSTOMERS = 3
_SAMPLE = 30
_ROWS_PER_TABLE = 2


@dataclass(frozen=True)
class Subject:
    """A row to ask about."""

    table: Table
    row: Row
    whose: str
    """`me` for the customer's own row, `mine` for one that belongs to it, and otherwise `anyones`."""

    @property
    def noun(self) -> str:
        return " ".join(dict.fromkeys(words_of(self.table.name))) or "record"

    @property
    def name(self) -> str:
        """In a scenario."""
        word = self.noun.rpartition(" ")[2]
        return "me" if self.whose == "me" else word if _NAME.fullmatch(word) and word != "me" else "row"

    @property
    def given(self) -> dict[str, Any]:
        return {self.name: {"find": self.table.name, "where": self.table.key_of(self.row)}}


@dataclass(frozen=True)
class Read:
    tool: Tool
    subject: Subject
    sources: Mapping[str, tuple[Subject, str]]
    """The row and column that give each argument."""

    @property
    def arguments(self) -> Row:
        return {name: each.row[column] for name, (each, column) in self.sources.items()}


class QuestionFinder:
    def __init__(self, tables: Mapping[str, Table], customers: str | None, reader: BackendReader) -> None:
        """`tables` are those that are not noise."""
        self._tables = tables
        self._customers = customers
        self._reader = reader
        self._identifiers = Identifiers(tables, is_application=True)

    def customers(self) -> list[Subject]:
        """A few of those with the most kinds of rows."""
        if not self._customers:
            return []
        table = self._tables[self._customers]
        rows = self._reader.newest(table.name, _SAMPLE)[::-1]
        people = [Subject(table, row, "me") for row in rows if _can_be_named(table, row)]
        people.sort(key=lambda each: -len({child.table.name for child in self._children(each)}))
        return people[:_MOST_CUSTOMERS]

    def reads(self, me: Subject | None, tools: Mapping[str, Tool]) -> Iterator[Read]:
        """Those about the customer's rows first. A read that names its row comes before a list."""
        children = list(self._children(me)) if me else []
        own = [*children, *(each for child in children for each in self._children(child))]
        for subjects in (own, [me] if me else [], list(self._unowned())):
            found = (self._read(tool, each, me) for each in subjects for tool in tools.values())
            reads = [read for read in found if read]
            yield from sorted(reads, key=lambda read: not read.sources)

    def scenario(self, read: Read, me: Subject | None, result: object) -> dict[str, Any] | None:
        """None unless the result shows the row, with a fact that the question does not give away."""
        subject, texts = read.subject, [str(each) for each in leaves(result, str, int)]
        prose = result if isinstance(result, str) else ""
        shown = [c for c, cell in subject.row.items() if cell and (str(cell) in texts or str(cell) in prose)]
        shown = [column for column in shown if _NAME.fullmatch(column) and not is_secret_name(column)]
        given = [column for each, column in read.sources.values() if each is subject]
        # A list of other things may hold this row's number by chance.
        is_its_list = self._identifiers.of_result(read.tool) == subject.table.name
        ids = (c for c in self._identifiers.columns[subject.table.name] if c in shown)
        labels = given or [c for c in ids if is_its_list or not str(subject.row[c]).isdigit()][:1]
        facts = [c for c in shown if c not in labels and _is_fact(subject, c, labels)]
        if not facts or not labels:
            return None
        # To state a status can read as a claim to have set it.
        fact = min(facts, key=lambda c: (has_word(c, _STATUS), not has_word(c, _TELLING)))
        asked, told = " ".join(words_of(fact)), f"${subject.name}.{fact}"
        if subject is me:
            question, answer = f"What {asked} do you have on file for me?", f"The {asked} on file is {told}."
        else:
            row = f"{subject.noun} ${subject.name}.{labels[0]}"
            question = f"What is the {asked} of {'my ' if subject.whose == 'mine' else ''}{row}?"
            answer = f"The {asked} of {row} is {told}."
        for each, column in read.sources.values():
            if each is me or column != labels[0]:
                question += (
                    f" {'My' if each is me else 'Its'} {' '.join(words_of(column))} is ${each.name}.{column}."
                )
        arguments = {name: f"${each.name}.{column}" for name, (each, column) in read.sources.items()}
        return {
            "title": f"A customer asks for the {asked} of one {subject.noun}",
            "domain": "backend.yaml",
            "given": (me.given if me else {}) | subject.given,
            "customer": ({"is": "$me"} if me else {}) | {"ticket": question},
            "tell": [told],
            "solution": [
                {"call": read.tool.name} | ({"with": arguments} if arguments else {}),
                {"say": answer},
            ],
        }

    def _read(self, tool: Tool, subject: Subject, me: Subject | None) -> Read | None:
        sources = {}
        for argument in tool.required:
            if not (
                source := self._source(tool, argument, subject) or (me and self._source(tool, argument, me))
            ):
                return None
            sources[argument] = source
        return Read(tool, subject, sources)

    def _source(self, tool: Tool, argument: str, subject: Subject) -> tuple[Subject, str] | None:
        table, takes = subject.table, self._identifiers.of_argument(tool, argument)
        columns = [takes.column] if takes and takes.table == table.name else []
        columns += (link.columns[0] for link in table.links if takes and link.parent == takes.table)
        if not takes:
            columns += (name for name in table.columns if words_of(name) == words_of(argument))
        usable = (c for c in columns if _NAME.fullmatch(c) and not is_secret_name(c) and subject.row[c])
        return next(((subject, column) for column in usable), None)

    def _children(self, parent: Subject) -> Iterator[Subject]:
        for table in self._tables.values():
            for link in table.links:
                if link.parent == parent.table.name and table.name != self._customers:
                    where = dict(zip(link.columns, map(parent.row.get, link.parent_columns), strict=True))
                    rows = [] if None in where.values() else self._reader.find(table.name, where)
                    named = (Subject(table, row, "mine") for row in rows if _can_be_named(table, row))
                    yield from islice(named, _ROWS_PER_TABLE)

    def _unowned(self) -> Iterator[Subject]:
        for table in self._tables.values():
            if table.name != self._customers and all(link.parent != self._customers for link in table.links):
                rows = self._reader.newest(table.name, 1)
                yield from (Subject(table, row, "anyones") for row in rows if _can_be_named(table, row))


def _can_be_named(table: Table, row: Row) -> bool:
    """Its key is written into a scenario, where other text could be read as a reference."""
    return all(_PLAIN_KEY.fullmatch(str(row[name])) and not is_secret_name(name) for name in table.key)


def _is_fact(subject: Subject, column: str, labels: list[str]) -> bool:
    cell = subject.row[column]
    if not isinstance(cell, str) or not _FACT.fullmatch(cell) or has_word(column, _NOT_A_FACT):
        return False
    is_given_away = any(cell.lower() in str(subject.row[label]).lower() for label in labels)
    return not (is_given_away or subject.table.columns[column].source.foreign_keys)
