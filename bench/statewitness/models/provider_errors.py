"""What an answer that is no completion means: for the request, for the trial and for the run."""

import json
import math
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Literal

from statewitness.core.chat import decoded
from statewitness.core.history import Ending
from statewitness.models.transport import Answer

Kind = Literal["outage", "refused", "key", "halt", "final"]
"""To be retried; to be mended if it can be; two that stop the run; and one that only ends the trial."""

_CONTEXT_FULL = (
    r"context_length_exceeded|exceed_context_size|maximum context length|prompt is too long|"
    r"exceeds?.{0,30}context (?:size|window|length|limit)|input token count.{0,30}exceeds"
)
_FILTERED = (
    r"\b(?:content_filter|content_policy_violation|ResponsibleAIPolicyViolation)\b|requires moderation"
)
_NO_CREDIT = (
    r"insufficient[_ ](?:quota|balance|credits)|credit balance is too low|billing_(?:hard_limit|error)"
)
_BAD_KEY = r"invalid_api_key|authentication_error|api.key.not.valid|API_KEY_INVALID|incorrect api key"
_NO_MODEL = (
    r"model_not_found|(?:unknown|invalid|no such)[ _]model|not a valid model|"
    r"\bmodel\b[^,;]{0,80}(?:not found|not exist)"
)
_SET_UP_WRONGLY = {
    r"enable_thinking": "To turn thinking off, give the model extra_body: {enable_thinking: false}.",
    r"only supports? stream|stream mode": "Models that only stream cannot be used.",
    r"/v1/responses": "Use openai-responses:MODEL, or api: responses.",
    r"enable-auto-tool-choice|--jinja|not support tool|tools? (?:use |calling )?(?:is|are) not supported": (
        "Turn on the server's tool calls, or give the agent mode: react."
    ),
}
CONTEXT_ADVICE = "Raise the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH or num_ctx)."


@dataclass(frozen=True)
class Complaint:
    status: int | None
    """Inside a 200, the error's own code if it has one."""
    message: str
    text: str
    """The whole error, without any words of the model's own."""

    def matches(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))


@dataclass(frozen=True)
class Trouble:
    kind: Kind
    advice: str = ""
    ending: Ending = Ending.PROVIDER_ERROR


def complaint_of(answer: Answer) -> Complaint:
    body: Any = decoded(answer.text)
    body = body[0] if isinstance(body, list) and body else body
    if not isinstance(body, dict):
        return Complaint(answer.status, answer.text, answer.text[:10_000])
    error = body.get("error") or body
    if error is body and answer.status == 200 and body.keys() & {"choices", "output", "content"}:
        choices = body.get("choices")
        choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
        error = choice.get("error") or str(choice.get("finish_reason") or body.get("status") or "no reply")
    if not isinstance(error, dict):
        return Complaint(answer.status, str(error), str(error)[:10_000])
    code = str(error.get("code"))
    status = int(code) if answer.status == 200 and re.fullmatch(r"[45]\d\d", code) else answer.status
    # Some servers quote the request or the model's output, whose words must not decide the verdict.
    text = json.dumps({key: error[key] for key in error if key not in ("failed_generation", "input")})
    return Complaint(status, str(error.get("message") or text), text[:10_000])


def trouble_of(complaint: Complaint, parameters: Iterable[str]) -> Trouble:
    status = complaint.status
    if status is None:
        return Trouble("outage")
    if status == 402 or complaint.matches(_NO_CREDIT):
        return Trouble("halt", "The account's quota or credit is spent.")
    if status == 401 or complaint.matches(_BAD_KEY):
        return Trouble("key")
    if status in (408, 409, 429):
        return Trouble("outage")
    if complaint.matches(_CONTEXT_FULL):
        return Trouble("final", ending=Ending.CONTEXT_LIMIT)
    if complaint.matches(_FILTERED):
        return Trouble("final", ending=Ending.CONTENT_FILTER)
    if complaint.matches("no user query found"):
        return Trouble("final", f"The prompt was probably truncated. {CONTEXT_ADVICE}")
    if status == 403:
        return Trouble("key")
    for sign, advice in _SET_UP_WRONGLY.items():
        if complaint.matches(sign):
            return Trouble("halt", advice)
    if status in (404, 405) or 300 <= status < 400 or (status < 500 and complaint.matches(_NO_MODEL)):
        return Trouble("halt", "Check the model's name and the server's URL.")
    if not 400 <= status < 500:
        return Trouble("outage")
    if named := [name for name in parameters if complaint.matches(rf"\b{re.escape(name)}\b")]:
        return Trouble("refused", f"Change or remove {named[0]} in the config file.")
    return Trouble("refused")


def wait_hint(answer: Answer) -> float | None:
    """The seconds that the server asks us to wait."""
    return next((hint for hint in _hints(answer) if math.isfinite(hint) and hint >= 0), None)


def _hints(answer: Answer) -> Iterator[float]:
    for header, scale in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            yield float(answer.headers.get(header, "")) / scale
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(answer.headers.get("retry-after")):
            yield mktime_tz(date) - time.time()
    if delay := re.search(r'"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"', answer.text):
        yield float(delay[1])
