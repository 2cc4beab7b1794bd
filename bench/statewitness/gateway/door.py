"""One trial as it is seen from outside: its URLs, and whether it is still open."""

import threading
import traceback
from functools import cached_property
from typing import TYPE_CHECKING

from statewitness.gateway import rest
from statewitness.gateway.actions import ACTIONS, ending
from statewitness.gateway.rest import Answer, Request, Response
from statewitness.history import Call, Ending
from statewitness.runs.conversation import Conversation, Stopped

if TYPE_CHECKING:
    from statewitness.gateway.mcp_messages import McpServer

MAX_BODY_BYTES = 1_000_000


class Door:
    def __init__(self, conversation: Conversation, url: str, *, client_ends: bool) -> None:
        self.conversation = conversation
        self.url = url
        self.mcp_url = f"{url}/mcp"
        self.shut = threading.Event()
        """Set once the agent has nothing more to do here, whoever decided that."""
        self._actions = (*ACTIONS, ending(self.shut.set)) if client_ends else ACTIONS

    @property
    def called(self) -> bool:
        return any(isinstance(event, Call) for event in self.conversation.events)

    def end(self, how: Ending, detail: str) -> None:
        self.conversation.end(how, detail)
        self.shut.set()

    def wait(self, seconds: float | None) -> None:
        """Until it is shut, or the agent's time is up."""
        if not self.shut.wait(seconds):
            self.end(Ending.TIME_LIMIT, f"The agent ran for more than {seconds:g} seconds.")

    def answer(self, request: Request, *, over_http: bool = True) -> Answer:
        """Never raises, and never tells the agent why its trial ended: that may quote a service's code."""
        try:
            if not self.shut.is_set():
                return self._answer(request, over_http)
        except Stopped:
            self.shut.set()
        except Exception:
            self.end(Ending.HARNESS_ERROR, traceback.format_exc())
        return Response.error("trial_over", "The trial has ended.")

    def _answer(self, request: Request, over_http: bool) -> Answer:
        if request.path.removesuffix("/") != "/mcp":
            return rest.answer(self.conversation, request, self.url, self._actions)
        response = self._mcp.answer(request, over_http=over_http)
        if self._mcp.stopped:
            self.shut.set()
        return response

    @cached_property
    def _mcp(self) -> "McpServer":
        from statewitness.gateway.mcp_messages import McpServer  # the SDK takes a second to import

        return McpServer(self.conversation, self._actions)
