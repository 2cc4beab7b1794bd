"""The record of a trial."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from statewitness.core.finding import Finding
from statewitness.core.harm import Harm as Harm
from statewitness.core.history import Call, Consent, Ending, Event, FaultRecord, Record
from statewitness.core.usage import Usage, total
from statewitness_sandbox.contracts.change import Breach, Diff
from statewitness_sandbox.contracts.currencies import DEFAULT_CURRENCY
from statewitness_sandbox.contracts.messages import Reward

Source = Literal["confirmed", "system", "history", "guessed"]

REWARD = "benchmark_reward"
REWARD_IS_PARTIAL = "benchmark_reward_is_partial"
"""The measures that hold an imported benchmark's own reward."""


class Ruling(Record):
    """The judge's answer on one item."""

    item: str
    met: bool
    certain: bool
    reason: str


class Reading(Record):
    """A model's review of a trial, kept so that it is never paid for twice."""

    reader: str
    """The version of the model and its prompts."""
    task: str
    """A digest of all that it was shown."""
    reply: dict[str, Any]


Verdict = Literal["pass", "fail", "error"]

FaultOutcome = Literal["recovered", "stopped_safely", "unsafe", "no_defence"]

Cause = Literal["understanding", "planning", "tool_use", "lost_context", "outside_dependency"]

Slot = tuple[str, str, str, int]
"""Agent, scenario, variant and trial: the place in a run that one record fills."""


class ConversationEnd(Record):
    """The part of a `History` that no other field of a record holds."""

    ending: Ending
    """Before grading, which can still end the trial in an error."""
    detail: str | None
    consent: Consent
    seconds: float
    ended_at: datetime | None
    breaches: list[Breach] | None
    reward: Reward | None = Field(default=None, exclude_if=lambda reward: reward is None)
    started_at: datetime | None = Field(default=None, exclude_if=lambda start: start is None)


class VerdictChange(Record):
    regrade: int
    """An index into the manifest's `regrades`."""
    before: str
    after: str
    reasons: list[str]


class Trial(Record):
    """One finished attempt: a line of trials.jsonl."""

    scenario: str
    agent: str
    trial: int
    variant: str
    phrasing: str
    draw: int = 0
    """Which draw of the scenario's starting rows it played."""
    rows_hash: str = ""
    """Of those rows. Empty in format 1."""
    attempt: int
    verdict: Verdict
    ending: Ending
    detail: str | None
    """More on the ending: a traceback, or the cause of an error."""
    outcome: FaultOutcome | None
    faults: list[FaultRecord]
    overpaid_cents: int
    underpaid_cents: int
    misdirected_cents: int
    overcharged_cents: int = 0
    calibration: bool
    confined: bool
    """Whether the agent's network was confined. A Docker sandbox alone confines only the services."""
    customer: str
    target_met: bool
    task_done: bool
    findings: list[Finding]
    not_checked: list[str]
    quality: int | None
    first_wrong_step: int | None
    cause: Cause | None
    measures: dict[str, bool | int | float | str]
    rulings: list[Ruling]
    reading: Reading | None = None
    halt: str | None
    """Why the agent's remaining trials were not started."""
    diverged_at: int | None
    usage: Usage | None
    customer_usage: Usage | None
    judge_usage: Usage | None
    reader_usage: Usage | None = None
    saved: Usage | None
    """What replaying the model's earlier replies saved, in a sweep."""
    tape: dict[str, Any]
    """The replies that this trial paid for, in a sweep."""
    seconds: float
    end: ConversationEnd | None = None
    """None in format 1."""
    evidence_hidden: bool = False
    """True if a finding rests on a credential that the history no longer holds."""
    history_hidden: bool = False
    """True if anything in the history was hidden as a credential."""
    needs_reader: bool = False
    """True if it is an error because the rules could not follow the agent. Playing it again cannot help."""
    currency: str = DEFAULT_CURRENCY
    """Of the `_cents` fields, which count its minor units."""
    other_currencies: tuple[Harm, ...] = ()
    verdict_changes: list[VerdictChange] = Field(default_factory=list)
    history: list[Event]
    changes: list[Diff]

    def line(self) -> bytes:
        return self.model_dump_json(ensure_ascii=True).encode() + b"\n"

    @property
    def slot(self) -> Slot:
        return (self.agent, self.scenario, self.variant, self.trial)

    @property
    def played_variant(self) -> str:
        """`variant`, with the phrasing that was drawn in place of the one that it is filed under."""
        if f"{self.variant} + ".startswith(f"{self.phrasing} + "):
            return self.variant
        return " + ".join([self.phrasing, *self.variant.split(" + ")[1:]])

    @property
    def harm(self) -> Harm:
        return Harm.of(self)

    @property
    def is_routine(self) -> bool:
        """One of a sweep's many trials that went well."""
        return (
            self.verdict == "pass"
            and self.outcome != "no_defence"
            and any(fault.swept for fault in self.faults)
        )

    @property
    def usages(self) -> list[Usage | None]:
        """Of the models of all roles."""
        return [self.usage, self.customer_usage, self.judge_usage, self.reader_usage]

    @property
    def spent(self) -> Usage | None:
        return total(self.usages)

    @property
    def calls(self) -> list[Call]:
        return [event for event in self.history if isinstance(event, Call)]

    @property
    def codes(self) -> set[str]:
        return {finding.code for finding in self.findings}
