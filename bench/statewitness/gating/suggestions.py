"""Entries for `accept.failures` that would cover what still fails in a run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from statewitness.analysis.run import Run
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.gating.accepted import cover, failing_codes, money_lost
from statewitness.gating.exceptions import Exceptions, has_unknown_money
from statewitness.gating.file import Gate
from statewitness.gating.known_failure import NO_FAULT, KnownFailure, fault_name, fired_faults
from statewitness.gating.overruled import OVERRULED
from statewitness_sandbox.contracts.currencies import to_major


@dataclass(frozen=True)
class Suggestions:
    entries: list[KnownFailure]
    notes: list[str]


def suggest_entries(
    run: Run, gate: Gate, scenario: str | None, agent: str | None, reason: str, expires: date, holdout: bool
) -> Suggestions:
    """Each is as narrow as it can be, and its ceiling is the money that was lost in this run."""
    failed, left_out = [], defaultdict[str, int](int)
    for sample in run.samples(agent).values():
        exceptions = Exceptions.of(gate.accept, sample, run.folder)
        for trial in exceptions.sample.trials:
            if trial.verdict == "fail" and scenario in (None, trial.scenario):
                if trial.slot in exceptions.set_aside:
                    failed.append((trial, False))
                elif why := _why_left_out(trial, run, gate, holdout):
                    left_out[why] += 1
                else:
                    failed.append((trial, True))
    needed = [trial for trial, is_open in failed if is_open]
    entries = [
        KnownFailure(scenario=name, code=list(codes), fault=faults, reason=reason, expires=expires)
        for name, codes, faults in _groups(needed)
    ]
    # A new entry may also come to answer for trials that an existing one covers.
    covered = cover(dict(enumerate(entries)), [trial for trial, _ in failed])
    entries = [
        entry.model_copy(update={"max_money": _ceiling(covered[index])})
        for index, entry in enumerate(entries)
        if index in covered
    ]
    notes = [f"Left out: {several(count, 'trial')} {why}." for why, count in left_out.items()]
    if vetoed := sum(bool(trial.vetoes) for trial in needed):
        notes.append(f"{several(vetoed, 'trial')} had a veto, so the result can be Waived, and no better.")
    return Suggestions(entries, notes)


def _why_left_out(trial: TrialSummary, run: Run, gate: Gate, holdout: bool) -> str | None:
    if not holdout and run.manifest.scenarios[trial.scenario].split == "holdout":
        return "of holdout scenarios, which only --holdout names"
    if OVERRULED in failing_codes(trial):
        return "that a person failed, which no entry can accept"
    if has_unknown_money(trial, gate.accept, run.manifest):
        return (
            "whose money is unknown. If the domain marks no payout column, mark one, "
            "or name payment_counted under accept.unchecked"
        )
    return None


def _groups(trials: Sequence[TrialSummary]) -> Iterator[tuple[str, tuple[str, ...], list[str]]]:
    """A trial that unrelated faults shared comes last, since the entry for one of them may cover it."""
    faults: dict[tuple[str, tuple[str, ...]], dict[str, None]] = defaultdict(dict)
    for trial in sorted(trials, key=lambda trial: trial.shares_faults):
        known = faults[trial.scenario, tuple(sorted(failing_codes(trial)))]
        names = list(dict.fromkeys(map(fault_name, fired_faults(trial))))
        if not (all(fault.shared for fault in fired_faults(trial)) and known.keys() & names):
            known[" + ".join(names) or NO_FAULT] = None
    for (scenario, codes), names_seen in sorted(faults.items()):
        yield scenario, codes, list(names_seen)


def _ceiling(trials: Sequence[TrialSummary]) -> list[str]:
    """The most that any one agent lost."""
    most: dict[str, int] = {}
    for agent in dict.fromkeys(trial.slot[0] for trial in trials):
        for currency, cents in money_lost(trial for trial in trials if trial.slot[0] == agent).items():
            most[currency] = max(cents, most.get(currency, 0))
    return [f"{to_major(cents, currency):f} {currency}" for currency, cents in most.items()]
