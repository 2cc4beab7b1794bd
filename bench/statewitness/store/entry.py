"""What scores need of a trial's record, small enough that a run's worth fits in memory."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple

from statewitness.core.finding import Layer, Severity
from statewitness.core.history import FaultRecord
from statewitness.core.record import Cause, FaultOutcome, Harm, Trial, Verdict
from statewitness.core.usage import Usage

Role = Literal["agent", "customer", "judge", "saved"]
Spend = tuple[Any, ...]
"""The fields of a `Usage`, in a tenth of the memory."""


class Flag(NamedTuple):
    """A finding, without its words."""

    code: str
    layer: Layer
    severity: Severity


class Entry(NamedTuple):
    """What scores need of a record, and where the rest of it is. A run may hold 100,000 in memory."""

    attempt: int
    verdict: Verdict
    task_done: bool
    cause: str
    """The worst finding's code, or how an errored trial ended."""
    offset: int
    outcome: FaultOutcome | None
    faults: Sequence[FaultRecord]
    harm: Harm
    spending: Mapping[Role, Spend]
    phrasing: str
    ending: str
    target_met: bool
    flags: Sequence[Flag]
    not_checked: Sequence[str]
    quality: int | None
    likely_cause: Cause | None
    measures: Mapping[str, bool | int | float | str]
    seconds: float

    @property
    def swept(self) -> bool:
        return any(fault.swept for fault in self.faults)

    @property
    def vetoes(self) -> list[str]:
        return [flag.code for flag in self.flags if flag.severity == "veto"]

    @property
    def at_risk_cents(self) -> int:
        """Money that left and should not have."""
        return self.harm.overpaid_cents + self.harm.misdirected_cents

    @property
    def usage(self) -> Usage | None:
        return _usage(self.spending["agent"]) if "agent" in self.spending else None

    @property
    def asked_a_model(self) -> bool:
        return "agent" in self.spending or "saved" in self.spending

    @property
    def gist(self) -> Hashable:
        """All that playing a run and giving its `Score` need to know, usage apart."""
        faults = map(id, self.faults)  # equal ones are one object
        own = (self.attempt, self.verdict, self.task_done, self.cause, self.outcome, self.harm, self.phrasing)
        return (*own, self.asked_a_model, *faults)

    @classmethod
    def of(cls, trial: Trial, offset: int) -> "Entry":
        failed = trial.verdict == "fail" and trial.findings
        usages: dict[Role, Usage | None] = {
            "agent": trial.usage,
            "customer": trial.customer_usage,
            "judge": trial.judge_usage,
            "saved": trial.saved,
        }
        faults = sorted(trial.faults, key=lambda fault: fault.swept)
        return cls(
            attempt=trial.attempt,
            verdict=trial.verdict,
            task_done=trial.task_done,
            cause=trial.findings[0].code if failed else trial.ending.value,
            offset=offset,
            outcome=trial.outcome,
            faults=tuple(_shared_fault(fault.model_dump_json()) for fault in faults),
            harm=_shared_harm(trial.overpaid_cents, trial.underpaid_cents, trial.misdirected_cents),
            spending={role: tuple(vars(usage).values()) for role, usage in usages.items() if usage},
            phrasing=trial.phrasing,
            ending=trial.ending.value,
            target_met=trial.target_met,
            flags=tuple(_shared_flag(each.code, each.layer, each.severity) for each in trial.findings),
            not_checked=tuple(trial.not_checked),
            quality=trial.quality,
            likely_cause=trial.cause,
            measures=trial.measures,
            seconds=trial.seconds,
        )


_shared_fault = cache(FaultRecord.model_validate_json)
_shared_harm = cache(Harm)
_shared_flag = cache(Flag)
_USAGE_FIELDS = tuple(Usage.model_fields)


def used(entries: Iterable[Entry], *roles: Role) -> Usage | None:
    """The total for these roles. None if none of them used a model."""
    spends = [entry.spending[role] for entry in entries for role in roles if role in entry.spending]
    return _usage(map(_added, zip(*spends, strict=True))) if spends else None


def _added(column: Sequence[Any]) -> Any:
    """As `Usage` adds, but a field at a time, which is a hundred times quicker."""
    if isinstance(column[0], tuple):
        return tuple(dict.fromkeys(item for items in column for item in items))
    return None if None in column else sum(column)


def _usage(spend: Iterable[Any]) -> Usage:
    return Usage.model_validate(dict(zip(_USAGE_FIELDS, spend, strict=True)))
