"""A domain's own triggers, which must run as they would without the journal."""

import re
import sqlite3
from collections.abc import Mapping

from statewitness_sandbox.contracts.schema import Table, quote
from statewitness_sandbox.sqlite.authorizer import JOURNAL

_RUNNING = f"{JOURNAL}_running_triggers"
_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|\w+|\S""", re.DOTALL)
_SETS_TO_NOW = re.compile(
    r"(?:set|,) (\w+) = (?:current_timestamp|now \(|"
    r"(?:datetime|strftime|unixepoch) \( (?:'[^']*' , )?(?:'now'|\)))"
)


def adapt_triggers(connection: sqlite3.Connection, tables: Mapping[str, Table]) -> None:
    """Keep each from firing itself, and mark the columns that they stamp on each update as bookkeeping.

    SQLite's default is that no trigger fires itself, but the journal needs that setting off.
    """
    triggers = connection.execute(
        "SELECT name, lower(tbl_name), sql FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid"
    ).fetchall()
    watched, by_name = {table for _, table, _ in triggers}, {name.lower(): t for name, t in tables.items()}
    for number, (name, table, sql) in enumerate(triggers):
        tokens = tokens_of(sql)
        begin = _begin(tokens)
        words = [token[0].lower().strip('"`[]') for token in tokens]
        if table in by_name:
            _mark_stamps(by_name[table], words[:begin], " ".join(words[begin:]))
        if watched.intersection(words[begin:]):
            connection.execute(f"CREATE TABLE IF NOT EXISTS {_RUNNING} (number)")
            sql = _guarded(sql, number, tokens[begin], tokens[-1])
        # All are made again, since they fire in an order that follows from that of their creation.
        connection.execute(f"DROP TRIGGER {quote(name)}")
        connection.execute(sql)


def tokens_of(sql: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(sql) if not token[0].startswith(("--", "/*"))]


def only_when(sql: str, condition: str) -> str:
    """A CREATE TRIGGER statement, with one more condition."""
    tokens = tokens_of(sql)
    *head, begin = tokens[: _begin(tokens) + 1]
    when = next((token for token in head if token[0].lower() == "when"), None)
    own = sql[when.end() : begin.start()] if when else "1"
    return f"{sql[: (when or begin).start()]} WHEN ({own}) AND {condition} {sql[begin.start() :]}"


def _begin(tokens: list[re.Match[str]]) -> int:
    return next(
        i for i, token in enumerate(tokens) if token[0].lower() == "begin" and tokens[i - 1][0] != "."
    )


def _guarded(sql: str, number: int, begin: re.Match[str], end: re.Match[str]) -> str:
    leave = f"DELETE FROM {_RUNNING} WHERE number = {number};"
    body = sql[begin.end() : end.start()]
    if re.search(r"(?i)\braise\s*\(\s*(?:ignore|fail)", body):
        return sql  # it can stop half way without being undone, and would then seem to run for ever
    counted = f"{sql[: begin.end()]} INSERT INTO {_RUNNING} VALUES ({number}); {body} {leave} END"
    return only_when(counted, f"{number} NOT IN {_RUNNING}")


def _mark_stamps(table: Table, head: list[str], body: str) -> None:
    """Not a time that is set only when some other column changes: that one records an event."""
    if "update" not in head or f"update {table.name.lower()} set" not in body:
        return
    columns = {name.lower(): column for name, column in table.columns.items()}
    for name in _SETS_TO_NOW.findall(body):
        if name in columns and columns.keys() & head[head.index("update") :] <= {name}:
            columns[name].bookkeeping = True
