"""Which record counts in each slot of a run, in a few bytes a trial."""

from array import array
from collections.abc import Hashable, Iterator

from statewitness.core.record import Slot
from statewitness.store.entry import Entry

_PAGE = 256
_GAP = array("q", (-1, -1))


class Ledger:
    """For each it keeps where the record is, and an entry with the same `gist`, which many trials share.

    Read nothing from that entry but its gist. One thread may add while others read.
    """

    def __init__(self) -> None:
        self.last_offset = 0
        self._kinds: list[Entry] = []
        self._numbers: dict[Hashable, int] = {}
        self._pages: dict[Slot, array[int]] = {}
        """Neighbouring trials share a page, which has an offset and the number of a kind for each."""

    def add(self, slot: Slot, entry: Entry) -> bool:
        """Whether it counts: the last attempt does."""
        if (earlier := self.get(slot)) and earlier.attempt > entry.attempt:
            return False
        if (kind := self._numbers.setdefault(entry.gist, len(self._kinds))) == len(self._kinds):
            self._kinds.append(entry)
        name, at = _place(slot)
        page = self._pages.setdefault(name, array("q"))
        page += _GAP * (at // 2 + 1 - len(page) // 2)
        page[at], page[at + 1] = entry.offset, kind
        self.last_offset = max(self.last_offset, entry.offset)
        return True

    def get(self, slot: Slot) -> Entry | None:
        name, at = _place(slot)
        page = self._pages.get(name, ())
        return self._kinds[page[at + 1]] if at < len(page) and page[at + 1] >= 0 else None

    def offset(self, slot: Slot) -> int:
        name, at = _place(slot)
        return self._pages[name][at]

    def items(self) -> Iterator[tuple[Slot, Entry]]:
        for (agent, scenario, variant, number), page in self._pages.items():
            for trial, kind in enumerate(page[1::2], number * _PAGE):
                if kind >= 0:
                    yield (agent, scenario, variant, trial), self._kinds[kind]


def _place(slot: Slot) -> tuple[Slot, int]:
    agent, scenario, variant, trial = slot
    return (agent, scenario, variant, trial // _PAGE), trial % _PAGE * 2
