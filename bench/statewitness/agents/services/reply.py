"""The words of one reply, passed on as they arrive, and each only once."""

import asyncio
import re
from collections.abc import AsyncIterable, Callable
from contextlib import suppress
from typing import TypeVar

Event = TypeVar("Event")
_CLOSING_SECONDS = 2
_NEW_SENTENCE = re.compile(r"[A-Z]\S* \S")


class Reply:
    def __init__(self, show: Callable[[str], None]) -> None:
        self.text = ""
        self.paragraph = ""
        """The text since the last break."""
        self.is_finished = False
        """True once the stream has said that nothing follows."""
        self._show = show
        self._source: str | None = None
        self._held: dict[str, str] = {}

    async def read(self, events: AsyncIterable[Event], take: Callable[[Event], None]) -> None:
        """To the end. A finished stream gets a moment to close, since hanging up may cancel its clean-up."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as closing:
                    async for event in events:
                        take(event)
                        if not self.is_finished:
                            closing.reschedule(None)
                        elif closing.when() is None:
                            closing.reschedule(asyncio.get_running_loop().time() + _CLOSING_SECONDS)
        finally:
            while self._held:
                self.end_paragraph()

    def add(self, piece: str, source: str | None = None) -> None:
        """A piece from another `source` than the open paragraph's waits, or two texts would be shuffled."""
        if source and self._source not in (None, source):
            self._held[source] = self._held.get(source, "") + piece
        elif piece:
            self._source = source or self._source
            self.is_finished = False
            self.paragraph += piece
            self._write(piece)

    def restate(self, whole: str) -> None:
        """A complete text, of which some or all may have been sent already."""
        if self.paragraph and whole.startswith(self.paragraph):
            self.add(whole.removeprefix(self.paragraph))
        elif _without_spaces(whole) not in _without_spaces(self.text):
            self.end_paragraph()
            self.add(whole)

    def end_paragraph(self, source: str | None = None) -> None:
        if source and self._source not in (None, source):
            return
        if self.paragraph:
            self._write("\n\n")
        self.paragraph, self._source = "", None
        if self._held:
            source = next(iter(self._held))
            self.add(self._held.pop(source), source)

    def _write(self, text: str) -> None:
        self.text += text
        self._show(text)


def starts_a_sentence(piece: str) -> bool:
    """True of several words with a capital and no space before it, which a model's token never is."""
    return bool(_NEW_SENTENCE.match(piece))


def _without_spaces(text: str) -> str:
    return "".join(text.split())
