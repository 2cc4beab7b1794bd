"""Swapping rows without setting off the application's triggers, rules or cascades."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from statewitness_sandbox.backend.databases.connection import Images
from statewitness_sandbox.backend.databases.layout import Image, Relation
from statewitness_sandbox.backend.databases.postgresql.catalog import Catalog, image, only
from statewitness_sandbox.backend.databases.postgresql.journal import TRIGGER
from statewitness_sandbox.backend.databases.postgresql.server import Session
from statewitness_sandbox.backend.databases.statements import Statement, listed
from statewitness_sandbox.contracts.schema import quote

_FIRING = f"""
SELECT format('ALTER TABLE ONLY %s DISABLE %s %I', owner::regclass, kind, name),
       format('ALTER TABLE ONLY %s ENABLE %s %s %I', owner::regclass,
              CASE state WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END, kind, name)
FROM (SELECT tgrelid, 'TRIGGER', tgname, tgenabled FROM pg_trigger
      WHERE NOT tgisinternal AND NOT starts_with(tgname, '{TRIGGER}')
      UNION ALL SELECT ev_class, 'RULE', rulename, ev_enabled FROM pg_rewrite) each (owner, kind, name, state)
WHERE owner = ANY($1::text[]::regclass[]) AND state::text IN ('A', $2)
"""
_CASCADING = """
SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
       format('ALTER TABLE %s ADD CONSTRAINT %I %s %s', conrelid::regclass, conname,
              pg_get_constraintdef(k.oid), CASE WHEN convalidated AND relkind != 'p' THEN 'NOT VALID' END)
FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid
WHERE contype = 'f' AND confdeltype != 'a' AND conparentid = 0 AND confrelid = ANY($1::text[]::regclass[])
"""


def suspensions(
    session: Session, catalog: Catalog, removed: Images, added: Images, as_replica: bool
) -> list[Any]:
    """Pairs of statements that suspend something for the swap, and put it back.

    A replica's session skips foreign keys and ordinary triggers, but few roles may have one. For any other, a
    foreign key that only checks can stay, since it checks when the whole statement is done.
    """

    def tables(*sides: Images) -> list[str]:
        numbers = {number for side in sides for number in side}
        return [name for n in numbers for name in (catalog.relations[n].sql, *catalog.storage.get(n, ()))]

    pairs = session.execute(_FIRING, (tables(removed, added), "R" if as_replica else "O")).fetchall()
    return pairs if as_replica else pairs + session.execute(_CASCADING, (tables(removed),)).fetchall()


def swap(relations: Sequence[Relation], removed: Images, added: Images) -> Statement:
    """One statement, which deletes before it inserts so that no unique value is ever there twice."""
    parts, values = [], []
    for number, images in removed.items():
        values.append(json.dumps([[*row, count] for row, count in Counter(images).items()]))
        rows = f"jsonb_array_elements(${len(values)}::jsonb) AS wanted (v)"
        parts.append(f"removed_{number} AS ({_delete(relations[number], rows, images)} RETURNING 1)")
    for number, images in added.items():
        relation, writable = relations[number], relations[number].writable
        values.append(json.dumps(images))
        parts.append(
            f"added_{number} AS (INSERT INTO {relation.sql} ({listed(writable.values())}) "
            "OVERRIDING SYSTEM VALUE "
            f"SELECT {', '.join(_value(relation, place) for place in writable)} "
            f"FROM jsonb_array_elements(${len(values)}::jsonb) AS wanted (v)"
            + (f" WHERE (SELECT count(*) FROM removed_{number}) >= 0)" if number in removed else ")")
        )
    return f"WITH {', '.join(parts)} SELECT", values


def _value(relation: Relation, place: int) -> str:
    return f"(wanted.v ->> {place})::{relation.attributes[place].declared}"


def _delete(relation: Relation, rows: str, images: Sequence[Image]) -> str:
    def equal(names: Sequence[str]) -> Iterator[str]:
        return (f"t.{quote(name)} = {_value(relation, relation.columns.index(name))}" for name in names)

    if relation.identity:
        return f"DELETE FROM {only(relation)} t USING {rows} WHERE {' AND '.join(equal(relation.identity))}"
    # With no key, rows may be equal, and only as many of them must go as were added.
    plain = [
        each.name
        for place, each in enumerate(relation.attributes)
        if each.is_searchable and all(row[place] is not None for row in images)
    ]
    same = " AND ".join([*equal(plain), f"wanted.v - -1 = to_jsonb({image(relation, 't')}) IS TRUE"])
    return (
        f"DELETE FROM {only(relation)} WHERE (tableoid, ctid) IN (SELECT part, place FROM ("
        "SELECT t.tableoid, t.ctid, row_number() OVER (PARTITION BY wanted.v), (wanted.v ->> -1)::int "
        f"FROM {only(relation)} t JOIN {rows} ON {same}) found (part, place, nth, count) WHERE nth <= count)"
    )
