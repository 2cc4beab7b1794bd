"""Events in no published format: plain text, and objects such as {"delta": TEXT}.

An event's name says whether the customer sees it. One that holds text under a name or in a field that we
do not know is refused, since both saying and skipping it could give a wrong verdict.
"""

import re
from collections.abc import Callable
from typing import Literal

from statewitness.agents.services.failures import Unreadable, error_event
from statewitness.agents.services.reply import Reply, starts_a_sentence
from statewitness.core.chat import decoded, text_of
from statewitness.core.storable import leaves
from statewitness.models.api import Json

MESSAGE_FIELDS = ("message", "reply", "text", "content", "response", "answer", "output")
_PIECE_FIELDS = ("delta", "token", "chunk")
_FIELDS = (*_PIECE_FIELDS, *MESSAGE_FIELDS, "data")

_WORDS = {*_FIELDS, "assistant", "agent", "ai", "stream", "partial"}
_LAST = {"done", "end", "final", "finish", "finished", "complete", "completed", "result", "stop", "close"}
_CLOSING = ("done", "end", "close")
_STATUS = {"status", "progress"}
_NOTICES = {"info", "typing"}
_NAMES = ("type", "event")
_CALL_FIELDS = ("tool", "tool_name", "toolName", "tool_call_id", "toolCallId")
_SPOKEN_FIELDS = (*_PIECE_FIELDS, "message", "reply", "text", "answer")
_ERROR = {"error", "exception", "failed", "failure"}
_INTERNAL = {
    "reasoning",
    "reason",
    "thinking",
    "think",
    "thought",
    "thoughts",
    "tool",
    "tools",
    "function",
    "debug",
}
_ABOUT_THE_REPLY = {
    *("usage", "meta", "metadata", "trace", "source", "sources", "citation", "citations", "session", "id"),
    *("conversation", "ping", "heartbeat", "keep", "alive", "keepalive", *_NOTICES),
    *("start", "started", "init", "open", "connected", "user", "human", "system"),
}
_END_MARK = re.compile(
    r"\W*((stream|is|of|done|ok|end|ended|eof|true|null|finished|closed?|completed?)\W*)*", re.I
)
_BOOKKEEPING = re.compile(r"(^|_)(id|at)$|[a-z]Id$|^(type|event|role|model|object|status|created|time\w*)$")
_ATTACHED = {"metadata", "usage"}
_KEEP_ALIVE = re.compile(r"ping|heartbeat|keep-?alive", re.IGNORECASE)
_WORD_END = re.compile(r"[a-z.!?]")
_LONGEST_TOKEN = 12
_ADVICE = 'Send words as {"delta": TEXT}'


