"""The entries of a log file: one JSON document, or one a line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from statewitness.agents.logs.messages import is_message
from statewitness.agents.logs.unread import refuse_unread
from statewitness.core.chat import decoded
from statewitness.core.files import read_text
from statewitness_sandbox.errors import BadInput

TORN = object()
"""Stands for a line of broken JSON."""
Entry = tuple[str, object]

# A page of an API's answer, a Langfuse session, or what CloudWatch Logs exports.
_LIST_KEYS = ("data", "runs", "traces", "events", "logEvents")


def entries_of(path: Path, *, allow_torn: bool = False) -> list[Entry]:
    """Each with its place. A file of bare messages is one conversation."""
    try:
        entries = [entry for place, value in _documents(path) for entry in _unpacked(place, value)]
    except BadInput:
        # As bytes, since a line can be torn within a character.
        lines = path.read_bytes().splitlines() if allow_torn and path.is_file() else []
        entries = [(f"{path}:{n}", _object_in(line)) for n, line in enumerate(lines, 1) if line.strip()]
        if all(entry is TORN for _, entry in entries) or not any(entry is TORN for _, entry in entries):
            raise
    if _are_messages(whole := [entry for _, entry in entries if entry is not TORN]):
        refuse_torn(entries)
        return [(str(path), {"messages": whole})]
    return entries


def refuse_torn(entries: list[Entry]) -> None:
    if torn := [place for place, entry in entries if entry is TORN]:
        raise BadInput(f"{torn[0]}: not valid JSON. It may be a call of a conversation on other lines.")


def _documents(path: Path) -> Iterator[Entry]:
    text, decoder = read_text(path), json.JSONDecoder()
    position, line = 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path}:{line}: not valid JSON: {error}.") from None
        yield f"{path}:{line}", value
        line += text.count("\n", start, position)


def _unpacked(place: str, value: object) -> Iterator[Entry]:
    if isinstance(value, list) and _are_messages(value):
        yield place, {"messages": value}
    elif isinstance(items := _items(value, place) if isinstance(value, dict) else value, list):
        for index, item in enumerate(items):
            yield from _unpacked(f"{place}[{index}]", item)
    else:
        yield place, value


def _items(document: dict[str, Any], place: str) -> object:
    if "simulations" in document:
        return _simulations(document)
    key = next((key for key in _LIST_KEYS if isinstance(document.get(key), list)), None)
    if not key or document.keys() & {"messages", "traj", "contents", "input", "inputs", "run_type", "role"}:
        return None
    refuse_unread(document, {key}, place)
    if document.get("object") == "list":
        raise BadInput(
            f"{place}: this page of items may be newest first. Put them under input, oldest first."
        )
    if key in ("events", "logEvents"):
        return [
            decoded(each.get("message", each)) if isinstance(each, dict) else each for each in document[key]
        ]
    shared = {"scenario": document.get("scenario"), "sessionId": key == "traces" and document.get("id")}
    labels = {name: value for name, value in shared.items() if value}
    return [labels | each if isinstance(each, dict) else each for each in document[key]]


def _simulations(results: dict[str, Any]) -> object:
    """The conversations of a τ²-bench results file, each with its `task`."""
    simulations, listed = results.get("simulations"), results.get("tasks")
    if not isinstance(simulations, list) or not isinstance(listed, list):
        return simulations
    tasks = {str(task.get("id")): task for task in listed if isinstance(task, dict)}
    return [
        each | {"task": tasks.get(str(each.get("task_id")))} if isinstance(each, dict) else each
        for each in simulations
    ]


def _are_messages(values: list[Any]) -> bool:
    sessions = {
        str(each.get(key))
        for each in values
        for key in ("session_id", "sessionId", "conversation_id", "conversationId", "thread_id", "chatId")
        if isinstance(each, dict) and each.get(key)
    }
    has_speaker = any(is_message(each) and not _is_typed_only(each) for each in values)
    return has_speaker and all(map(is_message, values)) and len(sessions) < 2


def _is_typed_only(value: object) -> bool:
    """A Langfuse observation has a type too."""
    return isinstance(value, dict) and not value.keys() & {"role", "parts", "content", "data", "kwargs"}


def _object_in(line: bytes) -> object:
    with suppress(ValueError, RecursionError):
        if (text := line.decode("utf-8-sig")).startswith("{"):
            return json.loads(text)
    return TORN
