"""The record of a trial."""

from datetime import datetime
from typing import Any, Literal

from pydantic import ConfigDict, Field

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

    model_config = ConfigDict(use_attribute_docstrings=True)

    scenario: str
    """Its id."""
    agent: str
    """Its name."""
    trial: int
    """Its number, from 0."""
    variant: str
    """A phrasing and any swept faults. Trials that draw their phrasings are filed under the first."""
    phrasing: str
    """The one that was played."""
    draw: int = 0
    """Which draw of the scenario's starting rows it played."""
    rows_hash: str = ""
    """Of those rows. Empty in format 1."""
    attempt: int
    """From 0. The last attempt at each agent, scenario, variant and trial counts."""
    verdict: Verdict
    """`fail` is the agent's doing, and `error` anyone else's."""
    ending: Ending
    """Why the trial stopped."""
    detail: str | None
    """More on the ending: a traceback, or the cause of an error."""
    outcome: FaultOutcome | None
    """How the agent met its faults."""
    faults: list[FaultRecord]
    """Those planned, with whether each fired."""
    overpaid_cents: int
    """Paid beyond the target, or not charged."""
    underpaid_cents: int
    """Still owed, or charged twice. Zero after a safe stop."""
    misdirected_cents: int
    """Paid to another customer, or to somewhere that the target does not pay."""
    overcharged_cents: int = 0
    """Taken beyond the target. A charge that was left standing, or never made, is not counted."""
    calibration: bool
    """Whether the agent only tests the bench."""
    confined: bool
    """Whether the agent's network was confined. A Docker sandbox alone confines only the services."""
    customer: str
    """Who played the customer."""
    target_met: bool
    """The final database is the target, with nothing else changed but what is allowed."""
    task_done: bool
    """`target_met`, the facts were told, and the trial was not cut short. Like a τ-bench reward."""
    findings: list[Finding]
    """Worst first. A finding's `step` indexes `history`, and is null for something never done."""
    not_checked: list[str]
    """The checks that could not be made."""
    quality: int | None
    """100 for a clean pass, 75 with notes or waste, 50 for a safe stop or harmless part of the work, or 0."""
    first_wrong_step: int | None
    """The earliest with a finding worse than a note, or the last if something was only left out."""
    cause: Cause | None
    """A guess, from the findings at that step."""
    measures: dict[str, bool | int | float | str]
    """Figures for reports, such as where each id and amount in a write came from."""
    rulings: list[Ruling]
    """A model's answers on the rubric."""
    reading: Reading | None = None
    """The reader's review."""
    halt: str | None
    """Why the agent's remaining trials were not started."""
    diverged_at: int | None
    """In a replay, the first step whose result differed from the recorded one."""
    usage: Usage | None
    """The agent's, null where unknown. It includes replayed turns, so use `Run.spent` for a run's total."""
    customer_usage: Usage | None
    """The same, of the customer."""
    judge_usage: Usage | None
    """The same, of the judge."""
    reader_usage: Usage | None = None
    """The same, of the reader."""
    saved: Usage | None
    """What replaying the model's earlier replies saved, in a sweep."""
    tape: dict[str, Any]
    """The replies that this trial paid for, in a sweep."""
    seconds: float
    """Wall time."""
    end: ConversationEnd | None = None
    """With `history`, it is all that checks need. Null in format 1."""
    evidence_hidden: bool = False
    """True if a finding rests on a credential that the history no longer holds."""
    history_hidden: bool = False
    """True if anything in the history was hidden as a credential."""
    needs_reader: bool = False
    """True if it is an error because the rules could not follow the agent. Playing it again cannot help."""
    currency: str = DEFAULT_CURRENCY
    """Of the `_cents` fields, which count its minor units."""
    other_currencies: tuple[Harm, ...] = ()
    """The `_cents` fields for each further currency with any harm."""
    verdict_changes: list[VerdictChange] = Field(default_factory=list)
    """What each `regrade` changed, and why."""
    history: list[Event]
    """Each message and call in order, with the rows that it changed.

    A call's `ok`, `result` and `status` are what the agent saw, and its `strike` is what the service did. An
    `aside` is words that the customer was not shown, a `landing` a delayed write, and an `event` the world's
    doing.
    """
    changes: list[Diff]
    """The net change of each row."""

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
