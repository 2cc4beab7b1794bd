"""One trial as an external agent sees it: its URLs, and whether it is still open."""

import threading
import traceback
from collections.abc import Callable

from statewitness.agents.gateway import rest
from statewitness.agents.gateway.actions import ACTIONS, end_action
from statewitness.agents.gateway.mcp_messages import McpServer
from statewitness.agents.gateway.rest import HttpRequest, HttpResponse, ResponseOrDrop
from statewitness.core.history import Ending
from statewitness.trial.session import Stopped, TrialSession

MAX_BODY_BYTES = 1_000_000


class TrialEndpoint:
    def __init__(
        self, session: TrialSession, url: str, app_url: str | None = None, *, client_ends: bool
    ) -> None:
        self.session = session
        self.url = url
        self.mcp_url = f"{url}/mcp"
        self.app_url = app_url
        """A real application's origin in this trial, with no prefix and none of the gateway's own paths."""
        self.closed = threading.Event()
        """Set once the trial takes no more requests, for whatever reason."""
        self.catch_up: Callable[[], None] | None = None
        """Waits until the words that the agent has streamed so far are in the session."""
        self._actions = (*ACTIONS, end_action(self.closed.set)) if client_ends else ACTIONS
        self._mcp = McpServer(session, self._actions)

    @property
    def variables(self) -> dict[str, str]:
        urls = {"URL": self.url, "MCP_URL": self.mcp_url, "APP_URL": self.app_url}
        return {f"STATEWITNESS_{name}": url for name, url in urls.items() if url}

    def end(self, how: Ending, detail: str) -> None:
        self.session.end(how, detail)
        self.closed.set()

    def wait(self, seconds: float | None) -> None:
        """Block until the endpoint is closed. After `seconds`, end the trial with a time limit."""
        if not self.closed.wait(seconds):
            self.end(Ending.TIME_LIMIT, f"The agent ran for more than {seconds:g} seconds.")

    def answer(
        self, request: HttpRequest, *, over_http: bool = True, at_app_url: bool = False
    ) -> ResponseOrDrop:
        """Never raises, and never tells the agent why its trial ended: that may quote a service's code."""
        try:
            if catch_up := self.catch_up:
                catch_up()
            if not self.closed.is_set():
                return (
                    rest.pass_through(self.session, request)
                    if at_app_url
                    else self._answer(request, over_http)
                )
        except Stopped:
            self.closed.set()
        except Exception:
            self.end(Ending.HARNESS_ERROR, traceback.format_exc())
        return HttpResponse.error("trial_over", "The trial has ended.")

    def _answer(self, request: HttpRequest, over_http: bool) -> ResponseOrDrop:
        if request.path.removesuffix("/") != "/mcp":
            return rest.answer(self.session, request, self.url, self._actions)
        response = self._mcp.answer(request, over_http=over_http)
        if self._mcp.stopped:
            self.closed.set()
        return response
