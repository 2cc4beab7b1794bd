"""Lenient reading of OpenAI's chat format, from which servers and recordings often deviate."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from statewitness_sandbox import Tool

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)|\A(?:(?!<think>).)*?</think>", re.DOTALL)


def text_of(content: object) -> str:
    """A message's text, whether it came as a string, as a list of parts or not at all."""
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        return "".join(part for part in parts if isinstance(part, str))
    return "" if content is None else content if isinstance(content, str) else json.dumps(content)


def without_thinking(text: str) -> str:
    """Remove the `<think>` blocks that some servers leave in the text, at times with no opening tag."""
    return (_THINKING.sub("", text) if "think>" in text else text).strip()


def result_text(result: object) -> str:
    return (
        result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, separators=(",", ":"))
    )


def read_call(call: Mapping[str, Any], tools: Mapping[str, Tool]) -> tuple[str, object, object]:
    """An entry of `tool_calls`: the tool's name, its raw arguments, and its parsed arguments."""
    function = call["function"] if isinstance(call.get("function"), dict) else {}
    name, raw = str(function.get("name") or "unnamed"), function.get("arguments")
    return name, raw, arguments_of(raw, tools.get(name))


def arguments_of(raw: object, tool: Tool | None) -> object:
    """A call's arguments as an object. What cannot be read without guessing is returned as it came."""
    arguments = {} if raw is None or (isinstance(raw, str) and not raw.strip()) else decoded(decoded(raw))
    if not isinstance(arguments, dict):
        return raw
    try:
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError):  # Python reads NaN and Infinity, which are not JSON
        return text_of(raw)
    properties = tool.schema["parameters"]["properties"] if tool else {}
    return {
        name: decoded(value) if _is_collection(properties.get(name, {})) else value
        for name, value in arguments.items()
    }


def decoded(value: object) -> object:
    """Parse a string that is valid JSON. Return anything else unchanged."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _is_collection(schema: Mapping[str, Any]) -> bool:
    kinds = {option.get("type") for option in schema.get("anyOf", [schema])}
    return bool(kinds & {"array", "object"}) and "string" not in kinds