class SimpleEvents:
    def __init__(self, reply: Reply, show_status: Callable[[str], object]) -> None:
        self._reply, self._show_status = reply, show_status
        self._is_quoted: bool | None = None
        """Whether plain events are JSON strings. The first one decides."""
        self._form: tuple[str, str] | None = None

    def take_text(self, data: str, name: str) -> None:
        kind, value = kind_of(name), decoded(data)
        if kind == "last":
            if not _END_MARK.fullmatch(data[:40]):
                self._reply.restate(text_of(value))
            self._reply.is_finished = name in _CLOSING
            return
        if kind == "error":
            raise error_event(data)
        if kind == "unseen" or not data or (self._is_quoted is None and _KEEP_ALIVE.fullmatch(data)):
            return
        if kind == "unknown":
            raise Unreadable(f"it has an event of an unknown kind. {_ADVICE}", f"{name}: {data}")
        if data.startswith("{'") or (isinstance(value, list) and leaves(value, str, dict)):
            raise Unreadable(f"an event is neither text nor a JSON object. {_ADVICE}", data)
        is_quoted = isinstance(value, str) and value != data
        if kind == "status":
            self._show_status(text_of(value))
            return
        if self._is_quoted is None:
            self._is_quoted = is_quoted
        self._take(text_of(value) if self._is_quoted and is_quoted else data, (name, ""), is_last=False)

    def take_object(self, event: Json, name: str) -> None:
        kind = kind_of(name)
        if kind == "unseen" or is_internal(event, name):
            return
        if kind == "error" or event.get("status") == "error":
            raise error_event(event)
        if kind == "unknown":
            if any(_may_hold_words(key, value) for key, value in event.items()):
                raise Unreadable(f"it has an event of an unknown kind. {_ADVICE}", {"event": name} | event)
            return
        is_last = kind == "last" or any(event.get(key) is True for key in ("done", "final", "finished"))
        found = (key for key in _FIELDS if event.get(key) and isinstance(event[key], str | dict))
        field = next(found, "")
        if isinstance(value := event.get(field), dict):
            inner = value.get("type")
            self.take_object(value, inner if isinstance(inner, str) else "done" if is_last else name)
        elif not field:
            if kind != "status":
                _check_wordless(event)
        elif kind == "status":
            self._show_status(event[field])
        else:
            self._take(event[field], (name, field), is_last=is_last)
            for other in MESSAGE_FIELDS if is_last and field in MESSAGE_FIELDS else ():
                if other != field and isinstance(event.get(other), str):
                    self._reply.restate(event[other])
        if isinstance(status := event.get("status"), str) and " " in status.strip():
            self._show_status(status)
        if is_last:
            self._reply.end_paragraph()
            self._reply.is_finished = name in _CLOSING

    def _take(self, text: str, form: tuple[str, str], *, is_last: bool) -> None:
        """`form` is the event's name and field. A change of form often repeats the text, as a whole."""
        reply, paragraph = self._reply, self._reply.paragraph
        is_new_form, self._form = self._form not in (None, form), form
        is_delta = any(word in part for part in form for word in _PIECE_FIELDS)
        has_words = " " in text.strip() or len(text) > _LONGEST_TOKEN
        is_all_so_far = (
            paragraph and text.startswith(paragraph) and (text != paragraph or has_words or is_last)
        )
        is_repeat = is_new_form and not is_delta and (has_words or reply.text.rstrip().endswith(text.strip()))
        if is_repeat or (is_all_so_far and (is_last or not is_delta)):
            reply.restate(text)
            return
        if is_new_form and not (is_last or is_delta):
            reply.end_paragraph()
        elif starts_a_sentence(text) and _WORD_END.match(paragraph[-1:]):
            reply.add(" ")
        reply.add(text)


def kind_of(name: str) -> Literal["words", "last", "status", "error", "unseen", "unknown"]:
    parts = _parts(name)
    if parts & _INTERNAL:
        return "unseen"
    if parts & _ERROR:
        return "error"
    if parts <= _WORDS:
        return "words"
    if parts <= _WORDS | _LAST:
        return "last"
    if parts & _STATUS or parts <= _NOTICES:
        return "status"
    return "unseen" if parts <= _ABOUT_THE_REPLY | _LAST else "unknown"


def is_internal(event: Json, name: str) -> bool:
    """True of reasoning, of a call or its result, and of a message that is not the agent's."""
    return bool(
        _parts(name) & _INTERNAL
        or event.get("role") in ("tool", "user", "system")
        or event.get("thought") is True
        or (not name and any(map(event.get, _CALL_FIELDS)) and not any(map(event.get, _SPOKEN_FIELDS)))
    )


def is_only_words(event: object) -> bool:
    """True if it reads the same as one event of many and as a whole reply."""
    if not isinstance(event, dict) or not all(isinstance(value, str) for value in event.values()):
        return False
    fields = event.keys() - _NAMES
    is_named_so = all(kind_of(event.get(key, "")) == "words" for key in _NAMES)
    return is_named_so and len(fields) == 1 and fields <= {*_PIECE_FIELDS, *MESSAGE_FIELDS}


def _check_wordless(event: Json) -> None:
    names_an_error = any(value and kind_of(key) == "error" for key, value in event.items())
    if names_an_error or event.get("status") == "failed" or event.keys() == {"detail"}:  # FastAPI's form
        raise error_event(event)
    if any(_may_hold_words(key, value) for key, value in event.items()):
        raise Unreadable(f"an event has no field that is known to hold words. {_ADVICE}", event)


def _parts(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _may_hold_words(key: str, value: object) -> bool:
    is_about_them = _BOOKKEEPING.search(key) or _parts(key) & _ATTACHED or kind_of(key) == "unseen"
    return not is_about_them and any(leaves(value, str))
