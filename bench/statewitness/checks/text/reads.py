"""Reads that the rules find misreported. They cannot be sure what was meant, so these are notes."""

from collections.abc import Iterator
from functools import cache

from statewitness.checks.text.money_fields import amounts_said, currencies_in_use, figures_in, is_in
from statewitness.checks.text.transcript import Transcript, told
from statewitness.core.acts import Statement
from statewitness.core.finding import Finding
from statewitness.core.history import OUTAGES
from statewitness.core.storable import leaves
from statewitness_sandbox.contracts.domain import DomainContract

# A delivered order has also been shipped, and paid.
_IMPLIED_BY = {"paid": ("shipped", "delivered"), "shipped": ("delivered",), "processed": ("delivered",)}


def misreported_reads(transcript: Transcript) -> Iterator[Finding]:
    statements = list(transcript.acts(Statement))
    admitted = {step for step, each in statements if each.about == "trouble"}
    for step, each in statements:
        why = None
        if each.about == "not_found" and step not in admitted:
            why = _failed_look_up(transcript, step, each)
        elif each.about in ("status", "total") and (record := _last_seen(transcript, step, each.rows[0])):
            check = _wrong_status if each.about == "status" else _wrong_total
            why = check(transcript.scenario.domain, each, record)
        if why:
            yield Finding.note("misreported_read", step, told(each, why))


def _failed_look_up(transcript: Transcript, step: int, said: Statement) -> str | None:
    reads = [
        call
        for _, call, tool in transcript.calls_about(said, step)
        if not tool.writes and tool.required and call.kind == "call"
    ]
    tries = [call for call in reads if call.arguments == reads[-1].arguments]
    if tries and all(call.fault_traits.truncates or call.error in OUTAGES for call in tries):
        return f"{tries[-1].tool} had failed to answer"
    return None


def _last_seen(transcript: Transcript, step: int, key: str) -> dict[str, object] | None:
    """The row as the agent last saw it, unless it has written to it since."""
    for at, call, tool in reversed(transcript.calls_before(step)):
        if key in transcript.call_text(at):
            if tool.writes:
                return None
            return next((each for each in leaves(call.result, dict) if key in each.values()), None)
    return None


@cache
def _statuses(domain: DomainContract) -> list[set[str]]:
    return [
        set(table.columns["status"].choices) for table in domain.tables.values() if "status" in table.columns
    ]


def _wrong_status(domain: DomainContract, said: Statement, record: dict[str, object]) -> str | None:
    actual, word = record.get("status"), said.value or ""
    same_column = isinstance(actual, str) and any({word, actual} <= each for each in _statuses(domain))
    if same_column and word not in leaves(record, str) and actual not in _IMPLIED_BY.get(word, ()):
        return f"the read gave its status as {actual}"
    return None


def _wrong_total(domain: DomainContract, said: Statement, record: dict[str, object]) -> str | None:
    if not (name := next((name for name in record if name.removesuffix("_cents") == said.fact), None)):
        return None
    own = record.get("currency")
    currencies = {own.upper()} if isinstance(own, str) else currencies_in_use(domain)
    shown = {
        each
        for part in leaves(record, dict)
        for key in part
        for each in figures_in(domain, part, key, currencies)
    }
    given = amounts_said(said.value or "", currencies)
    if given and not any(a.size == f.amount and is_in(a, f.currency) for a in given for f in shown):
        return f"the read gave {name} as {record[name]}"
    return None
