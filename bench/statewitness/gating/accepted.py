"""Which failed trials a gate file's known failures cover, and what becomes of each entry."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.core.record import Slot
from statewitness.gating.entry_wording import applied, money_lost, numbered, titles, unused, written
from statewitness.gating.known_failure import ANY_FAULT, KnownFailure, fired_faults, fits_fault
from statewitness.gating.result import ExceptionStatus, GateException, GateVerdict, RuleResult

Entries = Mapping[int, KnownFailure]
"""By their place in the file."""
Covered = dict[int, list[TrialSummary]]

KNOWN_FAILURES = "known failures"
"""The rule that entries must keep to their dates and ceilings."""
_GONE = "no trial failed in that way"
_LAPSES = {
    ("expired", "inconclusive"): "past the expiry date",
    ("expired", "fail"): "past the expiry date",
    ("over_ceiling", "fail"): "over the ceiling on money",
    ("over_ceiling", "inconclusive"): "not known to be within the ceiling on money",
}


def failing_codes(trial: TrialSummary) -> set[str]:
    return {finding.code for finding in trial.findings if finding.severity != "note"}


def cover(entries: Entries, failed: Iterable[TrialSummary]) -> Covered:
    """The trials that each entry answers for, whatever its date and ceiling.

    That is the narrowest entry that covers a trial alone; or else all of those that cover it together.
    """
    by_scenario, covered = defaultdict(list), defaultdict(list)
    for index, entry in entries.items():
        for scenario in set(entry.scenario):
            by_scenario[scenario].append(index)
    for trial in failed:
        codes = failing_codes(trial)
        fitting = [index for index in by_scenario[trial.scenario] if _matches(entries[index], trial)]
        if alone := [index for index in fitting if codes <= {*entries[index].code}]:
            fitting = [min(alone, key=lambda i: (ANY_FAULT in entries[i].fault, len(entries[i].code)))]
        if codes <= {code for index in fitting for code in entries[index].code}:
            for index in fitting:
                covered[index].append(trial)
    return dict(covered)


def _matches(entry: KnownFailure, trial: TrialSummary) -> bool:
    return not failing_codes(trial).isdisjoint(entry.code) and entry.fits_faults(trial)


class _Fate(NamedTuple):
    """Entries with the same one are reported together."""

    status: ExceptionStatus
    text: str
    """Of an applied entry, its last day and reason. Of any other, what is said of it."""
    verdict: GateVerdict = "pass"


class Applied(NamedTuple):
    in_force: Entries
    listed: list[GateException]
    """What became of the entries. The `applied` ones hold the accepted trials."""
    lapsed: RuleResult | None
    """Against entries that are expired or over their ceiling, unless their failure is shown to be gone."""


@dataclass(frozen=True)
class Acceptance:
    """The entries, applied to one agent's failed trials."""

    entries: Sequence[KnownFailure]
    agent: str
    run_agents: Collection[str]
    graded: Mapping[str, Sequence[TrialSummary]]
    failed: Mapping[str, Sequence[TrialSummary]]
    """Both are by scenario, and have every scenario of the run."""
    uncounted: frozenset[int]
    """The offsets of the trials whose money is unknown."""
    today: date

    def apply(self) -> Applied:
        own = {index: entry for index, entry in enumerate(self.entries) if entry.is_for(self.agent)}
        live = {index: entry for index, entry in own.items() if entry.expires >= self.today}
        failed = [trial for trials in self.failed.values() for trial in trials]
        fates: dict[int, tuple[_Fate, Sequence[TrialSummary]]] = {}
        while True:  # the trials of an entry that is refused may fall to another
            covered = cover(live, failed)
            excesses = {i: why for i, trials in covered.items() if (why := self._excess(live[i], trials))}
            if not excesses:
                break
            for index, fate in excesses.items():
                fates[index] = fate, covered[index]
                del live[index]
        accepted = {trial.slot for trials in covered.values() for trial in trials}
        for index, entry in enumerate(self.entries):
            if index in covered:
                fates[index] = _Fate("applied", f"{entry.expires} {entry.reason}"), covered[index]
            elif index in own and index not in fates:
                fates[index] = self._unapplied(entry, accepted)
            elif index not in own and not any(map(entry.is_for, self.run_agents)):
                text = f"for {', '.join(entry.agent)}, which this run did not test"
                fates[index] = _Fate("unmatched", text), ()
        return Applied(live, list(self._listed(fates)), _lapsed(fates))

    def _unapplied(self, entry: KnownFailure, accepted: Collection[Slot]) -> tuple[_Fate, list[TrialSummary]]:
        trials = (trial for name in dict.fromkeys(entry.scenario) for trial in self.failed.get(name, ()))
        matched = [trial for trial in trials if _matches(entry, trial)]
        if entry.expires < self.today:
            if matched:
                return _Fate(
                    "expired", f"expired on {entry.expires}, and the failure remains", "fail"
                ), matched
            why = self._why_idle(entry)
            verdict: GateVerdict = "pass" if why == _GONE else "inconclusive"
            return _Fate("expired", f"expired on {entry.expires}, and {why}", verdict), []
        if left := [trial for trial in matched if trial.slot not in accepted]:
            others = titles({code for trial in left for code in failing_codes(trial)} - {*entry.code})
            return _Fate(
                "unmatched", f"nothing is accepted, as the trials also failed otherwise ({others})"
            ), left
        return _Fate("unmatched", "covered by another entry" if matched else self._why_idle(entry)), []

    def _why_idle(self, entry: KnownFailure) -> str:
        """Only a run that tried all that an entry names shows that it is no longer needed."""
        if self.graded.keys().isdisjoint(entry.scenario):
            return "not played in this run"
        trials = [t for name in entry.scenario for t in self.graded.get(name, ()) if entry.fits_faults(t)]
        if not trials:
            return "not tested, as this run had no such trial"
        tried = {trial.scenario for trial in trials} == set(entry.scenario) and all(
            any(fired_faults(trial) if choice == ANY_FAULT else fits_fault(choice, trial) for trial in trials)
            for choice in entry.fault
        )
        return _GONE + ("" if tried else ", but this run tested only a part of that")

    def _excess(self, entry: KnownFailure, trials: Sequence[TrialSummary]) -> _Fate | None:
        lost = money_lost(trials)
        if over := {name: cents for name, cents in lost.items() if cents > entry.ceilings.get(name, 0)}:
            ceiling = {name: entry.ceilings.get(name, 0) for name in over}
            where = several(len(trials), "trial")
            text = f"{written(over)} was lost in {where}, over its ceiling of {written(ceiling)}"
            return _Fate("over_ceiling", text, "fail")
        if unknown := sum(trial.offset in self.uncounted for trial in trials):
            where = f"{several(unknown, 'trial')} (cut short, or of a domain that marks no payout)"
            text = f"the money lost is unknown in {where}, and may be over its ceiling"
            return _Fate("over_ceiling", text, "inconclusive")
        return None

    def _listed(self, fates: Mapping[int, tuple[_Fate, Sequence[TrialSummary]]]) -> Iterator[GateException]:
        alike = defaultdict(list)
        for index, (fate, _) in sorted(fates.items()):
            # A sum of money is one entry's own.
            alike[fate, index if fate.status == "over_ceiling" else None].append(index)
        for (fate, _), indexes in alike.items():
            entries = {index: self.entries[index] for index in indexes}
            trials = {trial.slot: trial for index in indexes for trial in fates[index][1]}
            if fate.status == "applied":
                text = applied(list(entries.values()), list(trials.values()))
            else:
                text = unused(entries, fate.text)
            yield GateException("accepted", fate.status, text, list(trials))


def _lapsed(fates: Mapping[int, tuple[_Fate, Sequence[TrialSummary]]]) -> RuleResult | None:
    """It holds even where the thresholds would tolerate those failures, or a date would be no deadline."""
    for verdict in ("fail", "inconclusive"):
        if indexes := [index for index, (fate, _) in sorted(fates.items()) if fate.verdict == verdict]:
            slots = list(dict.fromkeys(trial.slot for index in indexes for trial in fates[index][1]))
            states = {_LAPSES[fates[index][0].status, verdict] for index in indexes}
            verb, which = ("is", "the entry") if len(indexes) == 1 else ("are", "each entry")
            standing = "and this run does not show that the failure is gone"
            if slots:
                standing = f"with {several(len(slots), 'trial')} still failing"
            reason = (
                f"{numbered(indexes)} {verb} {' or '.join(sorted(states))}, {standing}. "
                f"Fix the agent, or renew or remove {which}."
            )
            return RuleResult("success", KNOWN_FAILURES, verdict, reason, len(slots), 0, trials=slots)
    return None
