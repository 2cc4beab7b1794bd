"""Langfuse's traces and observations, from its API, its download buttons or its exports to storage."""

from typing import Any

from pydantic.alias_generators import to_snake

from statewitness.agents.logs.spans import Span, labels_in, seconds
from statewitness.agents.logs.unread import calls_in
from statewitness.core.chat import decoded

_ROLES = (None, "system", "user", "assistant", "tool")
_SCHEMA_KEYS = {"parameters", "input_schema"}


def recognises(entry: dict[str, Any]) -> bool:
    if "messages" in entry or "traj" in entry:
        return False
    is_trace = "id" in entry and entry.keys() & {"projectId", "project_id", "htmlPath"}
    return bool(is_trace or "observations" in entry or _is_observation(entry))


def spans_of(entry: dict[str, Any], place: str) -> list[Span]:
    if _is_observation(entry):
        return [_span(entry, place, entry.get("traceId") or entry["trace_id"])]
    trace = entry | entry["trace"] if isinstance(entry.get("trace"), dict) else entry
    listed = entry.get("observations") or trace.get("observations") or []
    # Its id matters only where its observations are on other lines.
    is_whole = "observations" in trace and not any(isinstance(each, str) for each in listed)
    trace_id = place if is_whole else str(trace.get("id") or place)
    root = _span({key: trace[key] for key in trace.keys() - {"trace", "observations"}}, place, trace_id)
    # An observation may have its trace's id.
    root.id, root.parent = f"trace {trace_id}", None
    root.children = [each for each in listed if isinstance(each, str)]
    inside = [each for each in listed if not isinstance(each, str)]
    return [root, *(_span(each, f"{place}, observation {n}", trace_id) for n, each in enumerate(inside))]


def _is_observation(entry: dict[str, Any]) -> bool:
    return "type" in entry and bool(entry.get("traceId") or entry.get("trace_id"))


def _span(row: dict[str, Any], place: str, trace_id: str) -> Span:
    fields = {to_snake(key): value for key, value in row.items()}
    metadata, kind = decoded(fields.pop("metadata", None)), str(fields.pop("type", "")).upper()
    span = Span(
        place,
        "model" if kind == "GENERATION" else "tool" if kind == "TOOL" else "other",
        str(fields.pop("name", None) or "").removeprefix("execute_tool "),
        fields.get("id"),
        fields.get("parent_observation_id") or f"trace {trace_id}",
        trace_id,
        seconds(fields.get("start_time") or fields.get("timestamp"), place),
        input=_as_messages(decoded(decoded(fields.pop("input", None)))),
        output=_unquoted(fields.pop("output", None)),
        failed=fields.get("level") == "ERROR",
        labels=labels_in(fields, metadata, tags=fields.get("tags") or ()),
        rest=[metadata, fields],
    )
    if span.kind == "tool" and isinstance(metadata, dict):
        span.call_id = decoded(metadata.get("tool_call_id"))
    return span


def _unquoted(value: object) -> object:
    """A downloaded trace has JSON within a JSON string."""
    return inner if isinstance(inner := decoded(value), str) else value


def _as_messages(messages: object) -> object:
    """Its LangChain handlers add the tools' definitions as messages, and may give a result its tool's name
    for a role."""
    if not isinstance(messages, list):
        return messages
    kept: list[object] = []
    for each in messages:
        role = each.get("role") if isinstance(each, dict) else None
        if role not in _ROLES and any(call.tool == role for call in calls_in(kept)):
            kept.append(each | {"role": "tool", "name": role})
        elif not _is_definition(each):
            kept.append(each)
    return kept


def _is_definition(message: object) -> bool:
    match message:
        case {"role": "tool", "content": dict(content), **rest} if not rest:
            return "function" in content or ("name" in content and bool(content.keys() & _SCHEMA_KEYS))
    return False
