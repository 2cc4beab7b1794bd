"""Guessing how a database's tables relate: its customers, its missing keys and its undeclared links."""

from collections.abc import Iterator, Mapping

from statewitness.workflows.init.backend.names import words_of
from statewitness_sandbox.backend.databases.layout import Relation
from statewitness_sandbox.backend.databases.snapshot import DatabaseSnapshot
from statewitness_sandbox.backend.state import BackendReader
from statewitness_sandbox.contracts.schema import Column, Table

_PEOPLE = (
    "customer",
    "patient",
    "guest",
    "member",
    "subscriber",
    "user",
    "client",
    "account",
    "person",
    "people",
)
_ROLES = ("owner", "user", "customer", "author", "poster", "creator", "created_by", "assignee", "uid")
_SAMPLE = 20
_SHORTEST_ABBREVIATION = 4


def guess_customers(snapshot: DatabaseSnapshot) -> str | None:
    """A table that is named for people. One with rows comes first, and then one that others refer to."""
    tables, reader = snapshot.tables, BackendReader(snapshot, ())

    def rank(table: Table) -> tuple[bool, bool, bool, int, int]:
        words = words_of(table.name)
        referring = sum(
            any(link.parent == table.name for link in other.links) or _is_named_in(other, words)
            for other in tables.values()
        )
        has_rows = bool(reader.newest(table.name, 1))
        return has_rows, referring > 0, words == ["customer"], referring, -_PEOPLE.index(words[-1])

    named = (t for t in tables.values() if len(t.key) == 1 and set(words_of(t.name)[-1:]) & set(_PEOPLE))
    return best.name if (best := max(named, key=rank, default=None)) else None


def _is_named_in(table: Table, noun: list[str]) -> bool:
    return any(words_of(column) in (noun, [*noun, "id"]) for column in table.columns)


def guess_key(snapshot: DatabaseSnapshot, relation: Relation) -> list[str]:
    """An id, or else the whole row, since fewer columns may come to repeat. Empty if rows do."""
    own_ids = (["id"], ["uuid"], [*words_of(relation.name), "id"])
    ids = [[each.name] for each in relation.attributes if words_of(each.name) in own_ids]
    whole = [each.name for each in relation.attributes if each.is_searchable]
    keys = filter(None, [*ids, *map(list, relation.unique), whole])
    return next((key for key in keys if not snapshot.has_duplicates(relation.name, key)), [])


def guess_links(snapshot: DatabaseSnapshot, customers: str | None) -> dict[str, dict[str, str]]:
    """By table and column. A link must fit the rows, and lead to the customers if there are any."""
    tables, reader = snapshot.tables, BackendReader(snapshot, ())
    found: dict[tuple[str, str], Table] = {}
    for table in tables.values():
        rows = reader.newest(table.name, _SAMPLE)
        for name, column in table.columns.items():
            values = [row[name] for row in rows if row[name]]
            if column.source.foreign_keys or not (values or words_of(name)[-1:] in (["id"], ["uid"])):
                continue
            for parent in _parents_by_name(name, tables, customers):
                is_itself = parent is table and (name in table.key or not values)
                fits = not is_itself and _is_alike(column, parent.columns[parent.key[0]])
                if fits and all(reader.find(parent.name, {parent.key[0]: value}) for value in values):
                    found[table.name, name] = parent
                    break
    edges = [(child, parent.name) for (child, _), parent in found.items()]
    edges += [(table.name, link.parent) for table in tables.values() for link in table.links]
    owned = distances(customers, edges)
    links: dict[str, dict[str, str]] = {}
    for (child, name), parent in found.items():
        if not customers or parent.name in owned:
            links.setdefault(child, {})[name] = f"{parent.name}.{parent.key[0]}"
    return links


def distances(customers: str | None, edges: list[tuple[str, str]]) -> dict[str, int]:
    """How many links, each from a child to its parent, lie between a table and the customers."""
    found = {customers: 0} if customers else {}
    for parent in (reached := list(found)):
        for child in (child for child, to in edges if to == parent and child not in found):
            found[child] = found[parent] + 1
            reached.append(child)
    return found


def _parents_by_name(column: str, tables: Mapping[str, Table], customers: str | None) -> Iterator[Table]:
    """`order_id` may refer to `orders`, to `shop_order` or, as `repo_id` does, to a longer word."""
    noun = "_".join(words_of(column)).removesuffix("_id")
    nouns = {"_".join(words_of(table.name)): table for table in tables.values() if len(table.key) == 1}
    if noun in nouns:
        yield nouns[noun]
    elif customers and noun in _ROLES:
        yield tables[customers]
    elif words_of(column)[-1:] == ["id"] and len(noun) >= _SHORTEST_ABBREVIATION:
        prefixed = [table for name, table in nouns.items() if name.endswith(f"_{noun}")]
        longer = [table for name, table in nouns.items() if name.startswith(noun) and "_" not in name]
        if len(near := longer or prefixed) == 1:
            yield near[0]


def _is_alike(column: Column, key: Column) -> bool:
    return not column.is_json and column.is_number == key.is_number
