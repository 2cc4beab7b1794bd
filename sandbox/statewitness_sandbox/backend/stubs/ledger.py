"""What one application has sent to its stubs in this trial, and the fault that it is to meet."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from statewitness_sandbox.backend.stubs.tables import KEY
from statewitness_sandbox.contracts.change import Change, Key, Row
from statewitness_sandbox.contracts.messages import OutsideFault
from statewitness_sandbox.contracts.schema import Table

FIRST_ID = 7_000_001
"""High, so that it is no id that the template already holds."""
MOST_REFUSALS = 5
"""Of one request. More than client libraries try, but an application that never gives up must not hang."""
Fate = Literal["answered", "refused", "dropped", "conflict"]
Lineage = Callable[[str, Row], list[tuple[str, Key]]]


@dataclass
class Strike:
    fault: OutsideFault
    hits: Counter[str] = field(default_factory=Counter)
    missed: dict[str, list[Row]] = field(default_factory=dict)
    """The rows of each request that was refused, and not accepted afterwards."""
    was_retried: bool = False
    """Whether a request that it hit was later answered, without being carried out twice."""


class Ledger:
    """Safe to use from many threads."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self._tables = tables
        self._lock = threading.Lock()
        self._strike: Strike | None = None
        self._rows: list[tuple[str, Row]] = []
        self._counts: Counter[str] = Counter()
        self._keys: dict[tuple[str, str], tuple[str, int]] = {}
        self._ids = 0

    def receive(self, stub: str, rows: Sequence[Row], key: str | None = None) -> tuple[Fate, int]:
        """One request, with its idempotency key. Returns what is to become of it, and its id."""
        request = repr(rows)
        with self._lock:
            strike = self._strike if self._strike and self._strike.fault.service == stub else None
            if strike and strike.fault.action == "refuse":
                if strike.hits[request] < MOST_REFUSALS:
                    strike.hits[request] += 1
                    strike.missed[request] = list(rows)
                    return "refused", 0
                strike.missed.pop(request, None)
                strike.was_retried = True
            if key and (stub, key) in self._keys:
                first, fresh_id = self._keys[stub, key]
                if first != request:
                    return "conflict", 0
                if strike and request in strike.hits:
                    strike.was_retried = True
            else:
                fresh_id, self._ids = FIRST_ID + self._ids, self._ids + 1
                self._rows += [(stub, row) for row in rows]
                if key:
                    self._keys[stub, key] = (request, fresh_id)
            if strike and not strike.hits:
                strike.hits[request] += 1
                return "dropped", fresh_id
            return "answered", fresh_id

    @contextmanager
    def failing(self, fault: OutsideFault) -> Iterator[Strike]:
        self._strike = strike = Strike(fault)
        try:
            yield strike
        finally:
            with self._lock:
                self._strike = None

    def take(self, lineage: Lineage) -> list[Change]:
        """The rows since the last call."""
        with self._lock:
            rows, self._rows = self._rows, []
        changes = []
        for stub, row in rows:
            self._counts[stub] += 1
            changes.append(self._change(stub, self._counts[stub], row, lineage))
        return changes

    def missed(self, strike: Strike, lineage: Lineage) -> list[Change]:
        """They are numbered from 0 downwards, so that none is taken for a row that exists."""
        rows = (row for request in strike.missed.values() for row in request)
        return [self._change(strike.fault.service, -at, row, lineage) for at, row in enumerate(rows)]

    def reset(self) -> None:
        with self._lock:
            self._rows, self._keys, self._ids = [], {}, 0

    def number_from_one(self) -> None:
        self._counts.clear()

    def _change(self, stub: str, number: int, row: Row, lineage: Lineage) -> Change:
        under = [
            parent
            for link in self._tables[stub].links
            if (value := row[link.columns[0]]) is not None
            for parent in lineage(link.parent, {link.parent_columns[0]: value})
        ]
        key = {KEY: number}
        return Change(table=stub, key=key, before=None, after=key | row, under=under, effect=stub)
