"""A run folder: run.json, and trials.jsonl with a line for each finished attempt."""

import json
import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property, partial
from io import BytesIO
from itertools import count, tee
from pathlib import Path
from typing import BinaryIO, TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from statewitness.core.files import missing, read_text, write_atomically
from statewitness.core.record import Slot, Trial
from statewitness.core.usage import Usage, total
from statewitness.store.index import RecordIndex
from statewitness.store.manifest import FORMAT_VERSION, Manifest
from statewitness.store.replies import ReplyLog
from statewitness_sandbox import BadInput

log = logging.getLogger(__name__)

MANIFEST = "run.json"
TRIALS = "trials.jsonl"
REPLIES = "replies.jsonl"
CASES = "cases"
CERTIFICATION = "certification.json"
CERTIFICATE_JSON = "certificate.json"
CERTIFICATE_MARKDOWN = "certificate.md"
JUNIT = "junit.xml"
REPORT = "report.html"
CERTIFICATE_FILES = (CERTIFICATE_JSON, CERTIFICATE_MARKDOWN, JUNIT, REPORT)
_MOST_DIFFERENCES = 6
_USAGES_ADDED_AT_ONCE = 1000
_DAMAGED = "%s:%d is cut off or damaged. Its trial counts as not run."


Parsed = TypeVar("Parsed")


def without_history(line: bytes) -> Trial:
    """A record with its last two fields, `history` and `changes`, left empty.

    They are nine tenths of a line, and no figure needs them. Parsing them would make `gate` two to
    four times slower.
    """
    if (cut := line.find(b'"history":')) > 0 and line.endswith((b"]}\n", b"]}\r\n")):
        with suppress(ValidationError):  # the key was inside another field
            return Trial.model_validate_json(line[:cut] + b'"history":[],"changes":[]}')
    return Trial.model_validate_json(line)


def new_run_path() -> Path:
    stem = f"runs/{datetime.now():%Y-%m-%d-%H%M%S}"
    return next(path for n in count(1) if not (path := Path(f"{stem}-{n}" if n > 1 else stem)).exists())


