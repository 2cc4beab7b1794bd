"""Reading a PostgreSQL database's schema. Nothing here keeps an oid, so it holds for a restored dump too."""

from collections import Counter
from dataclasses import dataclass

from statewitness_sandbox.backend.databases.layout import Relation
from statewitness_sandbox.backend.databases.postgresql.server import Session
from statewitness_sandbox.backend.databases.postgresql.types import attribute
from statewitness_sandbox.contracts.schema import Link, quote
from statewitness_sandbox.errors import BadInput

_RELATIONS = """
SELECT c.oid, nspname, relname, format('%I.%I', nspname, relname), relkind, relispartition,
       pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'USAGE'), pg_get_userbyid(relowner),
       EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, c.oid, 'e')),
       coalesce(pg_partition_root(c.oid)::oid, c.oid)
FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
WHERE relkind IN ('r', 'p', 'S', 'm', 'f') AND nspname !~ '^pg_' AND nspname != 'information_schema'
ORDER BY nspname != 'public', nspname, relname
"""
_COLUMNS = """
WITH RECURSIVE types (oid, base, is_array) AS (
    SELECT DISTINCT atttypid, atttypid, false FROM pg_attribute WHERE attrelid = ANY($1::oid[])
    UNION
    SELECT types.oid, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END, is_array OR typtype != 'd'
    FROM types JOIN pg_type t ON t.oid = base WHERE typtype = 'd' OR typcategory = 'A'
)
SELECT attrelid, attname, format_type(atttypid, atttypmod), typname, is_array,
       ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = base ORDER BY enumsortorder),
       NOT attnotnull,
       coalesce(pg_get_expr(adbin, adrelid), nullif(attidentity::text, '')), attgenerated != '',
       coalesce(pg_get_serial_sequence(attrelid::regclass::text, attname), (
           SELECT min(format('%s.%I', relnamespace::regnamespace, relname))
           FROM pg_depend JOIN pg_class s ON s.oid = refobjid AND relkind = 'S'
           WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid))
FROM pg_attribute JOIN types ON types.oid = atttypid
JOIN pg_type t ON t.oid = base AND typtype != 'd' AND typcategory != 'A'
LEFT JOIN pg_attrdef d ON adrelid = attrelid AND adnum = attnum
WHERE attrelid = ANY($1::oid[]) AND attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum
"""


def _names(table: str, numbers: str) -> str:
    return (
        f"ARRAY(SELECT attname::text FROM unnest({numbers}) WITH ORDINALITY k (number, place) "
        f"JOIN pg_attribute ON attrelid = {table} AND attnum = number ORDER BY place)"
    )


_UNIQUE = f"""
SELECT indrelid, indisprimary, {_names("indrelid", "(indkey::int2[])[0:indnkeyatts - 1]")} FROM pg_index
WHERE indrelid = ANY($1::oid[]) AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL
ORDER BY 3
"""
_LINKS = f"""
SELECT conrelid, {_names("conrelid", "conkey")}, confrelid, {_names("confrelid", "confkey")}
FROM pg_constraint WHERE contype = 'f' ORDER BY conname
"""


@dataclass(frozen=True)
class Catalog:
    relations: list[Relation]
    storage: dict[int, list[str]]
    """For each relation, the tables that hold its rows: itself, or its partitions."""
    sequences: list[str]
    serials: dict[tuple[int, int], str]
    """The sequence of a column, by the numbers of its relation and of itself."""
    unwatched: list[str]


def read_catalog(session: Session) -> Catalog:
    listed = session.execute(_RELATIONS).fetchall()
    catalog = Catalog([], {}, [], {}, [])
    numbers: dict[int, int] = {}
    name_counts = Counter(row[2] for row in listed if row[4] in "rp")
    for oid, schema, name, sql, kind, is_partition, is_ours, owner, of_extension, _ in listed:
        if kind in "mf" or (of_extension and not is_ours):
            catalog.unwatched.append(name)
        elif not is_ours:
            role = quote(session.info.user)
            raise BadInput(
                f"{sql} belongs to the role {owner}, so {session.info.user} cannot record its changes. "
                f"Connect as its owner, or run this in the template as a superuser: "
                f"GRANT USAGE ON SCHEMA {quote(schema)} TO {role}; ALTER TABLE {sql} OWNER TO {role};"
            )
        elif kind == "S":
            catalog.sequences.append(sql)
        elif not is_partition:
            numbers[oid] = len(catalog.relations)
            called = name if schema == "public" or name_counts[name] == 1 else f"{schema}_{name}"
            while any(each.name == called for each in catalog.relations):
                called = f"{schema}_{called}"
            catalog.relations.append(Relation(called, sql, [], is_partitioned=kind == "p"))
    _add_columns(session, catalog, numbers)
    owners = {oid: numbers[root] for oid, *_, root in listed if root in numbers}
    for oid, _, _, sql, kind, *_ in listed:
        if kind == "r" and oid in owners:
            catalog.storage.setdefault(owners[oid], []).append(sql)
    for child, columns, parent, parent_columns in session.execute(_LINKS):
        if child in owners and parent in owners:
            link = Link(tuple(columns), catalog.relations[owners[parent]].name, tuple(parent_columns))
            catalog.relations[owners[child]].links.append(link)
    return catalog


def _add_columns(session: Session, catalog: Catalog, numbers: dict[int, int]) -> None:
    for (
        oid,
        name,
        declared,
        base,
        is_array,
        labels,
        nullable,
        default,
        generated,
        sequence,
    ) in session.execute(_COLUMNS, (list(numbers),)):
        attributes = catalog.relations[numbers[oid]].attributes
        if sequence and base.startswith("int"):
            catalog.serials[numbers[oid], len(attributes)] = sequence
        facts = {"nullable": nullable, "default": default, "is_generated": generated}
        attributes.append(attribute(name, declared, base, is_array, labels, **facts))
    for oid, is_primary, names in session.execute(_UNIQUE, (list(numbers),)):
        relation = catalog.relations[numbers[oid]]
        if is_primary:
            relation.primary_key = tuple(names)
        else:
            relation.unique.append(tuple(names))


def image(relation: Relation, row: str) -> str:
    """The SQL for a row's stored values."""
    return f"ARRAY[{', '.join(f'{row}.{quote(name)}::text' for name in relation.columns)}]::text[]"


def only(relation: Relation) -> str:
    """Without the tables that inherit from it, which are relations of their own."""
    return relation.sql if relation.is_partitioned else f"ONLY {relation.sql}"
