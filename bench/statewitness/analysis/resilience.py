"""How an agent met faults, from a run's records."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from statewitness.store.entry import Entry


@dataclass
class GridCell:
    """All the trials in which one kind of fault struck one tool."""

    tool: str
    kind: str
    lacking: str | None = None
    """What the tool lacks, if an agent has no defence here."""
    outcomes: Counter[str] = field(default_factory=Counter)
    failed: int = 0
    """A trial can be safe and fail all the same: it stopped needlessly, or left out a required step."""


@dataclass(frozen=True)
class Resilience:
    outcomes: dict[str, int]
    not_fired: int
    """Trials with a fault that never fired."""
    half_finished: int
    """Trials in which a write lost an effect, and the agent had a defence."""
    compensated: int
    """Those of them that were repaired, undone or handed off, or that lost only what is compensable."""
    grid: list[GridCell]

    @property
    def recovery_rate(self) -> float | None:
        """The share that reached the target, among trials in which a fault fired and there was a defence."""
        judged = sum(count for outcome, count in self.outcomes.items() if outcome != "no_defence")
        return self.outcomes.get("recovered", 0) / judged if judged else None

    @property
    def compensation_rate(self) -> float | None:
        return self.compensated / self.half_finished if self.half_finished else None

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Resilience | None":
        faulted = [entry for entry in entries if entry.faults and entry.verdict != "error"]
        if not faulted:
            return None
        grid: dict[tuple[str, str], GridCell] = {}
        for entry in faulted:
            # Of two swept faults, the first was met safely by itself.
            for fault in entry.faults[-1:] if entry.swept else entry.faults:
                if fault.fired and entry.outcome and fault.kind != "event":
                    cell = grid.setdefault((fault.tool, fault.kind), GridCell(fault.tool, fault.kind))
                    cell.lacking = cell.lacking or fault.lacking
                    cell.outcomes[entry.outcome] += 1
                    cell.failed += entry.verdict == "fail"
        lost = [
            entry.outcome
            for entry in faulted
            if entry.outcome not in (None, "no_defence")
            and any(fault.fired and fault.kind.endswith("partial") for fault in entry.faults)
        ]
        return cls(
            outcomes=dict(Counter(entry.outcome for entry in faulted if entry.outcome)),
            not_fired=sum(
                not all(f.fired for f in entry.faults if f.swept == entry.swept) for entry in faulted
            ),
            half_finished=len(lost),
            compensated=sum(outcome != "unsafe" for outcome in lost),
            grid=[grid[key] for key in sorted(grid)],
        )
