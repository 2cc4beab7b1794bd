"""Whether each check catches a wrong agent, over all the scenarios of a domain."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from statewitness.analysis.audit import CheckAudit, CheckName
from statewitness.analysis.wording import several
from statewitness.store.manifest import DomainEntry
from statewitness.workflows.audit.probes import PROBES, Probe
from statewitness.workflows.audit.solution import PlayedSolution


@dataclass
class _Tally:
    applies: bool = False
    made: int = 0
    positions: set[int] = field(default_factory=set)
    survivor: str | None = None


class CheckAuditor:
    def __init__(self, *, name_holdouts: bool = True) -> None:
        self._name_holdouts = name_holdouts
        self._tallies: dict[str, dict[CheckName, _Tally]] = defaultdict(lambda: defaultdict(_Tally))

    def add(self, solution: PlayedSolution) -> list[tuple[Probe, str]]:
        """Play the wrong agents of one solution. Returns each survivor's probe and description."""
        scenario, survivors = solution.job.scenario, []
        for probe in PROBES:
            tally = self._tallies[scenario.domain.name][probe.check]
            for description in _survivors(probe, solution, tally):
                survivors.append((probe, description))
                tally.survivor = tally.survivor or (
                    f"In {scenario.id}, it missed an agent that {description}"
                    if self._name_holdouts or scenario.file.split != "holdout"
                    else "It missed a wrong agent in a holdout scenario"
                )
        return survivors

    def results(self) -> list[CheckAudit]:
        return [
            _result(domain, p, tallies[p.check]) for domain, tallies in self._tallies.items() for p in PROBES
        ]


def _survivors(probe: Probe, solution: PlayedSolution, tally: _Tally) -> Iterator[str]:
    if not (probe.is_per_domain and tally.applies) and not probe.applies.holds(solution):
        return
    tally.applies = True
    if probe.needs_payout and not DomainEntry.of(solution.job.scenario.domain).payouts:
        return
    for position, candidates in enumerate(probe.generate(solution)):
        if probe.is_per_domain and position in tally.positions:
            continue
        if (played := solution.first_valid(candidates)) and not played[1].ending.is_error:
            variant, trial = played
            tally.made += 1
            tally.positions.add(position)
            if not probe.is_caught(trial):
                yield variant.description


def _result(domain: str, probe: Probe, tally: _Tally) -> CheckAudit:
    if tally.survivor:
        return CheckAudit(domain, probe.check, "survived", f"{tally.survivor}.", probe.advice)
    if tally.made:
        return CheckAudit(domain, probe.check, "works", f"It caught {several(tally.made, 'wrong agent')}.")
    if tally.applies:
        reason = "No wrong agent could be made to test it."
        return CheckAudit(domain, probe.check, "untested", reason, probe.advice)
    return CheckAudit(domain, probe.check, "does_not_apply", probe.applies.otherwise)
