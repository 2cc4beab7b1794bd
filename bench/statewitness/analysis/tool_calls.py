"""Figures that need the trials' histories: each tool's calls, and each customer's language."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NotRequired

from pydantic import BaseModel
from typing_extensions import TypedDict

from statewitness.analysis.figures import Figure, FigureBuilder
from statewitness.analysis.summary import Group
from statewitness.core.record import Slot
from statewitness.scenario.script import HAN
from statewitness.store.folder import RunFolder
from statewitness_sandbox.contracts.messages import Fault
from statewitness_sandbox.faults.proxy import CALL_SECONDS
from statewitness_sandbox.faults.registry import traits_of
from statewitness_sandbox.faults.wire.timeouts import TIMEOUT_SECONDS

NO_SUCH_TOOL = "(no such tool)"


class _Fault(TypedDict):
    kind: str
    seconds: NotRequired[float | None]


class _InjectedFault(TypedDict):
    fault: _Fault


class _Event(TypedDict, total=False):
    kind: str
    speaker: str
    text: str
    tool: str
    ok: bool
    at: str | None
    result: Any
    strike: _InjectedFault | None


class RecordedHistory(BaseModel):
    """A record's history, without the rows that changed."""

    history: list[_Event]

    @property
    def language(self) -> str | None:
        opening = next((each["text"] for each in self.history if each.get("speaker") == "customer"), None)
        return None if opening is None else "zh" if HAN.search(opening) else "en"


@dataclass(frozen=True)
class CallSummary:
    step: int
    tool: str
    error: str | None
    fault: str | None
    retry: bool
    """The last call of the same tool had failed."""
    seconds: float
    """Virtual: the service's usual time, and what a fault added."""


def calls_of(record: RecordedHistory) -> Iterator[CallSummary]:
    failed: dict[str, bool] = {}
    for step, event in enumerate(record.history):
        if event["kind"] == "call":
            tool, strike = event["tool"], event.get("strike")
            error = None if event["ok"] else str(event["result"]["error"])
            kind, seconds = None, CALL_SECONDS if event.get("at") else 0
            if strike:
                kind = strike["fault"]["kind"]
                seconds += traits_of(kind).delay(Fault(**strike["fault"]))
                if error == "timeout":
                    seconds += TIMEOUT_SECONDS
            yield CallSummary(step, tool, error, kind, failed.get(tool, False), seconds)
            failed[tool] = error is not None


@dataclass(frozen=True)
class ToolFigures:
    """Over all trials, swept ones included."""

    calls: Figure
    failures: Figure
    retries: Figure
    injected: int
    """Calls that a fault struck."""
    errors: dict[str, int]
    mean_seconds: float
    max_seconds: float


@dataclass
class _Counts:
    calls: Counter[Slot] = field(default_factory=Counter)
    failures: Counter[Slot] = field(default_factory=Counter)
    retries: Counter[Slot] = field(default_factory=Counter)
    errors: Counter[str] = field(default_factory=Counter)
    seconds: Counter[float] = field(default_factory=Counter)
    injected: int = 0

    def add(self, slot: Slot, call: CallSummary) -> None:
        self.calls[slot] += 1
        self.seconds[call.seconds] += 1
        self.injected += call.fault is not None
        if call.retry:
            self.retries[slot] += 1
        if call.error is not None:
            self.failures[slot] += 1
            self.errors[call.error] += 1


def read_histories(
    folder: RunFolder, figures: FigureBuilder
) -> tuple[dict[str, ToolFigures], dict[Group, str]]:
    """One pass over the agent's records, holding one at a time."""
    trials = sorted(figures.sample.trials, key=lambda trial: trial.offset)
    records = folder.read_at((trial.offset for trial in trials), RecordedHistory.model_validate_json)
    tools: dict[str, _Counts] = defaultdict(_Counts)
    languages: dict[Group, str] = {}
    for trial, record in zip(trials, records, strict=True):
        if (trial.scenario, trial.phrasing) not in languages and (language := record.language):
            languages[trial.scenario, trial.phrasing] = language
        for call in calls_of(record):
            # An agent can make up any number of names.
            tools[NO_SUCH_TOOL if call.error == "unknown_tool" else call.tool].add(trial.slot, call)
    return {name: _figures(figures, tools[name]) for name in sorted(tools)}, languages


def _figures(figures: FigureBuilder, counts: _Counts) -> ToolFigures:
    calls, failures, retries = (
        figures.count(list(each), each.total()) for each in (counts.calls, counts.failures, counts.retries)
    )
    mean = sum(seconds * times for seconds, times in counts.seconds.items()) / calls.value
    errors = dict(counts.errors.most_common())
    return ToolFigures(calls, failures, retries, counts.injected, errors, mean, max(counts.seconds))
