"""The form that every reader of traces gives: one step of an application, with what went in and came out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from statewitness.core.chat import decoded
from statewitness_sandbox.errors import BadInput

_LABELS = {
    "scenario": "scenario",
    "draw": "draw",
    "words_beside_calls": "words_beside_calls",
    **dict.fromkeys(("session_id", "sessionId", "session.id", "langfuse_session_id"), "session"),
    **dict.fromkeys(("thread_id", "threadId", "langfuse.session.id"), "session"),
    **dict.fromkeys(("conversation_id", "conversationId", "gen_ai.conversation.id"), "session"),
}
_TIME = TypeAdapter(datetime)


@dataclass(eq=False)
class Span:
    place: str
    kind: Literal["model", "tool", "other"]
    name: str = ""
    id: str | None = None
    parent: str | None = None
    trace: str | None = None
    start: float | None = None
    input: Any = None
    output: Any = None
    failed: bool = False
    labels: dict[str, Any] = field(default_factory=dict)
    """What it says of its whole conversation: `scenario`, `draw`, `words_beside_calls` and `session`."""
    call_id: object = None
    """Of the call that a tool's span ran."""
    children: list[str] = field(default_factory=list)
    """The ids of the spans that it says are inside it."""
    rest: object = None
    """What else it holds, which is searched for calls."""
    is_cut_short: bool = False
    """Whether the tracing library says that it dropped some of it."""

    @property
    def reply_id(self) -> object:
        return self.output.get("id") if isinstance(self.output, dict) else None


def labels_in(*sources: object, tags: Iterable[object] = ()) -> dict[str, Any]:
    """From metadata or attributes, where a name may have a prefix, and from tags such as `scenario:ID`."""
    tagged = dict(str(tag).split(":", 1) for tag in tags if ":" in str(tag))
    labels: dict[str, Any] = {}
    for source in (*map(decoded, sources), tagged):
        fields = source if isinstance(source, Mapping) else {}
        named = {key.rpartition("metadata.")[2].removeprefix("statewitness."): fields[key] for key in fields}
        for key, label in _LABELS.items():
            if isinstance(value := named.get(key), str | int) and value != "":
                labels.setdefault(label, str(value).strip('"'))
    return labels


def labels_of(*entries: dict[str, Any]) -> dict[str, Any]:
    """From the keys, the metadata and the tags of a line of a log, or of the bodies in it."""
    metadata = (each.get(key) for each in entries for key in ("metadata", "requestMetadata"))
    tags = [tag for each in entries if isinstance(each.get("tags"), list) for tag in each["tags"]]
    return labels_in(*entries, *metadata, tags=tags)


def seconds(time: object, at: str) -> float | None:
    """A time with no zone is UTC."""
    if time is None:
        return None
    try:
        parsed = _TIME.validate_python(time)
    except ValidationError:
        raise BadInput(f"{at}: {time!r} is not a time, so the order of the steps is unknown.") from None
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()
