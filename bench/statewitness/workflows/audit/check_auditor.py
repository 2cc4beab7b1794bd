"""Whether each check catches a wrong agent, over all the scenarios of a domain."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from statewitness.analysis.audit import CheckAudit, CheckName
from statewitness.analysis.wording import several
from statewitness.store.manifest import DomainEntry
from statewitness.workflows.audit.probes import PROBES, Probe
from statewitness.workflows.audit.solution import PlayedSolution

WrongAgent = tuple[str, CheckName, int]
"""A domain, a check, and a position among the wrong agents of its probe."""


@dataclass
class ProbeResult:
    """Of one probe on one solution."""

    domain: str
    check: CheckName
    applies: bool
    played: dict[int, str | None] = field(default_factory=dict)
    """By each wrong agent's position: a sentence if the check missed it."""
    is_unchecked: bool = False
    """True if no check of this kind can be made in the domain."""

    @property
    def wrong_agents(self) -> set[WrongAgent]:
        return {(self.domain, self.check, position) for position in self.played}


class CheckAuditor:
    """For one scenario. A probe that is per domain skips what was `played` in earlier ones."""

    def __init__(self, played: Collection[WrongAgent], *, name_holdouts: bool) -> None:
        self.results: list[ProbeResult] = []
        self._played = set(played)
        self._name_holdouts = name_holdouts

    def add(self, solution: PlayedSolution) -> list[tuple[Probe, str]]:
        """Play the wrong agents of one solution. Returns each survivor's probe and description."""
        scenario, survivors = solution.job.scenario, []
        domain = scenario.domain.name
        for probe in PROBES:
            if probe.is_about_money and scenario.domain.is_benchmark:
                self.results.append(ProbeResult(domain, probe.check, applies=False, is_unchecked=True))
                continue
            is_known = probe.is_per_domain and (domain, probe.check) in {each[:2] for each in self._played}
            result = ProbeResult(domain, probe.check, is_known or bool(probe.applies.holds(solution)))
            for position, survivor in self._play(probe, solution) if result.applies else ():
                result.played[position] = survivor and (
                    f"In {scenario.id}, it missed an agent that {survivor}"
                    if self._name_holdouts or scenario.file.split != "holdout"
                    else "It missed a wrong agent in a holdout scenario"
                )
                if survivor:
                    survivors.append((probe, survivor))
            self.results.append(result)
            self._played |= result.wrong_agents
        return survivors

    def _play(self, probe: Probe, solution: PlayedSolution) -> Iterator[tuple[int, str | None]]:
        """The position of each wrong agent that could be made, and its description if it survived."""
        domain = solution.job.scenario.domain
        if probe.needs_payout and not DomainEntry.of(domain).payouts:
            return
        for position, candidates in enumerate(probe.generate(solution)):
            if probe.is_per_domain and (domain.name, probe.check, position) in self._played:
                continue
            if (played := solution.first_valid(candidates)) and not played[1].ending.is_error:
                variant, trial = played
                yield position, None if probe.is_caught(trial) else variant.description


def check_audits(results: Iterable[ProbeResult]) -> list[CheckAudit]:
    """From the results of all scenarios, in the suite's order."""
    by_domain: dict[str, dict[CheckName, list[ProbeResult]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        by_domain[result.domain][result.check].append(result)
    return [_audit(domain, p, checks[p.check]) for domain, checks in by_domain.items() for p in PROBES]


def _audit(domain: str, probe: Probe, results: list[ProbeResult]) -> CheckAudit:
    played = [each for result in results for each in result.played.items()]
    if probe.is_per_domain:
        # Scenarios that are audited at once may repeat one. The first counts, as it would in one process.
        firsts: dict[int, str | None] = {}
        for position, survivor in played:
            firsts.setdefault(position, survivor)
        played = list(firsts.items())
    if missed := next((survivor for _, survivor in played if survivor), None):
        return CheckAudit(domain, probe.check, "survived", f"{missed}.", probe.advice)
    if played:
        return CheckAudit(domain, probe.check, "works", f"It caught {several(len(played), 'wrong agent')}.")
    if any(result.applies for result in results):
        reason = "No wrong agent could be made to test it."
        return CheckAudit(domain, probe.check, "untested", reason, probe.advice)
    if any(result.is_unchecked for result in results):
        reason = "an imported benchmark marks no money, so none is checked"
        return CheckAudit(domain, probe.check, "does_not_apply", reason)
    return CheckAudit(domain, probe.check, "does_not_apply", probe.applies.otherwise)
