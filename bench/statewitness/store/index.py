"""Where each trial's latest record is, and the little that resuming needs to know about it."""

from array import array
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple, get_args

from statewitness.core.record import FaultOutcome, Slot, Trial, Verdict

_RESULTS = tuple(product(get_args(Verdict), (False, True)))
"""A verdict, and whether the trial needs a reader."""
_OUTCOMES = (None, *get_args(FaultOutcome))
_TRIALS_PER_PAGE = 256
_EMPTY = array("q", (-1, -1, -1, -1))


class IndexEntry(NamedTuple):
    offset: int
    """Of the record's line in trials.jsonl."""
    attempt: int
    verdict: Verdict
    outcome: FaultOutcome | None
    needs_reader: bool


class RecordIndex:
    """One thread may add while others read.

    Entries are packed into arrays, four integers each. A dict would add over a quarter to the memory of a
    run of 100,000 trials.
    """

    def __init__(self) -> None:
        self.last_offset = 0
        self._pages: dict[Slot, array[int]] = {}

    def add(self, trial: Trial, offset: int) -> bool:
        """False, and nothing changes, if the index has a later attempt at this trial."""
        if (known := self.get(trial.slot)) and known.attempt > trial.attempt:
            return False
        key, start = _position(trial.slot)
        page = self._pages.setdefault(key, array("q"))
        page += _EMPTY * ((start - len(page)) // 4 + 1)
        result = _RESULTS.index((trial.verdict, trial.needs_reader))
        packed = (offset, trial.attempt, result, _OUTCOMES.index(trial.outcome))
        page[start : start + 4] = array("q", packed)
        self.last_offset = max(self.last_offset, offset)
        return True

    def get(self, slot: Slot) -> IndexEntry | None:
        key, start = _position(slot)
        offset, attempt, result, outcome = self._pages.get(key, ())[start : start + 4] or _EMPTY
        if offset < 0:
            return None
        verdict, needs_reader = _RESULTS[result]
        return IndexEntry(offset, attempt, verdict, _OUTCOMES[outcome], needs_reader)

    def __getitem__(self, slot: Slot) -> IndexEntry:
        if (entry := self.get(slot)) is None:
            raise KeyError(slot)
        return entry

    def __iter__(self) -> Iterator[Slot]:
        for (agent, scenario, variant, number), page in self._pages.items():
            for trial, offset in enumerate(page[::4], number * _TRIALS_PER_PAGE):
                if offset >= 0:
                    yield agent, scenario, variant, trial


def _position(slot: Slot) -> tuple[Slot, int]:
    """The key of the slot's page, and where its entry starts there."""
    agent, scenario, variant, trial = slot
    return (agent, scenario, variant, trial // _TRIALS_PER_PAGE), trial % _TRIALS_PER_PAGE * 4
