"""Guessing which tables and columns are noise, by their names. Money, a status or an owner never is."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from statewitness.workflows.drafting.columns import essential_kind
from statewitness.workflows.init.backend.names import (
    has_word,
    suggests_money,
    words_of,
)
from statewitness_sandbox.contracts.schema import Table

_SEVERAL = 5
_MIGRATIONS = re.compile(
    r"(?:.*_)?(?:schema_)?migration(?:_lock|_history)?|alembic_version|(?:goose_)?db_?version|schema_version|"
    r"flyway_schema_history|databasechangelog(?:lock)?|sequelize_meta|ar_internal_metadata"
)
_LOGS = re.compile(
    r"log|(?:.*_)?audit(?:_log|_trail|_entry|_event)?|(?:.*_)?login_attempt|"
    r"(?:.*_)?(?:access|request|activity|admin|error|api|login)_log(?:_entry)?"
)
_SESSIONS = re.compile(r"(?:.*_)?(?:session|(?:refresh|outstanding)_?token)")
_OF_A_LOGIN = re.compile(r"token|jti|sid|cookie|expire[sd]?|expiry|expiration")
_STAMP = re.compile(
    r"(?:date_|last_)?(?:updated?|modified)(?:_at|_on|_date|_time|_unix|_ts)?|mtime|"
    r"last_(?:login|seen|used|accessed|access|activity|sign_in)(?:_at|_on|_date|_time|_unix|_ip)?"
)


def guess_noise(tables: Mapping[str, Table], customers: str | None, stated: Collection[str]) -> list[str]:
    """`stated` are the columns, as `table.column`, that are proposed as keys, links or money."""
    parents = {link.parent for table in tables.values() for link in table.links if link.parent != table.name}
    found: list[str] = []
    for name, table in tables.items():
        if name != customers and name not in parents and _is_plumbing(table) and may_be_noise(table):
            found.append(name)
        else:
            found += (f"{name}.{column}" for column in _stamps(table) if f"{name}.{column}" not in stated)
    return found


def shortened(noise: Sequence[str], tables: Mapping[str, Table]) -> list[str]:
    """With `*.column` for a column that several tables have, and that is noise in them all."""
    entries = list(noise)
    for column, count in Counter(each.rpartition(".")[2] for each in noise if each not in tables).items():
        having = (name for name, table in tables.items() if column in table.columns and name not in noise)
        everywhere = [f"{name}.{column}" for name in having]
        if count >= _SEVERAL and set(everywhere) <= set(noise):
            entries = [f"*.{column}", *(each for each in entries if each not in everywhere)]
    return entries


def may_be_noise(table: Table) -> bool:
    """A log may say whose each entry is."""
    kinds = {essential_kind(table, column) for column in table.columns.values()}
    return kinds <= {None, "an owner"} and not any(map(suggests_money, table.columns))


def _is_plumbing(table: Table) -> bool:
    noun = "_".join(words_of(table.name))
    if _SESSIONS.fullmatch(noun):  # or it could be a class at a gym
        return any(has_word(column, _OF_A_LOGIN) for column in table.columns)
    return bool(_MIGRATIONS.fullmatch(noun) or _LOGS.fullmatch(noun))


def _stamps(table: Table) -> Iterator[str]:
    for name, column in table.columns.items():
        is_stamp = _STAMP.fullmatch("_".join(words_of(name))) and name not in table.key
        if is_stamp and not essential_kind(table, column):
            yield name
