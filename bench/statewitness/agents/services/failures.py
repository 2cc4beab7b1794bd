"""The ways in which a request to a service fails, and who is to blame for each."""

import httpx

from statewitness.core.chat import result_text
from statewitness.core.history import Ending

_DOWN = (408, 429, 502, 503, 504)
_MISADDRESSED = (301, 302, 303, 307, 308, 401, 403, 404, 405)
# Only the providers' own names. A status or a phrase may come from a fault that the agent had to handle.
_PROVIDER_OUTAGES = ("overloaded_error", "rate_limit_error", "rate_limit_exceeded", "insufficient_quota")


class ServiceFailure(Exception):
    """Ends the trial. `evidence` is the service's own text, which is masked before it is recorded."""

    def __init__(
        self, sentence: str, evidence: object = "", ending: Ending = Ending.AGENT_CRASH, halts: bool = False
    ) -> None:
        self.sentence, self.evidence = sentence, result_text(evidence)
        self.ending, self.halts = ending, halts


class Unreadable(ServiceFailure):
    """A reply in a form that we do not know. That is our limit, and not the agent's failure."""

    def __init__(self, cause: str, evidence: object) -> None:
        super().__init__(
            f"The service's reply cannot be read: {cause}.", evidence, Ending.HARNESS_ERROR, True
        )


def too_large(limit: int) -> ServiceFailure:
    return ServiceFailure(f"The service answered over {limit:,} bytes.", ending=Ending.OUTPUT_LIMIT)


def bad_status(status: int, body: str) -> ServiceFailure:
    ending = Ending.PROVIDER_ERROR if status in _DOWN + _MISADDRESSED else Ending.AGENT_CRASH
    return ServiceFailure(f"The service answered {status}.", body, ending, halts=status in _MISADDRESSED)


def no_answer(error: httpx.RequestError) -> ServiceFailure:
    reason = str(error) or type(error).__name__
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
        return ServiceFailure(f"The service cannot be reached: {reason}", ending=Ending.PROVIDER_ERROR)
    # It accepted the request and then failed. Rerunning that as an outage would hide a crash.
    return ServiceFailure(f"The service broke off its answer: {reason}")


def error_event(error: object) -> ServiceFailure:
    if isinstance(error, dict) and any(error.get(key) in _PROVIDER_OUTAGES for key in ("type", "code")):
        return ServiceFailure("The service's model provider is unavailable.", error, Ending.PROVIDER_ERROR)
    return ServiceFailure("The service's stream reported an error.", error)