def list_differences(differences: Iterable[str]) -> str:
    """The first few, on indented lines, to end an error message with."""
    lines = list(dict.fromkeys(differences))
    if len(lines) > _MOST_DIFFERENCES:
        lines[_MOST_DIFFERENCES:] = [f"and {len(lines) - _MOST_DIFFERENCES} more"]
    return "".join(f"\n  {line}" for line in lines)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._recorded = Usage()
        self._rewritten: set[int] = set()
        """The offsets of records that a regrade has replaced. The new record has their usage too."""
        self._counts_rewritten = False
        self._damaged_lines: set[int] = set()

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

    @cached_property
    def index(self) -> RecordIndex:
        deque(self.scan_latest(), maxlen=0)
        return self.index  # which that has set

    def scan_latest(self) -> Iterator[tuple[int, Trial]]:
        """As `scan`, without attempts that come after a later one. Reading to the end also makes `index`."""
        index, usages = RecordIndex(), list[Usage | None]()
        for offset, trial in self.scan():
            usages += trial.usages
            if len(usages) > _USAGES_ADDED_AT_ONCE:
                usages = [total(usages)]
            self._note_rewrite(index, trial)
            if index.add(trial, offset):
                yield offset, trial
        if "index" not in vars(self):
            self.index = index
            self._recorded += total(usages)

    @cached_property
    def replies(self) -> ReplyLog:
        index = self.index

        def is_finished(slot: Slot) -> bool:
            return (entry := index.get(slot)) is not None and entry.verdict != "error"

        return ReplyLog(self.path / REPLIES, self._recorded_spending, is_finished)

    @property
    def spent(self) -> Usage:
        """What the models of all roles were paid, in replaced and unfinished attempts too."""
        return self.replies.spent

    def _note(self, index: RecordIndex, trial: Trial, offset: int) -> None:
        self._note_rewrite(index, trial)
        index.add(trial, offset)
        self._recorded += trial.spent

    def _note_rewrite(self, index: RecordIndex, trial: Trial) -> None:
        if (known := index.get(trial.slot)) and known.attempt == trial.attempt:
            self._rewritten.add(known.offset)
            self._counts_rewritten = True

    def _recorded_spending(self) -> Usage:
        if self._counts_rewritten:
            kept = (trial.spent for offset, trial in self.scan() if offset not in self._rewritten)
            self._recorded, self._counts_rewritten = Usage() + total(kept), False
        return self._recorded

    def _open(self, buffering: int = -1) -> BinaryIO:
        return (self.path / TRIALS).open("rb", buffering) if (self.path / TRIALS).exists() else BytesIO()

    def scan(self) -> Iterator[tuple[int, Trial]]:
        """The offset and the record, `without_history`, of every attempt. Damaged lines are skipped."""
        with self._open(buffering=2**20) as file:
            size, offset = file.seek(0, os.SEEK_END), file.seek(0)
            for number, line in enumerate(file, 1):
                # A crash can cut off the last line, so that one is read in full.
                parse = Trial.model_validate_json if offset + len(line) >= size else without_history
                try:
                    yield offset, parse(line)
                except ValidationError:
                    if number not in self._damaged_lines:
                        self._damaged_lines.add(number)
                        log.warning(_DAMAGED, self.path / TRIALS, number)
                offset += len(line)

    def latest(self, agent: str | None = None) -> Iterator[tuple[int, Trial]]:
        """As `scan`, but only the last attempt at each trial."""
        offsets, again = tee(self.index[slot].offset for slot in self.index if agent in (None, slot[0]))
        return zip(offsets, self.read_at(again, without_history), strict=True)

    def read(self, slots: Iterable[Slot]) -> Iterator[Trial]:
        return self.read_at((self.index[slot].offset for slot in slots), Trial.model_validate_json)

    def read_at(self, offsets: Iterable[int], parse: Callable[[bytes], Parsed]) -> Iterator[Parsed]:
        with self._open() as file:
            for offset in offsets:
                file.seek(offset)
                try:
                    yield parse(file.readline())
                except ValidationError:
                    raise BadInput(
                        f"{self.path / TRIALS}: the line at byte {offset} is damaged. "
                        "Delete it, and its trial counts as not run."
                    ) from None

    @property
    def is_empty(self) -> bool:
        """True if it holds no trial or paid reply, so that any run may use it."""
        files = (self.path / TRIALS, self.path / REPLIES)
        return not any(file.exists() and file.stat().st_size for file in files)

    def remove_certificate(self) -> None:
        """Call it before a verdict can change, so that an interruption leaves no earlier one behind."""
        # Without either of these, a report is the user's own.
        if any((self.path / name).exists() for name in (CERTIFICATION, CERTIFICATE_JSON)):
            for name in CERTIFICATE_FILES:
                (self.path / name).unlink(missing_ok=True)

    def _require_same_run(self, plan: Manifest) -> None:
        if not (self.path / MANIFEST).exists():
            raise BadInput(f"{self.path} has trials but no {MANIFEST} to say what of. Use another --out.")
        if listed := list_differences(self.manifest.differences(plan)):
            raise BadInput(
                f"{self.path} holds a different run. Undo the change, or use another --out.{listed}"
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Be the folder's only writer."""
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
            yield
        finally:
            lock.release()

    @contextmanager
    def recording(self, plan: Manifest) -> Iterator["Recorder"]:
        """Start or resume the run."""
        with self.locked():
            if not self.is_empty:
                self._require_same_run(plan)
            if (self.path / MANIFEST).exists():
                self.remove_certificate()
                if self.is_empty:  # its audit was of another plan
                    (self.path / CERTIFICATION).unlink(missing_ok=True)
                kept = {"started": self.manifest.started, "regrades": plan.regrades or self.manifest.regrades}
                if plan.sweep and self.manifest.sweep:
                    kept["sweep"] = plan.sweep.model_copy(update={"drawn": self.manifest.sweep.drawn})
                plan = plan.model_copy(update=kept | {"resumed": self.manifest.resumed})
            self.describe(plan)
            with (self.path / TRIALS).open("a+b") as file:
                _repair_last_line(file, self.index.last_offset)
                recorder = Recorder(file, partial(self._note, self.index), self.replies)
                try:
                    yield recorder
                finally:
                    recorder.close()

    def describe(self, manifest: Manifest) -> None:
        write_atomically(self.path / MANIFEST, manifest.model_dump_json(indent=1).encode() + b"\n")
        self.manifest = manifest


class Recorder:
    def __init__(self, file: BinaryIO, note: Callable[[Trial, int], None], replies: ReplyLog) -> None:
        self._replies = replies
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
        os.fsync(descriptor)  # outside the lock, so that trials which end together do not wait in turn
        if trial.verdict != "error":
            self._replies.finish(trial.slot)

    def close(self) -> None:
        with self._lock:
            self._open = False
        self._replies.close()


def _repair_last_line(file: BinaryIO, last_good: int) -> None:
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
