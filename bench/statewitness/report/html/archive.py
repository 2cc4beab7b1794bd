"""The trials that the file carries, and the lists of them that its figures link to."""

import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from markupsafe import Markup

from statewitness.analysis.figures import Figure
from statewitness.analysis.finding_groups import finding_groups
from statewitness.analysis.run import Run
from statewitness.analysis.summary import TrialSummary
from statewitness.analysis.wording import money_lost
from statewitness.core.codes import TITLES
from statewitness.core.masking import mask
from statewitness.core.record import Slot, Trial
from statewitness.report.html.reproduce import reproduction
from statewitness.report.terminal import CALIBRATION
from statewitness_sandbox.contracts.currencies import CURRENCIES
from statewitness_sandbox.faults.registry import fault_kinds

_PER_CHUNK = 64


class Archive:
    """Links name a trial by its position. Holdout trials are left out unless asked for."""

    def __init__(
        self, run: Run, agents: Sequence[str], holdout: bool, only: Container[Slot] | None = None
    ) -> None:
        self._run = run
        # Format 1 stored credentials as they came, and a regrade copies its records.
        self._may_hold_keys = run.manifest.format_version == 1 or bool(run.manifest.regrades)
        self.scenarios = {
            name: plan.title
            for name, plan in run.manifest.scenarios.items()
            if holdout or plan.split != "holdout"
        }
        # Sorted, so that similar records are adjacent and compress well.
        slots = (slot for slot in run.summaries if slot[0] in agents and slot[1] in self.scenarios)
        self.slots = sorted(slot for slot in slots if only is None or slot in only)
        self._positions = {slot: position for position, slot in enumerate(self.slots)}
        self._sets: dict[tuple[int, ...], int] = {}
        self._lists: list[dict[str, Any]] = []
        self._remarks: list[tuple[int, str]] = []

    def link(self, agent: str, title: str, *figures: Figure) -> str:
        """The address of the list of the figures' trials."""
        trials = [slot for figure in figures for slot in figure.trials]
        marked = [slot for figure in figures for slot in figure.marked]
        return self.link_slots(agent, title, trials, marked, any(f.n > len(f.trials) for f in figures))

    def link_slots(
        self,
        agent: str,
        title: str,
        trials: Iterable[Slot],
        marked: Iterable[Slot] = (),
        has_holdouts: bool = False,
    ) -> str:
        sets = {"trials": self._set(trials), "marked": self._set(marked)}
        self._lists.append({"agent": agent, "title": title, "holdouts": has_holdouts, **sets})
        return f"#list/{len(self._lists) - 1}"

    def link_all(self, agent: str, title: str, verdict: str | None = None) -> str:
        return self._link_where(agent, title, lambda trial: verdict in (None, trial.verdict))

    def link_harm(self, agent: str, title: str, kind: str) -> str:
        return self._link_where(agent, title, lambda trial: trial.harm.has(kind))

    def _link_where(self, agent: str, title: str, test: Callable[[TrialSummary], bool]) -> str:
        slots = [slot for slot, trial in self._run.summaries.items() if slot[0] == agent and test(trial)]
        return self.link_slots(agent, title, slots, (), any(slot not in self._positions for slot in slots))

    def link_trial(self, slot: Slot) -> str:
        return f"#trial/{self._positions[slot]}"

    def remark(self, slots: Iterable[Slot], text: str) -> None:
        """Show this at the top of those trials' pages."""
        self._remarks.append((self._set(slots), mask(text)))

    def _set(self, slots: Iterable[Slot]) -> int:
        """Many figures share the same set of trials, which is stored once."""
        positions = {*map(self._positions.get, slots)}
        return self._sets.setdefault(tuple(sorted(p for p in positions if p is not None)), len(self._sets))

    def index(self) -> Markup:
        """Call this after the last link has been made."""
        return packed_json(self.contents())

    def contents(self) -> dict[str, Any]:
        manifest = self._run.manifest
        trials = [
            [
                *trial.slot,
                "veto" if trial.vetoes else trial.verdict,
                trial.outcome if trial.passed else trial.failure,
                money_lost(trial.harm) if trial.at_risk_cents or trial.underpaid_cents else None,
                *reproduction(manifest, trial),
            ]
            for trial in (self._run.summaries[slot] for slot in self.slots)
        ]
        index = {
            "trials": trials,
            "sets": list(self._sets),
            "lists": self._lists,
            "remarks": self._remarks,
            "titles": list(self.scenarios.items()),
            "labels": [(name, CALIBRATION) for name, agent in manifest.agents.items() if agent.calibration],
            "codeTitles": list(TITLES.items()),
            "repeating": [name for name, kind in fault_kinds().items() if kind.repeats],
            "decimals": CURRENCIES,
            "perChunk": _PER_CHUNK,
        }
        return json.loads(mask(json.dumps(index, separators=(",", ":")))) if self._may_hold_keys else index

    def chunks(self) -> Iterator[Markup]:
        return packed_chunks(self.records())

    def records(self) -> Iterator[bytes]:
        """The records as they are on disk, and under `groups` the findings of those that have any."""
        lines = self._run.folder.read_at((self._run.summaries[s].offset for s in self.slots), self._masked)
        advice = self._run.manifest.advice
        for slot, line in zip(self.slots, lines, strict=True):
            groups = []
            if self._run.summaries[slot].findings:
                groups = finding_groups(Trial.model_validate_json(line), advice)
            yield b'%b,"groups":%b}' % (line[:-1], json.dumps(groups, default=vars).encode())

    def _masked(self, line: bytes) -> bytes:
        """Other records were masked as they were made."""
        is_old = self._may_hold_keys or b'"history_hidden":' not in line
        return (mask(line.decode(errors="replace")).encode() if is_old else line).rstrip()


def packed_json(value: object) -> Markup:
    return _packed(json.dumps(value, separators=(",", ":")).encode())


def packed_chunks(records: Iterator[bytes]) -> Iterator[Markup]:
    while chunk := list(islice(records, _PER_CHUNK)):
        yield _packed(b"\n".join(chunk))


def _packed(data: bytes) -> Markup:
    """Base 64 has no character that could close the enclosing element."""
    return Markup(b64encode(zlib.compress(data, 5)).decode())
