"""The messages that send a model its own reply again, with the results of its calls."""

import json
import re
from collections.abc import Sequence

from statewitness.core.chat import result_text
from statewitness.core.history import ToolCall
from statewitness.models.api import ECHOED, IS_ERROR, Json, tool_call
from statewitness.models.model import ModelReply


def echo_of(reply: ModelReply) -> Json:
    """Without its calls."""
    echo = {"role": "assistant", "content": reply.message["content"] or None}
    return echo | {key: reply.message[key] for key in ECHOED if reply.message.get(key) is not None}


def with_results(reply: ModelReply, made: Sequence[ToolCall], earlier: Sequence[Json]) -> list[Json]:
    """The assistant's message, repaired so that the server will accept it, and each call's result."""
    used = {message["tool_call_id"] for message in earlier if message["role"] == "tool"}
    sent: list[Json] = []
    results = []
    for raw, call in zip(reply.calls, made, strict=True):
        call_id = raw.get("id")
        if not call_id or not isinstance(call_id, str) or call_id in used:
            call_id = f"c{len(earlier):05}{len(sent):03}"  # nine letters and digits, as Mistral insists
        used.add(call_id)
        # Broken JSON or an odd name in the history would make some servers refuse every later request.
        safe_name = re.sub(r"[^a-zA-Z0-9_-]", "_", call.tool)[:64]
        safe_arguments = json.dumps(call.arguments if isinstance(call.arguments, dict) else {})
        sent.append(raw | tool_call(call_id, safe_name, safe_arguments))
        result: Json = {"role": "tool", "tool_call_id": call_id, "content": result_text(call.result)}
        results.append(result if call.ok else result | {IS_ERROR: True})
    return [echo_of(reply) | {"tool_calls": sent}, *results]
