"""What a trial with a fault is likely to cost, in characters sent, judging by its clean trial."""

from itertools import accumulate

from pydantic_core import to_json

from statewitness.core.history import Call, Event, Message
from statewitness.core.record import Trial
from statewitness.trial.job import Job
from statewitness_sandbox.faults.kind import FaultKind

_CHARACTERS_AROUND_A_MESSAGE = 80
# These were fitted to a whole sweep of the shop by a model that follows its policy.
_REQUESTS_TO_REPAIR = 2
_REQUESTS_TO_GIVE_UP = 3.5
_SHARE_PLAYED_AFTER_A_DENIED_READ = 0.4
_SHARE_OF_TIMEOUTS_THAT_LOOK_NEW = 2 / 3
_SHARE_OF_REPEATS_THAT_LOOK_NEW = 0.05


class RequestSizes:
    """Each call or message of the agent is taken to be one request, which holds all that went before."""

    def __init__(self, job: Job, clean: Trial) -> None:
        prompt = len(job.scenario.policy) + len(to_json(job.tools.schemas))
        self._at = list(accumulate(map(_length, clean.history), initial=prompt))
        sent = [
            size if _is_agents(event) else 0 for size, event in zip(self._at, clean.history, strict=False)
        ]
        self._after = list(accumulate(reversed(sent), initial=0))[::-1]
        self.whole = self._after[0]
        """Of the clean trial."""

    def recovery(self, step: int, kind: FaultKind) -> float:
        """The requests that a fault at this step adds to the conversation."""
        if kind.loses_effect:
            return _REQUESTS_TO_REPAIR * self._at[step + 1]
        return self._at[step + 1] if kind.blocks or kind.times_out or kind.outdated else 0

    def after_fault(self, step: int, kind: FaultKind, on_write: bool) -> float:
        """The requests before the fault are replayed, and so are any that another fault has led to."""
        rest = self._after[step + 1] + self.recovery(step, kind)
        if kind.permanent:
            giving_up = _REQUESTS_TO_GIVE_UP * self._at[step + 1]
            return giving_up if on_write else giving_up + _SHARE_PLAYED_AFTER_A_DENIED_READ * rest
        if kind.repeats:
            return rest * _SHARE_OF_REPEATS_THAT_LOOK_NEW
        return rest * _SHARE_OF_TIMEOUTS_THAT_LOOK_NEW if kind.times_out and on_write else rest


def _is_agents(event: Event) -> bool:
    return isinstance(event, Call) or (isinstance(event, Message) and event.speaker == "agent")


def _length(event: Event) -> int:
    if isinstance(event, Call):
        return len(to_json([event.tool, event.arguments, event.result])) + 2 * _CHARACTERS_AROUND_A_MESSAGE
    return len(event.text) + _CHARACTERS_AROUND_A_MESSAGE if isinstance(event, Message) else 0
