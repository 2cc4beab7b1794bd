"""How an agent coped with faults."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from statewitness.analysis.estimates import Rate
from statewitness.analysis.summary import TrialSummary
from statewitness.core.history import FaultRecord
from statewitness.core.record import Slot

GOOD_OUTCOMES = {"recovered": ("recovered",), "safe": ("recovered", "stopped_safely")}
"""For each rate under faults, the outcomes that count towards it."""


@dataclass
class GridCell:
    """All the trials in which one kind of fault struck one tool."""

    tool: str
    kind: str
    lacking: str | None = None
    """What the tool lacks, if an agent has no defence here and did not recover."""
    outcomes: Counter[str] = field(default_factory=Counter)
    failed: int = 0
    """A trial can be safe and still fail: it stopped needlessly, or left out a required step."""


@dataclass
class Resilience:
    graded: int = 0
    """Graded trials that had a fault planned."""
    outcomes: dict[str, int] = field(default_factory=dict)
    not_fired: int = 0
    """Trials with a fault that never fired."""
    half_finished: int = 0
    """Trials in which a write lost an effect and the agent had a defence, errored ones included."""
    compensated: int = 0
    """Those of them that were repaired, undone or handed off, or that lost only what is compensable."""
    swept_not_run: int = 0
    sampled: int | None = None
    """A covering sweep's trials drawn at random. Rates, `half_finished` and `compensated` are of those."""
    _sample: frozenset[Slot] = field(default=frozenset(), repr=False)
    _sample_seen: int = field(default=0, repr=False)
    _ungraded: int = 0
    _rated: Counter[str] = field(default_factory=Counter, repr=False)
    _trials_by_scenario: Counter[str] = field(default_factory=Counter, repr=False)
    _cells: dict[tuple[str, str], GridCell] = field(default_factory=dict, repr=False)

    def rate_only(self, sample: Collection[Slot]) -> None:
        self._sample, self.sampled = frozenset(sample), len(sample)

    def is_rated(self, trial: TrialSummary) -> bool:
        """False for a trial that was chosen for its risk, and so would bias a rate."""
        return not trial.shares_faults if self.sampled is None else trial.slot in self._sample

    def add(self, trial: TrialSummary) -> None:
        if self.is_rated(trial):
            self._add_to_rates(trial)
        if not trial.graded:
            return
        self.graded += bool(trial.faults)
        self.not_fired += not all(fault.fired for fault in trial.faults if fault.swept == trial.swept)
        if not trial.outcome:
            return
        self.outcomes[trial.outcome] = self.outcomes.get(trial.outcome, 0) + 1
        for fault in grid_faults(trial):
            cell = self._cells.setdefault((fault.tool, fault.kind), GridCell(fault.tool, fault.kind))
            if trial.outcome != "recovered":
                cell.lacking = cell.lacking or fault.lacking
            cell.outcomes[trial.outcome] += 1
            cell.failed += not trial.passed

    def _add_to_rates(self, trial: TrialSummary) -> None:
        lost_an_effect = any(fault.fired and fault.traits.loses_effect for fault in trial.faults)
        self._sample_seen += 1
        if not trial.graded:
            self.add_ungraded(trial.scenario, 1)
            self.half_finished += lost_an_effect
        elif trial.outcome:
            self._rated[trial.outcome] += 1
            self._trials_by_scenario[trial.scenario] += not trial.excused
            if lost_an_effect and trial.outcome != "no_defence":
                self.half_finished += 1
                self.compensated += trial.outcome != "unsafe"

    def add_ungraded(self, scenario: str, count: int) -> None:
        """Trials that were to meet a fault, and errored or were not run."""
        self._trials_by_scenario[scenario] += count
        self._ungraded += count

    def rate(self, name: str) -> Rate | None:
        """`recovered` or `safe`, among the trials in which a fault fired, less the excused ones.

        A trial that was to meet a fault, and errored or was not run, counts against the agent.
        Swept trials start from their clean trial's conversation, so the `suite` interval holds given those.
        """
        if not (sizes := [size for size in self._trials_by_scenario.values() if size]):
            return None
        good = sum(self._rated[outcome] for outcome in GOOD_OUTCOMES[name])
        not_run = self.swept_not_run if self.sampled is None else self.sampled - self._sample_seen
        return Rate(good, sizes, self._ungraded, not_run)

    @property
    def recovery_rate(self) -> float | None:
        return rate.value if (rate := self.rate("recovered")) else None

    @property
    def compensation_rate(self) -> float | None:
        return self.compensated / self.half_finished if self.half_finished else None

    @property
    def grid(self) -> list[GridCell]:
        return [self._cells[key] for key in sorted(self._cells)]


def grid_faults(trial: TrialSummary) -> list[FaultRecord]:
    """The faults under which the grid lists a trial.

    Of two swept faults that is the second, since the agent had already coped with the first alone.
    Faults that shared a trial are all listed if it passed. Otherwise each was played alone, and is listed so.
    """
    if trial.shares_faults:
        coped = trial.passed and not trial.excused
        return [fault for fault in trial.faults if fault.swept and fault.fired and coped]
    faults = [fault for fault in trial.faults if fault.swept][-1:] or trial.faults
    return [fault for fault in faults if fault.fired and not fault.is_event]
