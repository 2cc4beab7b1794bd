"""The content blocks of Anthropic's Messages API, and its replies as a stream of events."""

from typing import Any

from statewitness.agents.logs.turns import Piece, Result, call_of
from statewitness_sandbox.errors import BadInput


def read_part(block: dict[str, Any], at: str) -> list[Piece] | None:
    if block.get("type") in ("tool_use", "mcp_tool_use"):
        return [call_of(block.get("id"), block.get("name"), block.get("input"), at)]
    if block.get("type") in ("tool_result", "mcp_tool_result"):
        return [Result(at, block.get("tool_use_id"), block.get("content"), bool(block.get("is_error")))]
    return None


def streamed_message(events: list[Any], at: str) -> dict[str, Any] | None:
    """The message that a list of stream events adds up to. None for any other list."""
    kinds = [each.get("type") if isinstance(each, dict) else None for each in events]
    if kinds[:1] != ["message_start"]:
        return None
    if "message_stop" not in kinds:
        raise BadInput(f"{at}: the stream has no message_stop, so part of the reply may be missing.")
    blocks: dict[int, dict[str, Any]] = {}
    for event in events:
        if event["type"] == "content_block_start":
            blocks[event["index"]] = dict(event["content_block"])
        elif event["type"] == "content_block_delta":
            block, delta = blocks[event["index"]], event["delta"]
            for source, key in (("text", "text"), ("partial_json", "input")):
                if source in delta:
                    block[key] = (block.get(key) or "") + delta[source]
    return {"role": "assistant", "content": list(blocks.values())}
