"""Which failed trials a gate file's known failures cover, and what becomes of each entry."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.core.codes import title_of
from statewitness.core.harm import Harm
from statewitness.gating.known_failure import ANY_FAULT, NO_FAULT, KnownFailure, faults_in
from statewitness.gating.result import ExceptionStatus, GateException
from statewitness_sandbox.contracts.currencies import written_minor

Entries = Mapping[int, KnownFailure]
"""By their place in the file."""
Covered = dict[int, list[TrialSummary]]


def failing_codes(trial: TrialSummary) -> set[str]:
    return {finding.code for finding in trial.findings if finding.severity != "note"}


def money_lost(trials: Iterable[TrialSummary]) -> dict[str, int]:
    """Paid wrongly or left unpaid, in minor units by currency. Neither makes up for the other."""
    parts = Harm.total(trial.harm for trial in trials).by_currency
    return {part.currency: lost for part in parts if (lost := part.at_risk_cents + part.underpaid_cents)}


def cover(entries: Entries, failed: Iterable[TrialSummary]) -> Covered:
    """The trials that each entry answers for, whatever its date and ceiling.

    That is the narrowest entry that covers a trial alone; or else all of those that cover it together.
    """
    by_scenario, covered = defaultdict(list), defaultdict(list)
    for index, entry in entries.items():
        by_scenario[entry.scenario].append(index)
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


@dataclass(frozen=True)
class Acceptance:
    """The entries, applied to one agent's failed trials."""

    entries: Sequence[KnownFailure]
    failed: Mapping[str, Sequence[TrialSummary]]
    """For each scenario of the run."""
    uncounted: frozenset[int]
    """The offsets of the trials whose money is unknown."""
    today: date

    def apply(self) -> tuple[Entries, list[GateException]]:
        """The entries in force, and what became of each. The `applied` ones hold the accepted trials."""
        live = {index: entry for index, entry in enumerate(self.entries) if entry.expires >= self.today}
        failed = [trial for trials in self.failed.values() for trial in trials]
        refused: dict[int, GateException] = {}
        while True:  # the trials of an entry that is refused may fall to another
            covered = cover(live, failed)
            excesses = {i: why for i, trials in covered.items() if (why := self._excess(live[i], trials))}
            if not excesses:
                break
            for index, why in excesses.items():
                refused[index] = self._unused([index], "over_ceiling", why, covered[index])
                del live[index]
        accepted = {trial.slot for trials in covered.values() for trial in trials}
        found, idle = [], defaultdict(list)
        for index, entry in enumerate(self.entries):
            if index in covered:
                found.append(_applied(entry, covered[index]))
                continue
            matched = [each for each in self.failed.get(entry.scenario, ()) if _matches(entry, each)]
            left = [each for each in matched if each.slot not in accepted]
            if index in refused:
                found.append(refused[index])
            elif index not in live:
                found.append(self._unused([index], "expired", f"it expired on {entry.expires}", left))
            elif left:
                others = _titles({code for trial in left for code in failing_codes(trial)} - {*entry.code})
                why = f"it matches {several(len(left), 'trial')} that also failed otherwise ({others})"
                found.append(self._unused([index], "unmatched", why, left))
            elif entry.scenario not in self.failed:
                idle["not played in this run"].append(index)
            else:
                idle["covered by another entry" if matched else "no trial failed in that way"].append(index)
        found += [self._unused(indexes, "unmatched", why, ()) for why, indexes in idle.items()]
        return live, found

    def _excess(self, entry: KnownFailure, trials: Sequence[TrialSummary]) -> str | None:
        if unknown := sum(trial.offset in self.uncounted for trial in trials):
            where = f"{several(unknown, 'trial')} (cut short, or of a domain that marks no payout)"
            return f"the money lost is unknown in {where}, and may be over its ceiling"
        lost = money_lost(trials)
        if over := {name: cents for name, cents in lost.items() if cents > entry.ceilings.get(name, 0)}:
            ceiling = {name: entry.ceilings.get(name, 0) for name in over}
            where = several(len(trials), "trial")
            return f"{written(over)} was lost in {where}, over its ceiling of {written(ceiling)}"
        return None

    def _unused(
        self, indexes: Sequence[int], status: ExceptionStatus, why: str, trials: Sequence[TrialSummary]
    ) -> GateException:
        numbers = ", ".join(str(index + 1) for index in indexes)
        if len(indexes) == 1:
            subject = (
                f"Known failure {numbers} of the gate file, in {_subject(self.entries[indexes[0]])}, accepts"
            )
        else:
            names = ", ".join(dict.fromkeys(self.entries[index].scenario for index in indexes))
            subject = f"Known failures {numbers} of the gate file, in {names}, accept"
        return GateException("accepted", status, f"{subject} nothing: {why}.", [each.slot for each in trials])


def _applied(entry: KnownFailure, trials: Sequence[TrialSummary]) -> GateException:
    text = f"Accepted until {entry.expires}: {several(len(trials), 'failed trial')} of {_subject(entry)}"
    if vetoed := sum(bool(trial.vetoes) for trial in trials):
        text += f", {vetoed:,} with a veto"
    if lost := money_lost(trials):
        text += f", losing {written(lost)} of an allowed {written(entry.ceilings)}"
    text += f'. Reason: "{entry.reason}"'
    return GateException("accepted", "applied", text, [trial.slot for trial in trials])


def _subject(entry: KnownFailure) -> str:
    """Such as "damaged-item under a fault of create_refund (did the same thing twice)"."""
    tools = dict.fromkeys(name.partition("=")[0] for choice in entry.fault for name in faults_in(choice))
    when = ""
    if ANY_FAULT in entry.fault:
        when = " with or without a fault"
    elif tools:
        when = f" {'with or without' if NO_FAULT in entry.fault else 'under'} a fault of {' or '.join(tools)}"
    return f"{entry.scenario}{when} ({_titles(entry.code)})"


def _titles(codes: Iterable[str]) -> str:
    return "; ".join(title[:1].lower() + title[1:] for title in map(title_of, sorted(codes)))


def written(amounts: Mapping[str, int]) -> str:
    return " and ".join(written_minor(cents, currency) for currency, cents in amounts.items())
