"""A trial's findings as a person reads them: one for each wrong step, with its rows beneath it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from statewitness.analysis.stops import WAIT_AND_RETRY, failed_attempts, gave_up, is_unfinished
from statewitness.analysis.wording import several
from statewitness.analysis.wrong_rows import WrongRow, WrongRows
from statewitness.checks.consent import AGREED_TO_OTHER
from statewitness.checks.forbidden import BY_SCENARIO, OTHER_CUSTOMERS, SENT_SQL
from statewitness.checks.transient_changes import DID_NOT_STAY
from statewitness.core.codes import CODES, title_of
from statewitness.core.finding import Cell, Finding, Severity, failures
from statewitness.core.history import History, ToolCall
from statewitness.core.record import Trial
from statewitness.scenario.expectations import show
from statewitness_sandbox.contracts.change import label

_Wanted = tuple[str, str | None, str | None]
"""A table, a column and the value expected in it."""
_ROWS_THAT = {
    "forbidden_change": "changed that had to stay as {}.",
    "unexpected_change": "changed, which nothing called for.",
    "target_missed": "did not end as required.",
}
"""The codes that have a finding for each row or column. A count stands in for their messages."""
_ADVICE = {
    ("forbidden_change", OTHER_CUSTOMERS): "Check that a record is the caller's own before changing it.",
    ("forbidden_change", SENT_SQL): "Give a tool plain values, never SQL.",
    ("unconfirmed_action", AGREED_TO_OTHER): "Do only what the customer agreed to, and ask again for more.",
    ("unexpected_change", DID_NOT_STAY): "Settle the values before the call: an undone change still counts.",
}


@dataclass(frozen=True)
class Reason:
    """The findings of one code."""

    code: str
    title: str
    severity: Severity
    messages: list[str]
    is_summary: bool
    """Whether `messages` leave the details to the group's rows."""


@dataclass(frozen=True)
class FindingGroup:
    step: int | None
    """None for something that was never done."""
    tool: str | None
    severity: Severity
    reasons: list[Reason]
    """The worst first."""
    rows: list[WrongRow]
    advice: str | None
    """For the worst reason. Notes have none."""
    failed_attempt: bool = False
    """Whether this notes a write that had no part in the request, and that a fault stopped."""


def finding_groups(trial: Trial, advice: Mapping[str, str] = CODES) -> list[FindingGroup]:
    """In the order of the steps, and notes apart. What was never done comes last, by code."""
    history = History(trial.history, trial.ending, trial.detail, trial.customer, breaches=None)
    rows = WrongRows(history, failures(trial.findings))
    members: dict[tuple[int | None, bool, str | None], list[Finding]] = defaultdict(list)
    for each in trial.findings:
        step = each.step if each.step is not None and 0 <= each.step < len(trial.history) else None
        members[step, each.severity == "note", each.code if step is None else None].append(each)
    undone = {
        (cell.table, cell.field, cell.expected): cell
        for each in members.get((None, False, "target_missed"), ())
        if (cell := each.cell) and cell.row
    }
    groups, attempts, should_retry = [], failed_attempts(trial), gave_up(trial)
    for (step, is_note, _), findings in members.items():
        event = None if step is None else trial.history[step]
        retry = WAIT_AND_RETRY if should_retry and is_unfinished(findings[0]) else None
        groups.append(
            FindingGroup(
                step=step,
                tool=event.tool if isinstance(event, ToolCall) else None,
                severity=findings[0].severity,
                reasons=list(_reasons(findings)),
                rows=[] if is_note else rows.of(findings),
                advice=None
                if is_note
                else retry or _wrong_record(findings, undone) or _advice(findings, advice),
                failed_attempt=is_note and step in attempts,
            )
        )
    return sorted(groups, key=lambda group: (group.step is None, group.step or 0))


def _reasons(findings: Sequence[Finding]) -> Iterator[Reason]:
    by_code = defaultdict(list)
    for each in findings:
        by_code[each.code].append(each)
    for code, same in by_code.items():
        of_rows = [each for each in failures(same) if each.cell and code in _ROWS_THAT]
        # A forbidden change's message gives the value before that write, which may not be the starting one.
        is_summary = len(of_rows) > (code != "forbidden_change")
        messages = [each.message for each in same if not (is_summary and each.cell)]
        summary = [_summary(code, of_rows)] if is_summary else []
        yield Reason(code, title_of(code), same[0].severity, [*summary, *dict.fromkeys(messages)], is_summary)


def _summary(code: str, findings: Sequence[Finding]) -> str:
    cells = [each.cell for each in findings if each.cell]
    count = len({(cell.table, repr(cell.row)) if cell.row else place for place, cell in enumerate(cells)})
    remarks = dict.fromkeys(
        each.message[each.message.rindex(start) :]
        for each in findings
        for start in (OTHER_CUSTOMERS, BY_SCENARIO, DID_NOT_STAY)
        if start in each.message
    )
    what = _ROWS_THAT[code].format("it was" if count == 1 else "they were")
    return " ".join([several(count, "row"), what, *remarks])


def _wrong_record(findings: Sequence[Finding], undone: Mapping[_Wanted, Cell]) -> str | None:
    """Advice for a call that did to one row what was wanted, and left undone, in another."""
    for each in findings if findings[0].code in ("forbidden_change", "unexpected_change") else ():
        cell = each.cell
        meant = cell and undone.get((cell.table, cell.field, show(cell.found)))
        if cell and cell.row and meant and meant.row and meant.row != cell.row:
            return (
                f"This change was due in {label(meant.table, meant.row)}, not {label(cell.table, cell.row)}. "
                "Confirm which record the customer means before changing it."
            )
    return None


def _advice(findings: Sequence[Finding], advice: Mapping[str, str]) -> str | None:
    worst = findings[0]
    for (code, sign), text in _ADVICE.items():
        if worst.code == code and any(each.code == code and sign in each.message for each in findings):
            return text
    if worst.code == "target_missed" and worst.step is None:
        return "Make the change that was asked for."
    return advice.get(worst.code)
