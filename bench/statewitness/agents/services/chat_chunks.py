"""The chunks of a streamed chat completion."""

from statewitness.agents.services.failures import Unreadable, error_event
from statewitness.agents.services.reply import Reply
from statewitness.core.chat import text_of
from statewitness.models.api import Json, tool_call


class ChatChunks:
    def __init__(self, reply: Reply) -> None:
        self.is_open = False
        """True if a finish_reason is still to come."""
        self._reply = reply
        self._calls: list[Json] = []
        self._by_index: dict[str, Json] = {}
        self._calls_are_answered = False

    @property
    def calls(self) -> list[Json]:
        """Those with which the stream ended. If words followed them, the service had their results."""
        return [] if self._calls_are_answered else self._calls

    def take(self, choice: object) -> None:
        match choice:
            case {"index": int(index)} if index:
                return
            case {"delta": dict(delta)}:
                self._take_message(delta, is_whole=False)
            case {"message": dict(message)}:
                self._take_message(message, is_whole=True)
            case {"text": str(text)}:
                self._reply.add(text)
            case {"finish_reason": _}:
                pass
            case _:
                raise Unreadable('one of its "choices" has no "delta"', choice)
        assert isinstance(choice, dict)
        if reason := choice.get("finish_reason"):
            if reason == "error":
                raise error_event(choice)
            if reason == "tool_calls":
                self._calls_are_answered = False
            self._by_index.clear()
            self._reply.end_paragraph()
            self.is_open = False
        elif "finish_reason" in choice and isinstance(choice.get("delta"), dict):
            # An empty chunk may follow the last, to carry the usage.
            self.is_open |= any(map(choice["delta"].get, ("content", "tool_calls")))

    def _take_message(self, message: Json, *, is_whole: bool) -> None:
        if message.get("role") not in (None, "", "assistant"):
            self._calls_are_answered = True
            return
        text = text_of(message.get("content") or message.get("refusal"))
        (self._reply.restate if is_whole else self._reply.add)(text)
        if text.strip():
            self._calls_are_answered = True
        if parts := message.get("tool_calls"):
            if is_whole or (self._calls_are_answered and not self._by_index):
                self._calls.clear()
            self._calls_are_answered = False
            self._reply.end_paragraph()
            for part in parts if isinstance(parts, list) else [parts]:
                self._take_call(part if isinstance(part, dict) else {})

    def _take_call(self, part: Json) -> None:
        function = part["function"] if isinstance(part.get("function"), dict) else {}
        index, name = str(part.get("index")), text_of(function.get("name"))
        call = self._by_index.get(index)
        # Some servers give every call the same index, or none.
        if call is None or (name and (index == "None" or part.get("id") not in (None, "", call["id"]))):
            call = self._by_index[index] = tool_call(text_of(part.get("id")), name, "")
            self._calls.append(call)
        call["function"]["name"] = call["function"]["name"] or name
        call["function"]["arguments"] += text_of(function.get("arguments"))
