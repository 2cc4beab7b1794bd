"""Choosing an application's operations as tools, and guessing what grading must know of each."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from statewitness.workflows.init.backend.names import has_word, words_of
from statewitness.workflows.init.backend.relations import distances
from statewitness_sandbox.backend.api.corrections import MOST_BY_DEFAULT
from statewitness_sandbox.backend.api.operation import PLACEHOLDER, Operation
from statewitness_sandbox.backend.api.tools import remedies_of, tools_of
from statewitness_sandbox.backend.config import BackendFile, ToolKeys
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.errors import BadInput

_MOST_SELECTED = 20
_MOST_PER_TABLE = 6
_READS = re.compile(r"get|list|search|find|show|read|lookup|look|view|describe|fetch")
_QUERIES = re.compile(r"_?(?:search|filter|count|paginate|lookup)")
_NEEDS_CONFIRMATION = re.compile(
    r"cancel|refund|delete|remove|pay|charge|transfer|withdraw|checkout|purchase|close|return|revoke|book|place"
)
_WRITES = re.compile(
    rf"{_NEEDS_CONFIRMATION.pattern}|create|add|update|set|send|reset|logout|signout|shutdown|restart|confirm|"
    r"activate|unsubscribe|approve|run|execute|trigger|sync|start|stop|generate|or|and"
)
_NOT_FOR_CUSTOMERS = re.compile(
    r"admin|internal|debug|metric|healthz?|auth|oauth2?|login|logout|signin|signup|register|token|password|key|"
    r"secret|(?:web)?hook|callback|swagger|openapi|schema|doc|setting|config|upload|download|stream|sse|avatar|"
    r"migrate|import|mirror"
)
_IDEMPOTENCY = re.compile(r"idempoten|dedup|^(?:client_)?request_key$|^client_token$", re.IGNORECASE)
_IDEMPOTENCY_HEADER = re.compile(r"\b(?:X-)?Idempotency-Key\b", re.IGNORECASE)


def is_read(operation: Operation) -> bool:
    """Few MCP servers say which of their tools only read, and many APIs search with a POST."""
    if operation.method == "POST":
        return _QUERIES.fullmatch(_last_segment(operation)) is not None and not has_word(
            operation.name, _WRITES
        )
    if operation.method or operation.reads:
        return operation.reads
    first, second, *rest = [*words_of(operation.name), "", ""]
    if _WRITES.fullmatch(first) or not {"or", "and"}.isdisjoint([second, *rest]):
        return False
    return any(_READS.fullmatch(word) for word in (first, second))


def _last_segment(operation: Operation) -> str:
    return PLACEHOLDER.sub("", operation.path).rstrip("/").rpartition("/")[2]


def is_harmless(operation: Operation) -> bool:
    """Whether `init` may call it. Some applications log out or shut down on a GET, or answer for ever."""
    last = _last_segment(operation)
    is_action = bool(_WRITES.fullmatch(last.lower().replace("-", ""))) or last in ("sse", "stream", "events")
    return is_read(operation) and operation.method in ("GET", "") and not (operation.problem or is_action)


def choose(
    operations: Sequence[Operation],
    tables: Mapping[str, Table],
    customers: str | None,
    empty: Collection[str],
) -> list[Operation]:
    """All, if they are few. Otherwise those about the customers' tables, money, and tables with rows."""
    if len(operations) <= MOST_BY_DEFAULT:
        return list(operations)
    edges = [(table.name, link.parent) for table in tables.values() for link in table.links]
    near, children = distances(customers, edges), Counter(parent for _, parent in edges)
    by_table: dict[str | None, list[Operation]] = {}
    for each in sorted(operations, key=lambda each: (each.path.rstrip("/").count("/"), not is_read(each))):
        is_plain = (
            not each.problem and each.encoding != "multipart" and each.method not in ("HEAD", "OPTIONS")
        )
        if is_plain and not has_word(each.path or each.name, _NOT_FOR_CUSTOMERS):
            by_table.setdefault(_table_of(each, tables), []).append(each)

    def rank(name: str | None) -> tuple[int, ...]:
        if name is None:
            return (True,)
        unlikely = name not in near, not tables[name].has_money, name in empty
        return False, *unlikely, -children[name], near.get(name, 0)

    ranked = [
        each
        for name in sorted(by_table, key=rank)
        for each in (_mixed(by_table[name]) if name else by_table[name])
    ]
    names = {each.name for each in (ranked or operations)[:_MOST_SELECTED]}
    return [each for each in operations if each.name in names]


