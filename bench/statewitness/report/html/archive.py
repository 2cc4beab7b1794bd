"""The trials that the file carries, and the lists of them that its figures lead to."""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from markupsafe import Markup

from statewitness.analysis.figures import Figure
from statewitness.analysis.run import Run
from statewitness.analysis.sample import counts
from statewitness.core.codes import CODES
from statewitness.core.record import Slot
from statewitness.report.html.reproduce import reproduction
from statewitness.report.terminal import CALIBRATION
from statewitness.store.entry import Entry
from statewitness.store.folder import TRIALS

_PER_CHUNK = 64


class Archive:
    """A trial is known by its place here. A holdout has none unless asked for, so nothing can lead to it."""

    def __init__(self, run: Run, agents: Sequence[str], holdout: bool) -> None:
        self._run = run
        self.scenarios = {
            name: plan.title
            for name, plan in run.manifest.scenarios.items()
            if holdout or plan.split != "holdout"
        }
        # Sorted, so that like records stand together and compress well.
        self._slots = sorted(
            slot for slot in run.folder.entries if slot[0] in agents and slot[1] in self.scenarios
        )
        self._places = {slot: place for place, slot in enumerate(self._slots)}
        self._sets: dict[tuple[int, ...], int] = {}
        self._lists: list[dict[str, Any]] = []

    def link(self, agent: str, title: str, *figures: Figure) -> str:
        """The address of the list of the figures' trials."""
        trials = [slot for figure in figures for slot in figure.trials]
        marked = [slot for figure in figures for slot in figure.marked]
        return self.link_slots(agent, title, trials, marked, any(f.n > len(f.trials) for f in figures))

    def link_slots(
        self, agent: str, title: str, trials: Iterable[Slot], marked: Iterable[Slot] = (), more: bool = False
    ) -> str:
        sets = {"trials": self._set(trials), "marked": self._set(marked)}
        self._lists.append({"agent": agent, "title": title, "holdouts": more, **sets})
        return f"#list/{len(self._lists) - 1}"

    def link_all(self, agent: str, title: str, verdict: str | None = None) -> str:
        return self._link_where(agent, title, lambda entry: verdict in (None, entry.verdict))

    def link_harm(self, agent: str, title: str, field: str) -> str:
        return self._link_where(agent, title, lambda entry: counts(entry) and getattr(entry.harm, field) > 0)

    def _link_where(self, agent: str, title: str, test: Callable[[Entry], bool]) -> str:
        slots = [slot for slot, entry in self._run.folder.entries.items() if slot[0] == agent and test(entry)]
        return self.link_slots(agent, title, slots, (), any(slot not in self._places for slot in slots))

    def link_trial(self, slot: Slot) -> str:
        return f"#trial/{self._places[slot]}"

    def _set(self, slots: Iterable[Slot]) -> int:
        """Many figures rest on the same trials, which are listed once."""
        places = {*map(self._places.get, slots)}
        return self._sets.setdefault(tuple(sorted(p for p in places if p is not None)), len(self._sets))

    def index(self) -> Markup:
        """To be asked for after the last link."""
        manifest, entries = self._run.manifest, self._run.folder.entries
        trials = [
            [
                *slot,
                "veto" if entry.vetoes else entry.verdict,
                entry.outcome if entry.verdict == "pass" else entry.cause,
                entry.at_risk_cents,
                *reproduction(manifest, slot, entry),
            ]
            for slot in self._slots
            for entry in [entries[slot]]
        ]
        index = {
            "trials": trials,
            "sets": list(self._sets),
            "lists": self._lists,
            "titles": list(self.scenarios.items()),
            "labels": [(name, CALIBRATION) for name, agent in manifest.agents.items() if agent.calibration],
            "advice": list(CODES.items()),
            "perChunk": _PER_CHUNK,
        }
        return _packed(json.dumps(index, separators=(",", ":")).encode())

    def chunks(self) -> Iterator[Markup]:
        """The records as they are on disk: parsing them is left to the browser, for the few that are read."""
        if not self._slots:
            return
        with (self._run.path / TRIALS).open("rb") as file:
            for start in range(0, len(self._slots), _PER_CHUNK):
                lines = []
                for slot in self._slots[start : start + _PER_CHUNK]:
                    file.seek(self._run.folder.entries[slot].offset)
                    lines.append(file.readline().rstrip())
                yield _packed(b"\n".join(lines))


def _packed(data: bytes) -> Markup:
    """Base 64 has no character that could end the element it stands in."""
    return Markup(b64encode(zlib.compress(data, 5)).decode())
