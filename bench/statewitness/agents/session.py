"""The session: a Python agent's only access to the tools and the customer."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from pydantic_core import from_json, to_json

from statewitness.agents.thread_queue import ThreadQueue
from statewitness.core.chat import arguments_of, result_text
from statewitness.core.history import Status
from statewitness.trial.session import TrialSession


@dataclass(frozen=True)
class Reply:
    ok: bool
    result: Any
    """The tool's JSON result or, if not `ok`, `{"error": code, "message": text}`."""
    status: Status


def _copy(value: object) -> Any:
    # The agent may change what it is given, and that must not reach the history or another trial.
    return from_json(to_json(value))


class Session:
    """When a limit ends the trial, its methods raise an exception that `except Exception` does not catch.

    Async agents share an event loop. They should await `asay`, `acall` and `acall_json`, which leave it free.
    """

    def __init__(
        self,
        trial: TrialSession,
        model_hosts: Sequence[str] = (),
        routed: list[str] | None = None,
        queue: ThreadQueue | None = None,
    ) -> None:
        """Each URL that the agent routes is added to `routed`. Awaitable methods run in `queue`."""
        self._routed = [] if routed is None else routed
        self._trial = trial
        self._model_hosts = model_hosts
        self._queue = queue or ThreadQueue()

    @property
    def policy(self) -> str:
        return self._trial.policy

    @cached_property
    def tools(self) -> list[dict[str, Any]]:
        """Each tool's `name`, `description` and `parameters`, the last as a JSON Schema."""
        return list(_copy(self._trial.toolbox.schemas))

    @property
    def message(self) -> str:
        """The customer's first message."""
        return self._trial.opening

    def call(self, name: str, /, **arguments: Any) -> Reply:
        """Call a tool. An unknown tool or a bad argument is a reply that is not `ok`, like any refusal."""
        call = self._trial.call(name, arguments)
        return Reply(call.ok, _copy(call.result), call.status)

    def call_json(self, name: str, arguments: object) -> str:
        """Call a tool for a model: its arguments as JSON text or a dict, and the result or error as text."""
        tool = self._trial.toolbox.tools.get(name)
        return result_text(self._trial.call(name, arguments_of(arguments, tool)).result)

    def route_httpx(
        self, base_url: str, /, *more: str, allow: str | Sequence[str] = ()
    ) -> AbstractContextManager[None]:
        """Within the block, httpx and httpx2 requests below these URLs are calls of this trial's tools.

        Requests to named model endpoints, or below `allow`, are sent. Any other raises `ConnectError`.
        """
        from statewitness.agents.gateway.httpx_routing import routing  # httpx and respx are slow to import

        self._routed += map(str, [base_url, *more])
        allowed = [allow] if isinstance(allow, str) else allow
        return routing(self._trial, [base_url, *more], [*self._model_hosts, *allowed])

    def say(self, text: str) -> str | None:
        """Speak to the customer, and get the reply; or None once the customer has gone."""
        if not isinstance(text, str):
            raise TypeError(f"say() takes text, not {type(text).__name__}")
        return self._trial.say(text)

    async def asay(self, text: str) -> str | None:
        """As `say`, while other trials go on."""
        return await self._queue.run(partial(self.say, text))

    async def acall(self, name: str, /, **arguments: Any) -> Reply:
        """As `call`, while other trials go on. Calls that are gathered are made in the order given."""
        return await self._queue.run(partial(self.call, name, **arguments))

    async def acall_json(self, name: str, arguments: object) -> str:
        """As `call_json`, while other trials go on."""
        return await self._queue.run(partial(self.call_json, name, arguments))

    def wait(self, seconds: float) -> None:
        """Let virtual time pass, such as a retry-after. It returns at once."""
        if not 0 <= seconds <= 86_400:
            raise ValueError(f"wait() takes from 0 to 86,400 seconds, not {seconds}")
        self._trial.wait(seconds)

    def route(self, intent: str, risk: str | None = None) -> None:
        """Declare the request's intent and risk. By default they are inferred from the agent's calls."""
        if risk not in (None, "low", "medium", "high"):
            raise ValueError(f"risk is low, medium or high, not {risk!r}")
        self._trial.route(str(intent), risk)
