"""Refusing the SQL that would hide a change from the journal, or outlast its trial."""

import sqlite3
from collections.abc import Iterable

JOURNAL = "_journal"
"""The journal's table. The names of our other tables and triggers start with this too."""

_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
_SCHEMA_CHANGES = {
    getattr(sqlite3, f"SQLITE_{verb}_{kind}".upper()): f"{verb} the {kind.removeprefix('temp_')}"
    for verb in ("create", "drop")
    for plain in ("table", "index", "view", "trigger")
    for kind in (plain, f"temp_{plain}")
} | {
    sqlite3.SQLITE_CREATE_VTABLE: "create the table",
    sqlite3.SQLITE_DROP_VTABLE: "drop the table",
    sqlite3.SQLITE_ATTACH: "attach the database",
}
_PRAGMAS_THAT_DESCRIBE = (
    *("table_info", "table_xinfo", "table_list", "index_info", "index_xinfo", "index_list"),
    *("foreign_key_list", "foreign_key_check", "integrity_check", "quick_check"),
)


class Authorizer:
    """SQLite asks it about each part of a statement, as that is prepared."""

    def __init__(self, tables: Iterable[str]) -> None:
        self.refused: str | None = None
        """What was last attempted. Kept here, since a tool may catch the error."""
        self._tables = {name.lower() for name in (*tables, JOURNAL)}

    def check(
        self, action: int, name: str | None, detail: str | None, database: str | None, trigger: str | None
    ) -> int:
        if action == sqlite3.SQLITE_READ or not (
            attempt := self._forbidden(action, name or "", detail, database, trigger)
        ):
            return sqlite3.SQLITE_OK
        self.refused = attempt
        return sqlite3.SQLITE_DENY

    def _forbidden(
        self, action: int, name: str, detail: str | None, database: str | None, trigger: str | None
    ) -> str | None:
        if action in _WRITES and name.startswith(JOURNAL):
            is_ours = trigger is not None and (name != JOURNAL or trigger.startswith(JOURNAL))
            return None if is_ours else "write to the journal"
        if action == sqlite3.SQLITE_PRAGMA:
            only_reads = detail is None or name.lower() in _PRAGMAS_THAT_DESCRIBE
            return None if only_reads else f"set PRAGMA {name}"
        if action == sqlite3.SQLITE_ALTER_TABLE:
            return f"alter the table {detail}"
        if change := _SCHEMA_CHANGES.get(action):
            # A temporary table is the tool's own, unless it would hide a real one.
            is_scratch = database == "temp" and "trigger" not in change and name.lower() not in self._tables
            return None if is_scratch else f"{change} {name}"
        return None
