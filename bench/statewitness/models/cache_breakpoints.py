"""Asking the Messages API to cache a request's prefix. The other APIs cache without being asked.

The marks go on blocks, which Bedrock and Vertex take too. One at the top of the request would cache each
conversation, but not the tools and the system prompt that all of them start with.
"""

from statewitness.models.api import Json

CACHE_CONTROL = "cache_control"
_MARK = {CACHE_CONTROL: {"type": "ephemeral"}}


def with_breakpoints(request: Json) -> Json:
    """Marks the system prompt, which the tools precede, and the end of a conversation that will go on."""
    turns = list(request["messages"])
    # Writing costs a quarter more than plain input, so a single question is not worth it.
    if "tools" in request or len(turns) > 1:
        # The server looks back only 20 blocks for an entry, so the previous request's end is marked again.
        for index in [index for index, turn in enumerate(turns) if turn["role"] == "user"][-2:]:
            *before, last = turns[index]["content"]
            turns[index] = turns[index] | {"content": [*before, last | _MARK]}
    system = {"system": [{"type": "text", "text": request["system"]} | _MARK]} if "system" in request else {}
    return request | {"messages": turns} | system


def without_breakpoints(request: Json) -> Json:
    """The request as it was before `with_breakpoints`."""

    def unmarked(turn: Json) -> Json:
        if not isinstance(turn.get("content"), list):
            return turn
        blocks = [{key: block[key] for key in block if key != CACHE_CONTROL} for block in turn["content"]]
        return turn | {"content": blocks}

    if "messages" in request:
        request = request | {"messages": list(map(unmarked, request["messages"]))}
    match request.get("system"):
        case [{"text": text, "cache_control": _}]:
            return request | {"system": text}
    return request
