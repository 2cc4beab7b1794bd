"""Statements that PostgreSQL and SQLite both take. Each has `$1`, `$2` and so on for its values."""

from collections.abc import Iterable, Mapping
from typing import Any

from statewitness_sandbox.contracts.schema import quote

Statement = tuple[str, list[Any]]


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(quote, names))


def where(stored: Mapping[str, Any], earlier: Iterable[Any] = ()) -> Statement:
    values, tests = list(earlier), []
    for name, value in stored.items():
        if value is not None:
            values.append(value)
        tests.append(f"{quote(name)} IS NULL" if value is None else f"{quote(name)} = ${len(values)}")
    return f"WHERE {' AND '.join(tests) or '1 = 1'}", values


def insert(table: str, stored: Mapping[str, Any], option: str = "") -> Statement:
    slots = ", ".join(f"${place + 1}" for place in range(len(stored)))
    rest = f"({listed(stored)}) {option} VALUES ({slots})" if stored else "DEFAULT VALUES"
    return f"INSERT INTO {table} {rest}", list(stored.values())


def update(table: str, stored: Mapping[str, Any], key: Mapping[str, Any]) -> Statement:
    assignments = ", ".join(f"{quote(name)} = ${place + 1}" for place, name in enumerate(stored))
    condition, values = where(key, stored.values())
    return f"UPDATE {table} SET {assignments} {condition}", values


def duplicates(table: str, columns: Iterable[str]) -> str:
    return f"SELECT 1 FROM {table} GROUP BY {listed(columns)} HAVING count(*) > 1 LIMIT 1"
