"""What a world needs of an application's API, whichever protocol it speaks."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.http import RawRequest, RawResponse
from statewitness_sandbox.contracts.messages import Answer, Request
from statewitness_sandbox.contracts.remedies import Remedy
from statewitness_sandbox.contracts.tools import Tool

Send = Callable[[RawRequest], RawResponse]
"""Sends a request to one running application, once. Raises `SandboxError` if that has crashed or hangs."""


class ApiSession(Protocol):
    """One trial's cookies and credentials."""

    def call(self, request: Request) -> Answer: ...


class Api(Protocol):
    @property
    def tools(self) -> Mapping[str, Tool]: ...

    @property
    def remedies(self) -> Sequence[Remedy]: ...

    def reads(self) -> list[RawRequest]:
        """Harmless GETs that probably read the database. An MCP server has none."""

    def call_read_tools(self, send: Send) -> None:
        """Those of an MCP server, which has no `reads`. The login's request is not made."""

    def log_in(self, send: Send, customer: Row | None) -> ApiSession:
        """`customer` is the row of the scenario's customer. Raises `SandboxError` if it is refused."""
