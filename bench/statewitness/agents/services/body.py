"""The body of a chat service's answer: how it is framed, and its events.

Services often send the wrong Content-Type, so the first characters decide.
"""

import codecs
import io
import re
from collections.abc import AsyncGenerator, AsyncIterator
from dataclasses import dataclass
from typing import Literal

import httpx
from httpx_sse import EventSource

from statewitness.agents.gateway.output import MAX_OUTPUT_BYTES
from statewitness.agents.gateway.trial_endpoint import MAX_BODY_BYTES
from statewitness.agents.services.failures import Unreadable, too_large
from statewitness.agents.services.simple_events import is_only_words
from statewitness.core.chat import decoded

Framing = Literal["whole", "text", "sse", "ndjson", "ai_sdk_4"]

_SSE_TYPE = "text/event-stream"
_SSE_LINE = re.compile(r"(?:data|event|id|retry)?(?::|$)")
_SSE_START = re.compile(r"(?:data|event|id|retry)?:")
_BEFORE_DATA = re.compile(r"(?:\s*+(?:event|id|retry)?:.*+)*+\s*+")
_AI_SDK_4_START = re.compile(r'[0-9a-k]:["{\[]')
_AI_SDK_4_EVENTS = {"0": "delta", "3": "error", "f": "start-step", "e": "finish-step", "d": "finish"}
_BINARY = re.compile(r"[\x00-\x08\x1c-\x1f]")
_UNDECIDED = re.compile(r"[a-z]{0,5}|[0-9a-k]?:\w?|\d")
_JSON_LINES_TYPE = re.compile(r"ndjson|jsonl|json-?lines|(?<!octet-)stream")
_JSON_START = re.compile(r'"|\[(?![A-Za-z])')


@dataclass(frozen=True)
class Event:
    data: str
    name: str = ""


class Body:
    def __init__(self, response: httpx.Response) -> None:
        self._type = response.headers.get("content-type", "").lower()
        self._rest = _decoded_pieces(response)
        self._head = ""

    async def aclose(self) -> None:
        await self._rest.aclose()

    async def framing(self) -> Framing:
        while _UNDECIDED.fullmatch(self._head.lstrip()) and await self._read_on():
            pass
        start = self._head.lstrip(" \t\n")
        if _BINARY.search(start[:16]):
            raise Unreadable("it is not UTF-8 text", f"Content-Type: {self._type}")
        if _SSE_START.match(start) and (_SSE_TYPE in self._type or await self._comes_to_data()):
            return "sse"
        if _AI_SDK_4_START.match(start):
            return "ai_sdk_4"
        if start.startswith("{"):
            return "ndjson" if await self._is_json_lines() else "whole"
        return "whole" if _JSON_START.match(start) else "text"

    async def whole(self) -> str:
        while await self._read_on():
            pass
        return self._head

    async def pieces(self) -> AsyncIterator[str]:
        yield self._head
        async for piece in self._rest:
            yield piece

    async def events(self, framing: Framing) -> AsyncIterator[Event]:
        if framing == "sse":
            stream = httpx.Response(200, headers={"content-type": _SSE_TYPE}, content=self._sse_lines())
            async for event in EventSource(stream).aiter_sse():
                yield Event(event.data, "" if event.event == "message" else event.event)
            return
        async for line in self._lines():
            if not line.strip():
                continue
            if framing == "ndjson":
                yield Event(line)
            elif not _AI_SDK_4_START.match(line):
                raise Unreadable("a line is not part of the AI SDK's data stream", line)
            elif name := _AI_SDK_4_EVENTS.get(line[0]):
                yield Event(line[2:], name)

    async def _read_on(self) -> bool:
        piece = await anext(self._rest, None)
        self._head += piece or ""
        if len(self._head) > MAX_BODY_BYTES:
            raise too_large(MAX_BODY_BYTES)
        return piece is not None

    async def _comes_to_data(self) -> bool:
        """False of a reply that only starts like an event stream, such as ":wave: Hello"."""
        while True:
            rest = _BEFORE_DATA.sub("", self._head, count=1)
            if not _UNDECIDED.fullmatch(rest) or not await self._read_on():
                return rest.startswith("data:")

    async def _is_json_lines(self) -> bool:
        is_declared = _JSON_LINES_TYPE.search(self._type)
        while True:
            first, newline, more = self._head.lstrip().partition("\n")
            # Words that waited for a second line could be overtaken by a call.
            if more.strip() or (newline and (is_declared or is_only_words(decoded(first)))):
                return isinstance(decoded(first), dict)
            if not await self._read_on():
                return False

    async def _lines(self) -> AsyncIterator[str]:
        """httpx's own would also split at U+2028, which JSON may hold."""
        unfinished: list[str] = []
        async for piece in self.pieces():
            *ends, rest = piece.split("\n")
            for end in ends:
                yield "".join([*unfinished, end])
                unfinished.clear()
            unfinished.append(rest)
        yield "".join(unfinished)

    async def _sse_lines(self) -> AsyncIterator[bytes]:
        """An SSE parser would silently drop stray lines, and a last event with no blank line after it."""
        async for line in self._lines():
            if not _SSE_LINE.match(line) and line.strip():
                raise Unreadable('a line of its event stream does not start with "data:"', line)
            yield f"{line}\n".encode()
        yield b"\n"


async def _decoded_pieces(response: httpx.Response) -> AsyncGenerator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8-sig")("replace"), True)
    size = 0
    async for piece in response.aiter_bytes():
        if (size := size + len(piece)) > MAX_OUTPUT_BYTES:
            raise too_large(MAX_OUTPUT_BYTES)
        yield decoder.decode(piece)
    yield decoder.decode(b"", final=True)
