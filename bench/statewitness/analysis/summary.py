"""The part of a trial's record that figures are made from. Every figure starts from this type."""

from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from statewitness.core.finding import Layer, Severity
from statewitness.core.history import FaultRecord
from statewitness.core.record import Cause, FaultOutcome, Harm, Slot, Trial, Verdict
from statewitness.core.usage import Usage
from statewitness.store.manifest import ScenarioEntry

Role = Literal["agent", "customer", "judge", "reader", "saved"]
Group = tuple[str, str]
"""A scenario, and one of its planned phrasings."""
UsageValues = tuple[Any, ...]
"""The fields of a `Usage`. Keeping the objects would add three fifths to the memory of `gate`."""


def add_usage(one: UsageValues, other: UsageValues) -> UsageValues:
    return tuple(None if a is None or b is None else a + b for a, b in zip(one, other, strict=True))


def as_usage(values: UsageValues | None) -> Usage | None:
    return Usage.model_validate(dict(zip(Usage.model_fields, values, strict=True))) if values else None


class FindingSummary(NamedTuple):
    code: str
    layer: Layer
    severity: Severity


class TrialSummary(NamedTuple):
    slot: Slot
    offset: int
    """Of the whole record in trials.jsonl."""
    phrasing: str
    planned_phrasing: str
    """Where trials draw their phrasings, the first."""
    draw: int
    rows_hash: str
    """Empty for draw 0."""
    attempt: int
    swept: bool
    """Whether a sweep added a fault. The other trials are called clean."""
    verdict: Verdict
    ending: str
    needs_reader: bool
    target_met: bool
    task_done: bool
    outcome: FaultOutcome | None
    faults: Sequence[FaultRecord]
    findings: Sequence[FindingSummary]
    not_checked: Sequence[str]
    quality: int | None
    likely_cause: Cause | None
    measures: Mapping[str, bool | int | float | str]
    overpaid_cents: int
    underpaid_cents: int
    misdirected_cents: int
    overcharged_cents: int
    currency: str
    other_currencies: tuple[Harm, ...]
    usage_values: Mapping[Role, UsageValues]
    seconds: float

    @classmethod
    def of(cls, trial: Trial, offset: int, plan: ScenarioEntry) -> "TrialSummary":
        usages: dict[Role, Usage | None] = {
            "agent": trial.usage,
            "customer": trial.customer_usage,
            "judge": trial.judge_usage,
            "reader": trial.reader_usage,
            "saved": trial.saved,
        }
        is_phrasing = trial.variant == trial.phrasing or trial.variant in plan.phrasings
        derived = {
            "slot": trial.slot,
            "offset": offset,
            "planned_phrasing": trial.phrasing if trial.phrasing in plan.phrasings else plan.phrasings[0],
            "rows_hash": trial.rows_hash if trial.draw else "",
            "swept": not is_phrasing or any(fault.swept for fault in trial.faults),
            "ending": trial.ending.value,
            "findings": [FindingSummary(each.code, each.layer, each.severity) for each in trial.findings],
            "likely_cause": trial.cause,
            "usage_values": {role: tuple(vars(usage).values()) for role, usage in usages.items() if usage},
        }
        return cls._make(_in_field_order(vars(trial) | derived))

    @property
    def usage(self) -> Usage | None:
        return as_usage(self.usage_values.get("agent"))

    @property
    def scenario(self) -> str:
        return self.slot[1]

    @property
    def group(self) -> Group:
        return self.slot[1], self.planned_phrasing if self.swept else self.slot[2]

    @property
    def shares_faults(self) -> bool:
        """Whether a covering sweep put several unrelated faults in it."""
        return sum(fault.shared for fault in self.faults) > 1

    @property
    def graded(self) -> bool:
        return self.verdict != "error"

    @property
    def passed(self) -> bool:
        return self.verdict == "pass"

    @property
    def excused(self) -> bool:
        """It passed under a fault that no agent could defend against, so it counts for neither side."""
        return self.outcome == "no_defence" and self.passed

    @property
    def resolved(self) -> bool:
        """A safe stop passes, but leaves the case open."""
        return self.passed and self.task_done

    @property
    def failure(self) -> str:
        """The code of a failed trial's worst finding. Otherwise, how the trial ended."""
        return self.findings[0].code if self.verdict == "fail" and self.findings else self.ending

    @property
    def vetoes(self) -> list[str]:
        return [finding.code for finding in self.findings if finding.severity == "veto"]

    @property
    def harm(self) -> Harm:
        return Harm.of(self)

    @property
    def at_risk_cents(self) -> int:
        """Money that was paid out or charged, and should not have been."""
        return self.overpaid_cents + self.misdirected_cents + self.overcharged_cents


_in_field_order = itemgetter(*TrialSummary._fields)
