"""The content blocks of Bedrock's Converse API, and its replies as a stream of events."""

from typing import Any

from statewitness.agents.logs.turns import Piece, Result, call_of
from statewitness_sandbox.errors import BadInput


def read_part(block: dict[str, Any], at: str) -> list[Piece] | None:
    """A block is a union: it has one key, which says what it is."""
    match list(block.items()):
        case [("toolUse", dict(use))]:
            return [call_of(use.get("toolUseId"), use.get("name"), use.get("input"), at)]
        case [("toolResult", dict(result))]:
            content = _content(result.get("content"))
            return [Result(at, result.get("toolUseId"), content, result.get("status") == "error")]
        case [("guardContent", {"text": {"text": str(text)}})]:
            return [text]
        case [("citationsContent", {"content": list(cited)})]:
            return [each["text"] for each in cited]
        case [("reasoningContent" | "cachePoint", _)]:
            return []
    return None


def _content(blocks: object) -> object:
    match blocks:
        case [{"json": value}]:
            return value
        case list() if all(isinstance(each, dict) and "text" in each for each in blocks):
            return "".join(each["text"] for each in blocks)
    return blocks


def streamed_message(events: list[Any], at: str) -> dict[str, Any] | None:
    """The message that a list of ConverseStream events adds up to. None for any other list."""
    if not (events and isinstance(events[0], dict) and "messageStart" in events[0]):
        return None
    if not any("messageStop" in event for event in events):
        raise BadInput(f"{at}: the stream has no messageStop, so part of the reply may be missing.")
    blocks: dict[int, dict[str, Any]] = {}
    for event in events:
        match event:
            case {"contentBlockStart": {"contentBlockIndex": index, "start": {"toolUse": use}}}:
                blocks[index] = {"toolUse": use | {"input": ""}}
            case {"contentBlockDelta": {"contentBlockIndex": index, "delta": {"toolUse": use}}}:
                blocks[index]["toolUse"]["input"] += use["input"]
            case {"contentBlockDelta": {"contentBlockIndex": index, "delta": {"text": text}}}:
                blocks.setdefault(index, {"text": ""})["text"] += text
            case {"contentBlockDelta": {"delta": delta}} if delta.keys() - {"reasoningContent", "citation"}:
                raise BadInput(f"{at}: a piece of the stream with the keys {list(delta)} cannot be read.")
    return {"role": "assistant", "content": list(blocks.values())}
