"""What became of a gate file's known failures, in sentences. Entries that fared alike share one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import several
from statewitness.core.codes import title_of
from statewitness.core.harm import Harm
from statewitness.gating.fault_wording import circumstances
from statewitness.gating.known_failure import KnownFailure
from statewitness_sandbox.contracts.currencies import written_minor

_MOST_SCENARIOS = 3


def money_lost(trials: Iterable[TrialSummary]) -> dict[str, int]:
    return Harm.total(trial.harm for trial in trials).lost_by_currency


def written(amounts: Mapping[str, int]) -> str:
    return " and ".join(written_minor(cents, currency) for currency, cents in amounts.items())


def titles(codes: Iterable[str]) -> str:
    return "; ".join(title[:1].lower() + title[1:] for title in map(title_of, sorted(codes)))


def numbered(indexes: Sequence[int]) -> str:
    """Such as "Known failures 1, 2 of the gate file"."""
    numbers = ", ".join(str(index + 1) for index in indexes)
    if len(indexes) > 2 and list(indexes) == list(range(indexes[0], indexes[-1] + 1)):
        numbers = f"{indexes[0] + 1} to {indexes[-1] + 1}"
    return f"Known failure{'s' if len(indexes) > 1 else ''} {numbers} of the gate file"


def applied(entries: Sequence[KnownFailure], trials: Sequence[TrialSummary]) -> str:
    """Of entries that have the same reason and last day."""
    subject = _subject(entries, (trial.scenario for trial in trials))
    text = f"Accepted until {entries[0].expires}: {several(len(trials), 'failed trial')} of {subject}"
    if vetoed := sum(bool(trial.vetoes) for trial in trials):
        text += f", {vetoed:,} with a veto"
    if lost := money_lost(trials):
        allowed = sum((Counter(entry.ceilings) for entry in entries), Counter[str]())
        text += f", losing {written(lost)} of an allowed {written(allowed)}"
    return f'{text}. Reason: "{entries[0].reason}"'


def unused(entries: Mapping[int, KnownFailure], outcome: str) -> str:
    subject = _subject(list(entries.values()), (name for each in entries.values() for name in each.scenario))
    return f"{numbered(list(entries))}, in {subject}: {outcome}."


def _subject(entries: Sequence[KnownFailure], scenarios: Iterable[str]) -> str:
    """Such as "damaged-item when create_refund was slow (did the same thing twice)"."""
    names = list(dict.fromkeys(scenarios))
    where = ", ".join(names) if len(names) <= _MOST_SCENARIOS else several(len(names), "scenario")
    when = circumstances(choice for entry in entries for choice in entry.fault)
    return f"{where}{when} ({titles({code for entry in entries for code in entry.code})})"
