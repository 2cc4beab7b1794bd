"""LangSmith's runs: a flat list, or each trace as a tree of `child_runs`."""

from typing import Any

from statewitness.agents.logs.spans import Span, labels_in, seconds
from statewitness.core.chat import decoded

# `events` repeats a streamed reply piece by piece.
_ABOUT_THE_RUN = ("name", "serialized", "events", "extra", "inputs_preview", "outputs_preview")


def recognises(entry: dict[str, Any]) -> bool:
    return "messages" not in entry and ("run_type" in entry or entry.keys() >= {"inputs", "outputs"})


def spans_of(run: dict[str, Any], place: str, parent: Span | None = None) -> list[Span]:
    extra: Any = decoded(run.get("extra")) or {}
    own_id = str(run.get("id") or run.get("run_id") or place)
    # A run's own `session_id` is its project. A thread's id is in the metadata.
    own = {key: value for key, value in run.items() if key != "session_id"}
    span = Span(
        f"{place}, run {own_id}" if parent else place,
        "model" if run.get("run_type") == "llm" else "tool" if run.get("run_type") == "tool" else "other",
        str(run.get("name") or ""),
        own_id,
        parent.id if parent else run.get("parent_run_id"),
        parent.trace if parent else run.get("trace_id"),
        seconds(run.get("start_time"), place),
        input=decoded(run.get("inputs")) or None,
        output=decoded(run.get("outputs")) or None,
        failed=bool(run.get("error")),
        labels=labels_in(own, extra.get("metadata"), run.get("metadata"), tags=run.get("tags") or ()),
        call_id=extra.get("tool_call_id"),
        children=run.get("child_run_ids") or [],
        rest={key: run[key] for key in run.keys() - {"inputs", "outputs", "child_runs", *_ABOUT_THE_RUN}},
    )
    if span.kind == "tool" and isinstance(span.output, dict) and span.output.keys() == {"output"}:
        span.output = span.output["output"]
    if span.kind == "tool" and span.failed:
        span.output = run["error"]
    return [span, *(each for child in run.get("child_runs") or () for each in spans_of(child, place, span))]