def _mixed(operations: list[Operation]) -> list[Operation]:
    """A few writes, with one of each method first; and a few reads, with those that show the writes first."""
    reads, writes = ([each for each in operations if is_read(each) is wanted] for wanted in (True, False))
    methods = [each.method for each in writes]
    turns = {each.name: methods[:at].count(each.method) for at, each in enumerate(writes)}
    writes.sort(key=lambda each: turns[each.name])
    writes = writes[: _MOST_PER_TABLE - min(len(reads), _MOST_PER_TABLE // 2)]
    showing = [read for write in writes for read in _reads_showing(write, reads)[:1]]
    reads.sort(key=lambda each: each not in showing)
    return [*reads[: _MOST_PER_TABLE - len(writes)], *writes]


def _table_of(operation: Operation, tables: Mapping[str, Table]) -> str | None:
    """The last table that its path names, or else its name does."""
    words = words_of(PLACEHOLDER.sub("", operation.path) or operation.name)
    for word in reversed(words):
        ending = [name for name in tables if words_of(name)[-1:] == [word]]
        starting = [n for n in tables if len(word) > 3 and re.fullmatch(rf"{word}[a-z]*|[a-z]*{word}s?", n)]
        if found := sorted(ending, key=len)[:1] + starting:
            return min(found, key=lambda name: len(words_of(name)))
    return None


def guess_tools(file: BackendFile, offered: Sequence[Operation]) -> dict[str, ToolKeys]:
    tools = {each.name: plain_keys(each) for each in offered}
    reads = [each for each in offered if is_read(each)]
    for write in (each for each in offered if not is_read(each)):
        for read in _reads_showing(write, reads):
            pair = {write.name: tools[write.name].model_copy(update={"shown_by": [read.name]})}
            trial = file.model_copy(update={"tools": pair | {read.name: tools[read.name]}})
            try:
                remedies_of(tools_of(trial, [write, read]))
            except BadInput:  # the write's arguments do not give the read's
                continue
            tools |= pair
            break
    return tools


def plain_keys(operation: Operation) -> ToolKeys:
    """Those that depend on no other tool."""
    keys: dict[str, object] = {"only_arguments": bool(operation.problem)}
    if is_read(operation):
        return ToolKeys.model_validate(keys | {"permission": None if operation.reads else "read"})
    words = [*words_of(operation.name), *words_of(_last_segment(operation)), operation.method.lower()]
    verbs = [word for word in words if _NEEDS_CONFIRMATION.fullmatch(word)]
    keys |= {"confirm": bool(verbs) or not {"payment", "payout"}.isdisjoint(words), "phrases": verbs[:1]}
    named = [
        each.field for each in operation.arguments if _IDEMPOTENCY.search("_".join(words_of(each.field)))
    ]
    named += _IDEMPOTENCY_HEADER.findall(operation.description) if operation.method else []
    return ToolKeys.model_validate(keys | {"idempotency_key": named[0] if named else None})


def _reads_showing(write: Operation, reads: Sequence[Operation]) -> list[Operation]:
    """Those of the same path or a shorter one, nearest first. For MCP, those that end in the same noun."""
    if not write.method:
        return [each for each in reads if words_of(each.name)[-1:] == words_of(write.name)[-1:]]

    def shape(operation: Operation) -> str:
        return PLACEHOLDER.sub("{}", operation.path).rstrip("/") + "/"

    # Two steps up, a read is of something else.
    near = (shape(write), shape(write)[:-1].rpartition("/")[0] + "/")
    return [
        each for path in near if path != "/" for each in reads if each.method == "GET" and shape(each) == path
    ]
