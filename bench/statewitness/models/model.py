"""The interface of a model. Messages and tools are in OpenAI's Chat Completions format."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from statewitness.core.history import Ending, Record
from statewitness.core.usage import Usage
from statewitness_sandbox.hashing import digest


class ModelReply(Record):
    message: dict[str, Any]
    calls: list[dict[str, Any]]
    finish_reason: Any
    usage: Usage
    prompt_tokens: int | None = None
    """Of the request that gave this reply. `usage` may count more than one."""


class NoReply(Exception):
    def __init__(
        self,
        ending: Ending,
        detail: str,
        *,
        halts: bool = False,
        is_refusal: bool = False,
        is_server_error: bool = False,
    ) -> None:
        super().__init__(detail)
        self.ending = ending
        self.detail = detail
        self.halts = halts
        """True if later requests would fail too, as with a bad key, so that the run should stop."""
        self.is_refusal = is_refusal
        """True if the server objects to this one request, so that sending it again would not help."""
        self.is_server_error = is_server_error
        """True of a 5xx, which may be an outage, or may be the server's answer to this one request."""
        self.usage: Usage | None = None
        """Of replies that were paid for on the way, and could not be used."""


class Model(Protocol):
    @property
    def identity(self) -> Mapping[str, str]:
        """The settings that distinguish it from other models. Never includes a key."""

    def complete(
        self, messages: Sequence[dict[str, Any]], tools: Sequence[dict[str, Any]] = ()
    ) -> ModelReply:
        """Raises `NoReply`. Safe to call from many threads."""


def versioned(model: Model, *prompts: str) -> dict[str, str]:
    """The model's identity, with a `version` that changes with its settings and with the prompts."""
    prompt = digest(*prompts)
    # The version leaves out the address: a server's port may change, and the model stay the same.
    # Nor does the SDK's choice of API version change its answers.
    identity = {key: value for key, value in model.identity.items() if key != "api_version"}
    settings = sorted((key, value) for key, value in identity.items() if key != "base_url")
    return {**identity, "prompt": prompt, "version": f"{identity['model']}@{digest(settings, prompt)[:8]}"}
