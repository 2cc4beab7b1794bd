"""Reading the events of the published stream formats. Any other event is left to `SimpleEvents`."""

import re
from collections.abc import Callable

from statewitness.agents.services.body import Event
from statewitness.agents.services.chat_chunks import ChatChunks
from statewitness.agents.services.failures import ServiceFailure, Unreadable, error_event
from statewitness.agents.services.reply import Reply
from statewitness.agents.services.simple_events import SimpleEvents, is_internal, kind_of
from statewitness.core.chat import decoded, text_of
from statewitness.models.api import Json

_END_MARKS = ("[DONE]", "[END]")
_ERRORS = ("error", "abort", "RUN_ERROR", "response.error")
_ANTHROPIC = re.compile(r"content_block_(start|delta|stop)|message_(start|stop)")
_AI_SDK = re.compile(r"(text|reasoning|tool|source|data)-.+|\w+-step|message-metadata|file|custom")
_AG_UI = re.compile(
    r"(RUN|STEP|TEXT_MESSAGE|TOOL_CALL|STATE|MESSAGES|ACTIVITY|REASONING|THINKING|SUBAGENT)_[A-Z_]+|RAW|CUSTOM"
)


class EventReader:
    def __init__(self, reply: Reply, show_status: Callable[[str], object]) -> None:
        self.chunks = ChatChunks(reply)
        self._reply = reply
        self._simple = SimpleEvents(reply, show_status)
        self._awaited: set[str] = set()
        """The events that must come before the stream ends."""
        self._not_the_agents: set[str] = set()
        self._message_id = ""

    def take(self, event: Event) -> None:
        value = decoded(event.data)
        if event.data.strip() in _END_MARKS:
            self._awaited.clear()
            self.chunks.is_open = False
            # A service that passes on its model's streams goes on once it has made their calls.
            self._reply.is_finished = not self.chunks.calls
        elif isinstance(value, dict):
            self._take_object(value, event.name)
        elif not event.data.lstrip().startswith('{"'):
            self._simple.take_text(event.data, event.name)
        elif "\n" in event.data:  # no blank line between events
            for line in event.data.split("\n"):
                self.take(Event(line, event.name))
        else:
            raise ServiceFailure("The service sent an event that is cut off, or is not JSON.", event.data)

    def check_complete(self) -> None:
        awaited = self._awaited | ({"a finish_reason"} if self.chunks.is_open else set())
        if awaited and not self._reply.is_finished:
            raise ServiceFailure(f"The service broke off its answer: its stream ended before {min(awaited)}.")

    def _take_object(self, event: Json, name: str) -> None:
        kind = next((event[key] for key in ("type", "event") if isinstance(event.get(key), str)), name)
        self._awaited.discard(kind)
        if kind in _ERRORS or name == "error" or (event.get("error") and not is_internal(event, kind)):
            raise error_event(event["error"] if isinstance(event.get("error"), dict) else event)
        if isinstance(event.get("choices"), list):
            for choice in event["choices"]:
                self.chunks.take(choice)
        elif delta := _ollama_delta(event):
            self.chunks.take({"delta": delta, "finish_reason": "stop" if event["done"] else None})
        elif kind.startswith("response."):
            self._take_responses(kind, event)
        elif _ANTHROPIC.fullmatch(kind) or (kind == "message_delta" and "stop_reason" in text_of(event)):
            self._take_anthropic(kind, event)
        elif _AI_SDK.fullmatch(kind):
            self._take_ai_sdk(kind, event)
        elif _AG_UI.fullmatch(kind):
            self._take_ag_ui(kind, event)
        else:
            if kind == "finish":
                if event.get("finishReason") == "error":
                    raise error_event(event)
                self._awaited.clear()
            self._simple.take_object(event, kind)

    def _take_responses(self, kind: str, event: Json) -> None:
        match kind.removeprefix("response."), event:
            case "created", _:
                self._awaited.add("response.completed")
            case "output_text.delta" | "refusal.delta" | "audio.transcript.delta", _:
                self._reply.add(_text(event, "delta"))
            case "output_text.done", {"text": str(text)}:
                self._reply.restate(text)
                self._reply.end_paragraph()
            case "output_item.added", _:
                self._reply.end_paragraph()
            case "output_item.done", {"item": item}:
                self._restate_output([item])
            case "completed" | "incomplete", _:
                self._awaited.discard("response.completed")
                self._restate_output(_field(event.get("response"), "output"))
            case "failed", _:
                raise error_event(_field(event.get("response"), "error") or event)
            case _ if kind_of(kind) == "words":  # a name of the service's own, such as response.delta
                self._simple.take_object(event, kind)

    def _restate_output(self, items: object) -> None:
        for item in items if isinstance(items, list) else ():
            if _field(item, "type") == "message" and isinstance(item.get("content"), list):
                for part in item["content"]:
                    self._reply.restate(text_of(_field(part, "text") or _field(part, "refusal")))
        self._reply.end_paragraph()

    def _take_anthropic(self, kind: str, event: Json) -> None:
        match kind, event:
            case "message_start", {"message": {"content": list()}}:
                self._awaited.add("message_stop")
            case "content_block_start", {"content_block": {"type": "text"} as block}:
                # No break, since a citation starts a new block in the middle of a sentence.
                self._reply.add(text_of(block.get("text")))
            case "content_block_start" | "message_stop", _:
                self._reply.end_paragraph()
            case "content_block_delta", {"delta": {"text": str(text)}}:
                self._reply.add(text)
            case "content_block_delta", _ if _field(event.get("delta"), "type") in (None, "text_delta"):
                raise Unreadable('a content_block_delta event has no "text" in its "delta"', event)

    def _take_ai_sdk(self, kind: str, event: Json) -> None:
        match kind:
            case "start-step":
                self._awaited.add("finish-step")
            case "text-start":
                self._awaited.add("text-end")
            case "text-delta":
                self._reply.add(_text(event, "delta", "textDelta", "text"), text_of(event.get("id")))
            case "text-end" | "finish-step" | "reset-step":
                self._reply.end_paragraph(text_of(event.get("id")))
            case _ if kind.startswith("text-"):
                raise Unreadable(f"the event {kind} is not one of the AI SDK's", event)

    def _take_ag_ui(self, kind: str, event: Json) -> None:
        if kind.startswith("TEXT_MESSAGE"):
            message_id = text_of(event.get("messageId")) or self._message_id
            if kind == "TEXT_MESSAGE_CHUNK" and message_id != self._message_id:
                self._reply.end_paragraph()
            self._message_id = message_id
            if event.get("role") not in (None, "assistant"):
                self._not_the_agents.add(message_id)
        match kind, event:
            case "RUN_STARTED", _:
                self._awaited.add("RUN_FINISHED")
                self._reply.is_finished = False
            case "RUN_FINISHED", _:
                self._reply.is_finished = True
            case "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK", _:
                is_empty_chunk = kind == "TEXT_MESSAGE_CHUNK" and event.get("delta") is None
                if self._message_id not in self._not_the_agents and not is_empty_chunk:
                    self._reply.add(_text(event, "delta"), self._message_id)
            case "TEXT_MESSAGE_END", _:
                self._reply.end_paragraph(self._message_id)
            case "MESSAGES_SNAPSHOT", {"messages": list(messages)}:
                roles = [_field(message, "role") for message in messages]
                this_turn = max((at for at, role in enumerate(roles) if role == "user"), default=0)
                for message in messages[this_turn:]:
                    if _field(message, "role") == "assistant":
                        self._reply.restate(text_of(message.get("content")))


def _ollama_delta(event: Json) -> Json | None:
    match event:
        case {"model": str(), "done": bool(), "message": dict(message)}:
            return message
        case {"model": str(), "done": bool(), "created_at": str(), "response": str(text)}:
            return {"content": text}
    return None


def _field(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None


def _text(event: Json, *names: str) -> str:
    for name in names:
        if isinstance(text := event.get(name), str):
            return text
    raise Unreadable(f'an event of words has no "{names[0]}"', event)
