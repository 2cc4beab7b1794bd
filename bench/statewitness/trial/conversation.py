"""A finished conversation. It is stored before a model grades it, so that it need not be played again."""

from dataclasses import dataclass, replace
from functools import cache

from pydantic import TypeAdapter

from statewitness.core.history import History
from statewitness.core.usage import Usage
from statewitness.models.requests import ModelRequests
from statewitness.trial.job import Job
from statewitness.trial.record_masking import history_without_secrets
from statewitness_sandbox.hashing import digest


@dataclass(frozen=True)
class Conversation:
    history: History
    halt: str | None
    """Why the agent's remaining trials should not be started."""
    seconds: float
    usage: Usage | None
    saved: Usage | None
    history_hidden: bool = False


def stored_conversation(job: Job, requests: ModelRequests) -> Conversation | None:
    value = requests.conversation(_key(job)) if _is_worth_storing(job) else None
    return _adapter().validate_python(value) if value else None


def store_conversation(job: Job, requests: ModelRequests, conversation: Conversation) -> None:
    history = conversation.history
    if not _is_worth_storing(job) or history.ending.is_error:
        return
    if masked := history_without_secrets(job.scenario, history):
        hidden = list(masked.events) != list(history.events)
        kept = replace(conversation, history=masked, halt=None, history_hidden=hidden)
        requests.store_conversation(_key(job), _adapter().dump_python(kept, mode="json"))


@cache
def _adapter() -> TypeAdapter[Conversation]:
    return TypeAdapter(Conversation)


def _is_worth_storing(job: Job) -> bool:
    return bool(job.judge or job.reader) and not job.agent.never_waits


def _key(job: Job) -> str:
    """A trial may be planned with another draw or phrasing once its scenario has gained phrasings."""
    return digest("conversation", job.scenario.hashes["rows"], job.scenario.draw, job.phrasing)
