"""A run folder: run.json, and trials.jsonl with a line for each finished attempt."""

import json
import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import BinaryIO, TypeVar

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from statewitness.core.files import missing, read_text
from statewitness.core.record import Slot, Trial
from statewitness.core.usage import Usage
from statewitness.store.entry import Entry, used
from statewitness.store.ledger import Ledger
from statewitness.store.manifest import FORMAT_VERSION, Manifest
from statewitness_sandbox import BadInput

log = logging.getLogger(__name__)

MANIFEST = "run.json"
TRIALS = "trials.jsonl"
CASES = "cases"
_MOST_DIFFERENCES = 6


Model = TypeVar("Model", bound=BaseModel)


def _without_history(line: bytes) -> Trial:
    """Nine tenths of a line are its last two fields, the history and the changes, which no score needs."""
    if (cut := line.find(b'"history":')) > 0 and line.endswith((b"]}\n", b"]}\r\n")):
        with suppress(ValidationError):  # the key was inside another field
            return Trial.model_validate_json(line[:cut] + b'"history":[],"changes":[]}')
    return Trial.model_validate_json(line)


def new_run_path() -> Path:
    stem = f"runs/{datetime.now():%Y-%m-%d-%H%M%S}"
    return next(path for n in count(1) if not (path := Path(stem + f"-{n}" * (n > 1))).exists())


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.spent = Usage()
        """By every attempt in the `ledger` or replaced in it, since each was paid for."""
        self._ledger: Ledger | None = None
        self._entries: dict[Slot, Entry] | None = None

    @cached_property
    def manifest(self) -> Manifest:
        file = self.path / MANIFEST
        if not file.exists():
            problem = f"{self.path} is not a run folder: it has no {MANIFEST}."
            raise BadInput(problem if self.path.exists() else missing(self.path))
        try:
            data = json.loads(read_text(file))
            if data["format_version"] > FORMAT_VERSION:
                raise BadInput(f"{file} has format version {data['format_version']}. Upgrade statewitness.")
            return Manifest.model_validate(data)
        except (ValueError, TypeError, KeyError) as error:
            raise BadInput(f"{file} is damaged: {error}") from None

    @property
    def ledger(self) -> Ledger:
        if self._ledger is None:
            self._take_stock(None)
        assert self._ledger
        return self._ledger

    @property
    def entries(self) -> dict[Slot, Entry]:
        """The attempt that counts in each slot. Unlike the ledger, these take a kilobyte each."""
        if self._entries is None:
            entries: dict[Slot, Entry] = {}
            self._take_stock(entries)
            self._entries = entries
        return self._entries

    def _take_stock(self, entries: dict[Slot, Entry] | None) -> None:
        is_first = self._ledger is None
        ledger, attempts = self._ledger or Ledger(), self._attempts(warn=is_first)
        while batch := list(islice(attempts, 200)):
            for slot, entry in batch:
                if ledger.add(slot, entry) and entries is not None:
                    entries[slot] = entry
            if is_first:
                self.spent += used((entry for _, entry in batch), "agent", "customer", "judge")
        self._ledger = ledger

    def _attempts(self, *, warn: bool) -> Iterator[tuple[Slot, Entry]]:
        if not (self.path / TRIALS).exists():
            return
        size = (self.path / TRIALS).stat().st_size
        with (self.path / TRIALS).open("rb", buffering=2**20) as file:
            offset = 0
            for number, line in enumerate(file, 1):
                # A crash tears the last line, so that one is read in full.
                parse = Trial.model_validate_json if offset + len(line) >= size else _without_history
                try:
                    trial = parse(line)
                except ValidationError:
                    if warn:
                        log.warning(
                            "%s:%d is cut off or damaged. Its trial counts as not run.", file.name, number
                        )
                else:
                    yield trial.slot, Entry.of(trial, offset)
                offset += len(line)

    def _note(self, trial: Trial, offset: int) -> None:
        self.ledger.add(trial.slot, entry := Entry.of(trial, offset))
        self.spent += trial.spent
        if self._entries is not None:
            self._entries[trial.slot] = entry

    def read(self, slots: Sequence[Slot]) -> Iterator[Trial]:
        return self.read_as(Trial, slots)

    def read_as(self, model: type[Model], slots: Iterable[Slot]) -> Iterator[Model]:
        """Just the fields that the model has, which is quicker."""
        if (self.path / TRIALS).exists():
            with (self.path / TRIALS).open("rb") as file:
                for slot in slots:
                    file.seek(offset := self.ledger.offset(slot))
                    try:
                        yield model.model_validate_json(file.readline())
                    except ValidationError:
                        raise BadInput(
                            f"{file.name}: the line at byte {offset} is damaged. "
                            "Delete it, and its trial counts as not run."
                        ) from None

    def _check(self, plan: Manifest) -> None:
        """Refuse a folder that holds another run's trials. One with none has nothing to lose."""
        if not (self.path / TRIALS).exists() or not (self.path / TRIALS).stat().st_size:
            return
        if (self.path / MANIFEST).exists():
            if differences := list(dict.fromkeys(self.manifest.differences(plan))):
                more = len(differences) - _MOST_DIFFERENCES
                lines = differences[:_MOST_DIFFERENCES] + [f"and {more} more"] * (more > 0)
                listed = "".join(f"\n  {line}" for line in lines)
                raise BadInput(
                    f"{self.path} holds a different run. Undo the change, or use another --out.{listed}"
                )
        else:
            raise BadInput(f"{self.path} has trials but no {MANIFEST} to say what of. Use another --out.")

    @contextmanager
    def recording(self, plan: Manifest) -> Iterator["Recorder"]:
        """Start or resume the run, as the folder's only writer."""
        lock = FileLock(self.path / ".lock", blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise BadInput(
                f"Another process is running in {self.path}. Wait, or use another --out."
            ) from None
        except OSError as error:
            raise BadInput(f"{self.path} cannot be used as a run folder: {error.strerror}.") from None
        try:
            self._check(plan)
            if (self.path / MANIFEST).exists():
                plan = plan.model_copy(update={"started": self.manifest.started})
            self.describe(plan)
            with (self.path / TRIALS).open("a+b") as file:
                _mend_tail(file, self.ledger.last_offset)
                recorder = Recorder(file, self._note)
                try:
                    yield recorder
                finally:
                    recorder.close()
        finally:
            lock.release()

    def describe(self, manifest: Manifest) -> None:
        draft = self.path / f".{MANIFEST}.new"
        with draft.open("wb") as file:
            file.write(manifest.model_dump_json(indent=1).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / MANIFEST)
        self.manifest = manifest


class Recorder:
    def __init__(self, file: BinaryIO, note: Callable[[Trial, int], None]) -> None:
        self._file = file
        self._note = note
        self._lock = threading.Lock()
        self._open = True

    def add(self, trial: Trial) -> None:
        """Once this returns, the record survives a crash. After `close`, records are dropped."""
        line = trial.line()
        with self._lock:
            if not self._open:
                return
            offset, descriptor = self._file.seek(0, os.SEEK_END), self._file.fileno()
            self._open = False  # a failed write leaves half a line, and nothing may follow it
            self._file.write(line)
            self._file.flush()
            self._open = True
            self._note(trial, offset)
        os.fsync(descriptor)  # outside the lock, so that trials that end together share the wait

    def close(self) -> None:
        with self._lock:
            self._open = False


def _mend_tail(file: BinaryIO, last_good: int) -> None:
    """Drop a last line that a crash cut off, so that every reader of JSON lines can open the file."""
    file.seek(last_good)
    if not (lines := file.readlines()):
        return
    try:
        Trial.model_validate_json(lines[-1])
    except ValidationError:
        file.truncate(file.tell() - len(lines[-1]))
    else:
        file.write(b"" if lines[-1].endswith(b"\n") else b"\n")
