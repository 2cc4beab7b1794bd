"""A finished conversation. It is stored before a model grades it, so that it need not be played again."""

from dataclasses import dataclass, replace
from functools import cache

from pydantic import TypeAdapter

from statewitness.core.history import Ending, History
from statewitness.core.record import ConversationEnd, Trial
from statewitness.core.usage import Usage, total
from statewitness.models.reply_store import StoreEntry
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
    value = requests.conversation(_key_of(job)) if _is_worth_storing(job) else None
    return _adapter().validate_python(value) if value else None


def store_conversation(job: Job, requests: ModelRequests, conversation: Conversation) -> None:
    history = conversation.history
    if not _is_worth_storing(job) or history.ending.is_error:
        return
    if masked := history_without_secrets(job.scenario, history):
        hidden = list(masked.events) != list(history.events)
        kept = replace(conversation, history=masked, halt=None, history_hidden=hidden)
        requests.store_conversation(_key_of(job), _adapter().dump_python(kept, mode="json"))


def conversation_in(trial: Trial) -> StoreEntry | None:
    """Of a record that lacks only a model's reading or ruling, as a regrade may leave it."""
    if (
        trial.ending is not Ending.JUDGE_ERROR
        or not trial.end
        or trial.end.ending.is_error
        or trial.evidence_hidden
    ):
        return None
    conversation = Conversation(
        history_in(trial, trial.end), None, trial.seconds, trial.usage, trial.saved, trial.history_hidden
    )
    key = _key(trial.rows_hash, trial.draw, trial.phrasing)
    return StoreEntry(key=key, kind="conversation", value=_adapter().dump_python(conversation, mode="json"))


def history_in(trial: Trial, end: ConversationEnd) -> History:
    return History(
        events=trial.history,
        customer=trial.customer,
        diverged_at=trial.diverged_at,
        faults=trial.faults,
        usage=total([trial.usage, trial.saved]),
        own_words=not trial.calibration,
        **vars(end),
    )


@cache
def _adapter() -> TypeAdapter[Conversation]:
    return TypeAdapter(Conversation)


def _is_worth_storing(job: Job) -> bool:
    return bool(job.judge or job.reader) and not job.agent.never_waits


def _key_of(job: Job) -> str:
    return _key(job.scenario.hashes["rows"], job.scenario.draw, job.phrasing)


def _key(rows_hash: str | None, draw: int, phrasing: str) -> str:
    """A trial may be planned with another draw or phrasing once its scenario has gained phrasings."""
    return digest("conversation", rows_hash, draw, phrasing)
