"""replies.jsonl: each paid reply, written before it is used. While it exists, it counts all spending."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from statewitness.core.files import write_atomically
from statewitness.core.history import Record
from statewitness.core.record import Slot
from statewitness.core.usage import Usage
from statewitness.models.reply_store import StoreEntry


class _Line(Record):
    slot: Slot | None = None
    entry: StoreEntry | None = None
    carried: Usage | None = None
    """On the first line: what was spent on the replies that the file does not list."""

    def encoded(self) -> bytes:
        return self.model_dump_json(ensure_ascii=True, exclude_unset=True).encode() + b"\n"

    @property
    def usage(self) -> Usage | None:
        return self.entry.usage if self.entry else self.carried


class ReplyLog:
    """Safe to use from many threads. Only the process that holds the folder's lock may write."""

    def __init__(
        self, path: Path, recorded: Callable[[], Usage], is_finished: Callable[[Slot], bool]
    ) -> None:
        """`recorded` gives what the trials' records say was spent."""
        self._path = path
        self._recorded = recorded
        self._spent: Usage | None = None
        self._offsets: defaultdict[Slot, list[int]] = defaultdict(list)
        self._size = 0
        self._file: BinaryIO | None = None
        self._lock = threading.Lock()
        self.closed = False
        self.added = Usage()
        """What was spent since the file was opened."""
        with suppress(FileNotFoundError), path.open("rb") as file:
            for text in file:
                if text.endswith(b"\n"):  # or else a crash cut it off
                    with suppress(ValidationError):
                        line = _Line.model_validate_json(text)
                        self._note(line, bool(line.slot and not is_finished(line.slot)))
                    self._size += len(text)

    @property
    def spent(self) -> Usage:
        return self._spent or self._recorded()

    def entries(self, slot: Slot) -> list[StoreEntry]:
        """Of a trial that has no verdict yet."""
        with self._lock:
            if self.closed or slot not in self._offsets:
                return []
            with self._path.open("rb") as file:
                lines = [_line_at(file, offset) for offset in self._offsets[slot]]
        return [line.entry for line in lines if line.entry]

    def add(self, slot: Slot, entry: StoreEntry) -> None:
        """Once this returns, the entry survives a crash. After `close`, entries are dropped."""
        with self._lock:
            if self.closed:
                return
            if self._spent is None:
                self._write(_Line(carried=self._recorded()))
            descriptor = os.dup(self._write(_Line(slot=slot, entry=entry)))
            self.added += entry.usage
        try:
            os.fsync(descriptor)  # outside the lock, so that replies which come together do not wait in turn
        finally:
            os.close(descriptor)

    def finish(self, slot: Slot) -> None:
        """The trial's verdict is on disk, so its entries are needed no more."""
        with self._lock:
            self._offsets.pop(slot, None)

    def close(self) -> None:
        """If every trial is finished, only the total is kept, and only if the records do not give it."""
        with self._lock, suppress(OSError):
            was_closed, self.closed = self.closed, True
            if self._file:
                self._file.close()
            if not was_closed and self._spent and not self._offsets:
                if self._spent.requests == self._recorded().requests:
                    self._path.unlink()
                else:
                    write_atomically(self._path, _Line(carried=self._spent).encoded())

    def _write(self, line: _Line) -> int:
        text = line.encoded()
        try:
            if not self._file:
                self._file = self._path.open("ab")
                self._file.truncate(self._size)
            self._file.write(text)
            self._file.flush()
        except OSError:
            self.closed = True  # it may have left half a line, and nothing may follow that
            raise
        self._note(line, is_needed=True)
        self._size += len(text)
        return self._file.fileno()

    def _note(self, line: _Line, is_needed: bool) -> None:
        self._spent = (self._spent or Usage()) + line.usage
        if line.slot and is_needed:
            self._offsets[line.slot].append(self._size)


def _line_at(file: BinaryIO, offset: int) -> _Line:
    file.seek(offset)
    return _Line.model_validate_json(file.readline())
