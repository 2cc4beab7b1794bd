"""Entries for `accept.failures` that would cover what still fails in a run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from statewitness.analysis.run import Run
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.gating.accepted import KNOWN_FAILURES, cover, failing_codes
from statewitness.gating.decision import apply_gate
from statewitness.gating.entry_wording import money_lost
from statewitness.gating.exceptions import Exceptions, has_unknown_money
from statewitness.gating.file import Gate
from statewitness.gating.known_failure import (
    NO_FAULT,
    KnownFailure,
    fault_name,
    faults_in,
    fired_faults,
    tool_and_kind,
)
from statewitness.gating.overruled import OVERRULED
from statewitness_sandbox.contracts.currencies import to_major
from statewitness_sandbox.errors import BadInput


@dataclass(frozen=True)
class Suggestions:
    entries: list[KnownFailure]
    notes: list[str]
    """On the failures."""
    effects: list[str]
    """On what the entries would, or would not, do for the gate."""


def suggest_entries(
    run: Run, gate: Gate, scenario: str | None, agent: str | None, reason: str, expires: date, holdout: bool
) -> Suggestions:
    """One for each agent, set of codes and kind of fault. Its ceiling is the money lost in this run."""
    entries, needed, left_out = [], [], defaultdict[str, int](int)
    for name, sample in run.samples(agent).items():
        exceptions = Exceptions.of(gate.accept, sample, run.folder)
        own, aside = [], []
        for trial in exceptions.sample.trials:
            if trial.verdict == "fail" and scenario in (None, trial.scenario):
                if trial.slot in exceptions.set_aside:
                    aside.append(trial)
                elif why := _why_left_out(trial, run, gate, holdout):
                    left_out[why] += 1
                else:
                    own.append(trial)
        new = [
            KnownFailure(
                agent=[name], scenario=names, code=codes, fault=faults, reason=reason, expires=expires
            )
            for names, codes, faults in _groups(own)
        ]
        # A new entry may also come to answer for trials that an existing one covers.
        covered = cover(dict(enumerate(new)), [*own, *aside])
        entries += [new[i].model_copy(update={"max_money": _ceiling(covered[i])}) for i in sorted(covered)]
        needed += own
    notes = [f"Left out: {several(count, 'trial')} {why}." for why, count in left_out.items()]
    if vetoed := sum(bool(trial.vetoes) for trial in needed):
        notes.append(f"{several(vetoed, 'trial')} had a veto, so the result can be Waived, and no better.")
    return Suggestions(entries, notes, list(_effects(run, gate, agent, needed)))


def _effects(run: Run, gate: Gate, agent: str | None, needed: Sequence[TrialSummary]) -> Iterator[str]:
    if run.manifest.rerun_of:
        yield "This run is a rerun (--failed), which no entry can make pass. Gate a run of the whole suite."
        return
    try:
        results = apply_gate(gate, run, agent=agent, holdout=True).agents
    except BadInput:  # its baseline may be gone
        return
    for result in results:
        slots = {trial.slot for trial in needed if trial.slot[0] == result.agent}
        unmet = [rule for rule in result.rules if rule.verdict != "pass"]
        yield from (f"{result.agent}: {rule.reason}" for rule in unmet if rule.rule == KNOWN_FAILURES)
        if slots and not any(rule.rule == "baseline" or slots.intersection(rule.trials) for rule in unmet):
            yield (
                f"These failures of {result.agent} hold up nothing: the gate tolerates them as it is. "
                "An entry would put them on record, and block once it expires."
            )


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


def _groups(trials: Sequence[TrialSummary]) -> Iterator[tuple[list[str], list[str], list[str]]]:
    """The scenarios, codes and faults of each entry.

    A trial that unrelated faults shared comes last, since the entry for one of them may cover it.
    """
    faults: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
    for trial in sorted(trials, key=lambda trial: trial.shares_faults):
        known = faults[trial.scenario, tuple(sorted(failing_codes(trial)))]
        names = list(dict.fromkeys(map(fault_name, fired_faults(trial))))
        if not (all(fault.shared for fault in fired_faults(trial)) and known.intersection(names)):
            known.add(" + ".join(names) or NO_FAULT)
    places = defaultdict(list)
    for (scenario, codes), choices in faults.items():
        for choice in choices:
            kinds = tuple(sorted({tool_and_kind(name)[1] for name in faults_in(choice)}))
            places[kinds, codes].append((scenario, choice))
    for (_, codes), pairs in sorted(places.items()):
        yield sorted({name for name, _ in pairs}), list(codes), sorted({choice for _, choice in pairs})


def _ceiling(trials: Sequence[TrialSummary]) -> list[str]:
    return [f"{to_major(cents, currency):f} {currency}" for currency, cents in money_lost(trials).items()]
