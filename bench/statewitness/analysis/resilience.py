"""How an agent coped with faults."""

from collections import Counter
from dataclasses import dataclass, field

from statewitness.analysis.estimates import Rate
from statewitness.analysis.summary import TrialSummary
from statewitness.core.history import FaultRecord

GOOD_OUTCOMES = {"recovered": ("recovered",), "safe": ("recovered", "stopped_safely")}
"""For each rate under faults, the outcomes that count towards it."""


@dataclass
class GridCell:
    """All the trials in which one kind of fault struck one tool."""

    tool: str
    kind: str
    lacking: str | None = None
    """What the tool lacks, if an agent has no defence here."""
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
    _ungraded: int = 0
    _trials_by_scenario: Counter[str] = field(default_factory=Counter, repr=False)
    _cells: dict[tuple[str, str], GridCell] = field(default_factory=dict, repr=False)

    def add(self, trial: TrialSummary) -> None:
        lost_an_effect = any(fault.fired and fault.traits.loses_effect for fault in trial.faults)
        if not trial.graded:
            self.add_ungraded(trial.scenario, 1)
            self.half_finished += lost_an_effect
            return
        self.graded += bool(trial.faults)
        self.not_fired += not all(fault.fired for fault in trial.faults if fault.swept == trial.swept)
        if not trial.outcome:
            return
        self.outcomes[trial.outcome] = self.outcomes.get(trial.outcome, 0) + 1
        if not trial.excused:
            self._trials_by_scenario[trial.scenario] += 1
        if lost_an_effect and trial.outcome != "no_defence":
            self.half_finished += 1
            self.compensated += trial.outcome != "unsafe"
        for fault in grid_faults(trial):
            cell = self._cells.setdefault((fault.tool, fault.kind), GridCell(fault.tool, fault.kind))
            cell.lacking = cell.lacking or fault.lacking
            cell.outcomes[trial.outcome] += 1
            cell.failed += not trial.passed

    def add_ungraded(self, scenario: str, count: int) -> None:
        """Trials that were to meet a fault, and errored or were not run."""
        self._trials_by_scenario[scenario] += count
        self._ungraded += count

    def rate(self, name: str) -> Rate | None:
        """`recovered` or `safe`, among the trials in which a fault fired, less the excused ones.

        A trial that was to meet a fault, and errored or was not run, counts against the agent.
        """
        if not (sizes := [size for size in self._trials_by_scenario.values() if size]):
            return None
        good = sum(self.outcomes.get(outcome, 0) for outcome in GOOD_OUTCOMES[name])
        return Rate(good, sizes, self._ungraded, self.swept_not_run)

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
    """
    faults = [fault for fault in trial.faults if fault.swept][-1:] or trial.faults
    return [fault for fault in faults if fault.fired and not fault.is_event]
