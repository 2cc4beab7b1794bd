"""A run's jobs, without an object for each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import overload

from statewitness.trial.job import Job


class Repeated(Sequence[Job]):
    """Each job `k` times over, numbered from 0, and made only when asked for."""

    def __init__(self, firsts: Sequence[Job], k: int) -> None:
        self._firsts = firsts
        self._k = k

    def __len__(self) -> int:
        return len(self._firsts) * self._k

    @overload
    def __getitem__(self, index: int) -> Job: ...
    @overload
    def __getitem__(self, index: slice) -> list[Job]: ...
    def __getitem__(self, index: int | slice) -> Job | list[Job]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        first, trial = divmod(index, self._k)
        return replace(self._firsts[first], trial=trial)
