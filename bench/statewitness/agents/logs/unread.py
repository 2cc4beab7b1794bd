"""Finding messages and calls in what no reader reads, so that the log is refused and none is overlooked."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from statewitness.agents.logs.turns import Call, Event, Said
from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput

ARGUMENT_KEYS = ("arguments", "args", "input", "parameters")
WORDS_KEYS = (
    *("text", "message", "body", "reply", "response", "output", "output_text", "answer"),
    *("final_answer", "final_output", "final_response"),
)
CALLS_KEY = re.compile(r"(tool|function)_?(call|use|invocation|result)s?$", re.IGNORECASE)
CALL_AS_TEXT = re.compile(
    r"<(?:tool_call|tool_use|function_call)s?>\s*([{\[<].*?)(?=</(?:tool|function)_|\Z)", re.DOTALL
)

_ANY_NAME_KEYS = ("name", "tool", "tool_name", "toolName", "function_name", "action")
_ANY_ARGUMENT_KEYS = (*ARGUMENT_KEYS, "kwargs", "tool_input", "toolInput", "tool_args", "action_input")
_CALL_TYPE = re.compile(r"(tool|function)[_-]?(call|use|invocation)$", re.IGNORECASE)
# Tool definitions look like calls, but the agent did not make them.
_DEFINITION_KEYS = ("tools", "functions", "tool_choice", "toolConfig", "tool_config", "config")


@contextmanager
def malformed_as_bad_input(at: str) -> Iterator[None]:
    """Readers trust a format's own types, so a field of another type is reported here."""
    try:
        yield
    except BadInput:
        raise
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise BadInput(
            f"{at}: a field is missing or is of the wrong type for this format ({error!r})."
        ) from None


def refuse_unread(fields: dict[str, Any], read: Collection[str], at: str) -> None:
    """Raises `BadInput` if a key that is not in `read` holds messages or calls."""
    for key, value in fields.items():
        if key in read or not value:
            continue
        if holds_calls(value) if key in _DEFINITION_KEYS else holds_messages_or_calls({key: value}):
            raise BadInput(f"{at}: {key!r} holds messages or calls, in a place where none is read.")


def refuse_unread_reply(fields: dict[str, Any], read: str, events: Sequence[Event], at: str) -> None:
    """Raises `BadInput` if the events end without a reply, and a text beside them may be that reply."""
    said = [each for each in events if isinstance(each, Said)]
    if said and said[-1] is events[-1] and said[-1].speaker == "agent":
        return
    letters = "".join(word for each in said for word in each.text.split())
    for key in WORDS_KEYS:
        if key != read and isinstance(text := fields.get(key), str) and "".join(text.split()) not in letters:
            raise BadInput(
                f"{at}: {key!r} may be the agent's last reply, which {read!r} lacks. Add it there as an "
                "assistant's message, or rename the key if it is a label."
            )


def holds_messages_or_calls(value: object) -> bool:
    """Whether anything in it, at any depth and even as JSON in a string, has the shape of either."""
    return any(
        ("role" in each and each.keys() & {"content", "parts"})
        or (each.get("type") in ("human", "ai") and "content" in each)
        or is_call(each)
        or _lists_calls(each)
        for each in _objects(value)
    )


def holds_calls(value: object) -> bool:
    """Definitions of tools do not count."""
    return any(is_call(each) or _lists_calls(each) for each in _objects(value) if not _is_definition(each))


def calls_in(value: object) -> Iterator[Call]:
    """Whatever has the shape of a call, at any depth."""
    for fields in _objects(value):
        if is_call(fields) and not _is_definition(fields):
            name = next((fields[key] for key in _ANY_NAME_KEYS if key in fields), None)
            arguments = next((fields[key] for key in _ANY_ARGUMENT_KEYS if fields.get(key)), None)
            yield Call(fields.get("id"), str(name or ""), arguments)


def is_call(fields: dict[str, Any]) -> bool:
    if fields.keys() & _ANY_NAME_KEYS and fields.keys() & _ANY_ARGUMENT_KEYS and "lc" not in fields:
        return True
    return "type" in fields and bool(_CALL_TYPE.search(str(fields["type"])))


def is_structured(value: object) -> bool:
    return isinstance(value := decoded(value), list | dict) and bool(value)


def _objects(value: object) -> Iterator[dict[str, Any]]:
    """Every object in it, except those inside a call or a definition."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
            value = decoded(value)
        if isinstance(value, str):
            pending += CALL_AS_TEXT.findall(value)
        elif isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            yield value
            if not is_call(value):
                pending += [each for key, each in value.items() if not _is_schema(key, each)]


def _lists_calls(fields: dict[str, Any]) -> bool:
    return any(CALLS_KEY.search(key) and is_structured(each) for key, each in fields.items())


def _is_schema(key: str, value: object) -> bool:
    return isinstance(value, dict) and key.lower().endswith("schema")


def _is_definition(fields: dict[str, Any]) -> bool:
    has_result = fields.keys() & {"result", "output", "response", "observation"}
    only_parameters = fields.keys() & _ANY_ARGUMENT_KEYS == {"parameters"}
    return not has_result and (only_parameters or "description" in fields)
