"""The Vercel AI SDK's model messages and UI messages, from version 4 on."""

from typing import Any

from statewitness.agents.logs.turns import Piece, Result, call_of
from statewitness_sandbox.errors import BadInput

_SILENT_PARTS = (
    *("step-start", "source", "source-url", "source-document"),
    *("tool-approval-request", "tool-approval-response"),
)
_STATES_THAT_RAN = ("input-available", "output-available", "output-error", "call", "result")


def as_chat(message: dict[str, Any]) -> dict[str, Any]:
    """A UI message of version 4 repeats its text under `content`, and its calls under `toolInvocations`."""
    if "toolInvocations" not in message:
        return message
    parts = message.get("parts") or [{"type": "text", "text": message.get("content") or ""}]
    in_parts = [part.get("toolInvocation", {}).get("toolCallId") for part in parts]
    calls = [
        {"type": "tool-invocation", "toolInvocation": each}
        for each in message["toolInvocations"] or ()
        if each.get("toolCallId") not in in_parts
    ]
    return {key: value for key, value in message.items() if key != "toolInvocations"} | {
        "parts": calls + parts
    }


def read_part(part: dict[str, Any], at: str) -> list[Piece] | None:
    kind, call_id = str(part.get("type")), part.get("toolCallId")
    if kind in _SILENT_PARTS:
        return []
    if kind == "tool-invocation" and isinstance(part.get("toolInvocation"), dict):
        return _ui_call(part["toolInvocation"], part["toolInvocation"].get("toolName"), at)
    if "state" in part and (kind == "dynamic-tool" or kind.startswith("tool-")):
        return _ui_call(part, part.get("toolName") or kind.removeprefix("tool-"), at)
    # Its telemetry lists calls without their type.
    if kind == "tool-call" or set(part) - {"input", "args"} == {"toolCallId", "toolName"}:
        return [call_of(call_id, part.get("toolName"), part.get("input", part.get("args")), at)]
    if kind == "tool-error":
        return [Result(at, call_id, part.get("error"), failed=True)]
    if kind != "tool-result":
        return None
    match output := part.get("output", part.get("result")):
        case {"type": "execution-denied"}:
            raise _not_run(part.get("toolName"), "execution-denied", at)
        case {"type": "text" | "json" | "content" | "error-text" | "error-json" as form, "value": value}:
            return [Result(at, call_id, value, form.startswith("error"))]
    return [Result(at, call_id, output, bool(part.get("isError")))]


def _ui_call(part: dict[str, Any], tool: object, at: str) -> list[Piece]:
    """One part holds both the call and its result."""
    if (state := part.get("state", "result")) not in _STATES_THAT_RAN:
        raise _not_run(tool, state, at)
    call = call_of(
        part.get("toolCallId"), tool, part.get("input", part.get("args", part.get("rawInput"))), at
    )
    failed = state == "output-error"
    content = part.get("errorText") if failed else part.get("output", part.get("result"))
    return [call, Result(at, call.id, content, failed)]


def _not_run(tool: object, state: object, at: str) -> BadInput:
    return BadInput(f"{at}: the call of {tool} was not run ({state}), and a replay would run it.")
