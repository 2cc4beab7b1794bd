"""The items of OpenAI's Responses API that are not messages."""

from typing import Any

from statewitness.agents.logs.turns import Call, Result, call_of
from statewitness_sandbox.errors import BadInput

# An approved call is logged again, as an `mcp_call`.
_SILENT_ITEMS = ("reasoning", "mcp_list_tools", "mcp_approval_request", "mcp_approval_response")


def read_part(item: dict[str, Any], at: str) -> list[Call | Result] | None:
    """LangChain keeps these items as the parts of a message."""
    kind, call_id = item.get("type"), item.get("call_id")
    if kind in ("function_call", "custom_tool_call"):
        return [call_of(call_id, item.get("name"), item.get("arguments", item.get("input")), at)]
    if kind in ("function_call_output", "custom_tool_call_output"):
        return [Result(at, call_id, item.get("output"))]
    if kind == "mcp_call":
        call = call_of(item.get("id"), item.get("name"), item.get("arguments"), at)
        return [call, Result(at, call.id, item.get("error") or item.get("output"), bool(item.get("error")))]
    if kind == "item_reference":
        raise BadInput(f"{at}: an item_reference stands for an item that is not here. Log the item itself.")
    return [] if kind in _SILENT_ITEMS else None
