"""The journal in PostgreSQL: its table, its triggers, and noticing a change of schema."""

from psycopg import sql

from statewitness_sandbox.backend.databases.postgresql.catalog import Catalog, image
from statewitness_sandbox.backend.databases.postgresql.server import Session
from statewitness_sandbox.backend.databases.postgresql.types import TEXT_SETTINGS
from statewitness_sandbox.sqlite.journal_entries import AFTER, BEFORE, DELETED, INSERTED, Entry

JOURNAL = "_statewitness.journal"
TRIGGER = "!statewitness"
"""Triggers fire in the order of their names, and ours must be first."""

SCHEMA_VERSION = """
SELECT ARRAY[
    (SELECT sum(hashtext(relname) # oid::int # relnamespace::int) FROM pg_class
     WHERE oid >= 16384 AND relpersistence != 't' AND relkind != 't' AND relnamespace != 99),
    (SELECT sum(hashtext(xmin::text)) FROM pg_attribute WHERE attnum > 0 AND attrelid = ANY($1::oid[])),
    (SELECT sum(hashtext(xmin::text)) FROM pg_trigger),
    (SELECT sum(hashtext(xmin::text)) FROM pg_constraint WHERE conrelid = ANY($1::oid[])),
    (SELECT sum(hashtext(xmin::text)) FROM pg_proc WHERE oid >= 16384 AND pronamespace != ALL(ARRAY(
        SELECT oid FROM pg_namespace WHERE starts_with(nspname, 'pg_temp'))))
]"""
"""It goes by which transaction wrote each definition, so a change that was undone counts too.

Its argument is the oids of the tables. Temporary tables are the application's own affair.
"""


def install(session: Session, catalog: Catalog) -> None:
    settings = " ".join(f"SET {name} = '{value}'" for name, value in TEXT_SETTINGS.items())
    statements = [
        "CREATE SCHEMA _statewitness",
        f"CREATE UNLOGGED TABLE {JOURNAL} (id bigserial, source int, old_row text[], new_row text[])",
        # A connection's cached numbers would outlast a reset.
        *(f"ALTER SEQUENCE {name} CACHE 1" for name in catalog.sequences),
    ]
    for number, tables in catalog.storage.items():
        relation, function = catalog.relations[number], f"_statewitness.record_{number}()"
        truncated = (
            f"INSERT INTO {JOURNAL} (source, old_row) SELECT {number}, {image(relation, 't')} FROM ONLY "
        )
        body = f"""BEGIN
            IF TG_OP = 'TRUNCATE' THEN EXECUTE {sql.quote(truncated)} || TG_RELID::regclass || ' t';
            ELSE INSERT INTO {JOURNAL} (source, old_row, new_row) VALUES ({number},
                CASE WHEN TG_OP != 'INSERT' THEN {image(relation, "OLD")} END,
                CASE WHEN TG_OP != 'DELETE' THEN {image(relation, "NEW")} END);
            END IF;
            RETURN NULL;
        END"""
        statements.append(
            f"CREATE FUNCTION {function} RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER {settings} "
            f"SET row_security = off AS {sql.quote(body)}"
        )
        for table in tables:
            statements += [
                f'CREATE TRIGGER "{TRIGGER}" AFTER INSERT OR UPDATE OR DELETE ON {table} '
                f"FOR EACH ROW EXECUTE FUNCTION {function}",
                f'CREATE TRIGGER "{TRIGGER}_truncate" BEFORE TRUNCATE ON {table} EXECUTE FUNCTION {function}',
                f'ALTER TABLE {table} ENABLE ALWAYS TRIGGER "{TRIGGER}", '
                f'ENABLE ALWAYS TRIGGER "{TRIGGER}_truncate"',
            ]
    for statement in statements:
        session.execute(statement)


def drain(session: Session) -> list[Entry]:
    """Entries are deleted as they are read. Going by the last id would miss a late commit."""
    entries: list[Entry] = []
    for _, number, old, new in sorted(session.execute(f"DELETE FROM {JOURNAL} RETURNING *", prepare=True)):
        if old is not None:
            entries.append((number, DELETED if new is None else BEFORE, *old))
        if new is not None:
            entries.append((number, INSERTED if old is None else AFTER, *new))
    return entries
