"""One turn of an A2A agent: the words in its messages and artifacts, and the state of its task."""

from collections.abc import Callable, Iterable

from a2a.types import Artifact, Message, Part, Role, StreamResponse, Task, TaskState, TaskStatus
from google.protobuf.json_format import MessageToDict

from statewitness.agents.services.reply import Reply, starts_a_sentence
from statewitness.core.chat import result_text

UNDER_WAY = (TaskState.TASK_STATE_UNSPECIFIED, TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)
INTERRUPTED = (TaskState.TASK_STATE_INPUT_REQUIRED, TaskState.TASK_STATE_AUTH_REQUIRED)
_UNSEEN_MARKS = (
    "thought",
    "adk_thought",
    "adk_type",
)  # Google's ADK: reasoning, and calls with their results


class Turn:
    """A task is sent whole each time, so `previous` tells what the customer has had already."""

    def __init__(self, reply: Reply, aside: Callable[[str], bool], previous: "Turn | None") -> None:
        self.reply, self._aside = reply, aside
        self.context_id: str = previous.context_id if previous else ""
        self.task_id = ""
        self.state: TaskState | None = None
        """None if the reply is a message, and no task."""
        self.other_parts: list[str] = []
        """Data and files, which cannot be said."""
        self._artifacts: dict[tuple[str, str], str] = previous._artifacts if previous else {}
        self._messages: set[tuple[str, str]] = previous._messages if previous else set()
        self._unsent: dict[str, str] = {}
        """The start of an artifact that so far only repeats what this turn has said."""
        self._last_source = ""
        self._history: list[Message] = []

    def take(self, event: StreamResponse) -> None:
        match event.WhichOneof("payload"):
            case "message":
                self.context_id = event.message.context_id or self.context_id
                self._take_message(event.message)
                self.state, self.reply.is_finished = None, True
            case "task":
                self.take_task(event.task)
                # A task that is carried on may first be sent in the state in which the last turn left it.
                self.reply.is_finished = self.state not in (*UNDER_WAY, *INTERRUPTED)
            case "status_update":
                self._note_ids(event.status_update.task_id, event.status_update.context_id)
                self._take_status(event.status_update.status)
                self.reply.is_finished = self.state not in UNDER_WAY
            case "artifact_update":
                update = event.artifact_update
                self._note_ids(update.task_id, update.context_id)
                self._take_artifact(update.artifact, self._words(update.artifact.parts), update.append)
                self.state = self.state or TaskState.TASK_STATE_WORKING

    def take_task(self, task: Task) -> None:
        self._note_ids(task.id, task.context_id)
        for artifact in task.artifacts:
            known, text = self._artifacts.get((task.id, artifact.artifact_id)), self._words(artifact.parts)
            added = None if known is None else _added_to(known, text)
            self._take_artifact(artifact, text if added is None else added, added is not None)
        self.state = task.status.state
        if self._key(task.status.message) not in self._messages:
            self._take_status(task.status)
        self._history = list(task.history)

    def fall_back_on_history(self) -> None:
        """Some agents put their answer nowhere else."""
        asked = max((at for at, each in enumerate(self._history) if each.role == Role.ROLE_USER), default=0)
        for message in self._history[asked:]:
            if self._key(message) not in self._messages:
                self._take_message(message)

    def _note_ids(self, task_id: str, context_id: str) -> None:
        self.task_id, self.context_id = task_id or self.task_id, context_id or self.context_id

    def _take_status(self, status: TaskStatus) -> None:
        self.state = status.state
        self._take_message(status.message, is_piece=status.state in UNDER_WAY)

    def _take_message(self, message: Message, *, is_piece: bool = False) -> None:
        self._messages.add(self._key(message))
        if message.role == Role.ROLE_USER or not (text := self._words(message.parts)):
            return
        # Some agents send each token, or each few words, as a status.
        if is_piece and (not starts_a_sentence(text) or self.reply.paragraph.endswith(" ")):
            self._add(text, "status")
        else:
            self.reply.restate(text)
            self._last_source = "status"
            if starts_a_sentence(text) and text.endswith((".", "!", "?", "…")):
                self.reply.end_paragraph()

    def _take_artifact(self, artifact: Artifact, text: str, append: bool) -> None:
        name, key = artifact.artifact_id, (self.task_id, artifact.artifact_id)
        self._artifacts[key] = (self._artifacts.get(key, "") if append else "") + text
        if append and name not in self._unsent:
            self._add(text, name)
            return
        whole, said = (self._unsent.pop(name, "") if append else "") + text, len(self.reply.text)
        self.reply.restate(whole)
        if len(self.reply.text) == said:
            self._unsent[name] = whole
        else:
            self._unsent.pop(name, None)
            self._last_source = name

    def _add(self, piece: str, source: str) -> None:
        if piece:
            if source != self._last_source:
                self.reply.end_paragraph()
            self._last_source = source
            self.reply.add(piece)

    def _words(self, parts: Iterable[Part]) -> str:
        text = ""
        for part in parts:
            if any(mark in part.metadata and part.metadata[mark] for mark in _UNSEEN_MARKS):
                continue
            if part.HasField("text"):
                text += (
                    f"\n{part.text}"
                    if text and starts_a_sentence(part.text) and text[-1] in ".!?"
                    else part.text
                )
            elif part.HasField("raw") and part.media_type.startswith("text/"):
                text += part.raw.decode(errors="replace")
            elif self._aside(other := result_text(MessageToDict(part))):
                self.other_parts.append(other)
        return text

    @staticmethod
    def _key(message: Message) -> tuple[str, str]:
        return message.message_id, "".join(part.text for part in message.parts)


def _added_to(known: str, text: str) -> str | None:
    """None unless `text` starts with `known`. Parts that come at once may have gained line breaks."""
    at = 0
    for character in known:
        while text[at : at + 1] == "\n" != character:
            at += 1
        if text[at : at + 1] != character:
            return None
        at += 1
    return text[at:]
