"""What `http:` and `a2a:` agents share: an address, a key, and a conversation for each trial."""

import os
import secrets
import threading
import traceback
from abc import ABC, abstractmethod
from base64 import b64encode
from contextlib import closing

import httpx

from statewitness.agents.gateway.external_agent import ExternalAgent
from statewitness.agents.gateway.output import Output
from statewitness.agents.gateway.server import LISTEN, LOOPBACK
from statewitness.agents.gateway.trial_endpoint import TrialEndpoint
from statewitness.agents.services.failures import ServiceFailure, Unreadable
from statewitness.agents.services.request_loop import RequestLoop
from statewitness.core.history import Ending
from statewitness.core.masking import remember, tokens_in_path
from statewitness.core.options import Options
from statewitness.core.record import Trial
from statewitness.trial.session import Stopped
from statewitness_sandbox import BadInput

KEY = "STATEWITNESS_AGENT_KEY"
_CONNECT_SECONDS = 10
_MOST_ASIDES = 1000


class ServiceAgent(ExternalAgent):
    advice = (
        "Have it send its calls to the url or mcp_url of each request. "
        f"If it runs on another machine, set {LISTEN} to an address that it can reach."
    )

    def __init__(self, kind: str, address: str, options: Options) -> None:
        try:
            url = httpx.URL(address)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise BadInput(f"{kind}: needs a URL, such as {kind}:http://localhost:8000/agent.")
        login = b64encode(f"{url.username}:{url.password}".encode()).decode() if url.userinfo else ""
        remember(url.password, login, *tokens_in_path(url.path, 10))
        # A password or a query may be a key, and the name goes into every record.
        super().__init__(f"{kind}:{url.copy_with(userinfo=b'', query=None)}", options)
        self.url, self.fragment = url.copy_with(fragment=None), url.fragment
        self.key = os.environ.get(KEY, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInput(f"{KEY} holds characters that cannot go in a header.")
        self.key_headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        self._unreadable: str | None = None
        self._tls = httpx.create_ssl_context()

    @abstractmethod
    def conversation(self, endpoint: TrialEndpoint, client: httpx.AsyncClient) -> "Conversation": ...

    def new_client(self) -> httpx.AsyncClient:
        # One client per trial keeps cookies apart. One connection per request means that an idle
        # connection which the service has closed is never mistaken for a crash.
        return httpx.AsyncClient(
            headers=self.key_headers,
            verify=self._tls,
            trust_env=self.url.host not in ("localhost", LOOPBACK, "::1"),
            timeout=httpx.Timeout(self.timeout + 1, connect=min(_CONNECT_SECONDS, self.timeout / 2)),
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def described(self, failure: ServiceFailure, **hidden: str) -> str:
        secrets_in_url = [self.url.password, *self.url.params.values()]
        output = Output({**os.environ, **{f"URL_KEY_{n}": s for n, s in enumerate(secrets_in_url)}, **hidden})
        output.add(failure.evidence.encode(errors="replace"))
        return output.appended_to(failure.sentence)

    def check_probe(self, probe: Trial) -> None:
        if self._unreadable:
            raise BadInput(f"{self.name} was sent a read-only probe, and nothing was run. {self._unreadable}")
        super().check_probe(probe)

    def play(self, endpoint: TrialEndpoint, *, probing: bool) -> None:
        # In a thread of its own, since the caller's may be running an event loop.
        threading.Thread(target=self._talk, args=(endpoint, probing), daemon=True).start()
        endpoint.wait(self.timeout)

    def _talk(self, endpoint: TrialEndpoint, probing: bool) -> None:
        session = endpoint.session
        try:
            with closing(RequestLoop(endpoint)) as loop:
                client = self.new_client()
                try:
                    self.conversation(endpoint, client).run(loop)
                except ServiceFailure as failure:
                    detail = self.described(failure, STATEWITNESS_URL=endpoint.url)
                    if probing and isinstance(failure, Unreadable):
                        self._unreadable = detail
                    session.stop(failure.ending, detail, halts=failure.halts)
                finally:
                    loop.run(client.aclose())
        except Stopped:
            pass
        except Exception:
            session.end(Ending.HARNESS_ERROR, traceback.format_exc())
        finally:
            endpoint.closed.set()


class Conversation(ABC):
    def __init__(self, endpoint: TrialEndpoint, client: httpx.AsyncClient) -> None:
        self.session, self.client = endpoint.session, client
        self.is_probe = self.session.toolbox.read_only
        self._asides: set[str] = set()
        self.trial_fields = {
            "conversation": secrets.token_hex(8),
            "url": endpoint.url,
            "mcp_url": endpoint.mcp_url,
            **({"app_url": endpoint.app_url} if endpoint.app_url else {}),
        }
        for name, value in self.trial_fields.items():
            client.headers[f"Statewitness-{name.replace('_', '-').title()}"] = value

    @abstractmethod
    async def answer(self, customer_text: str) -> str:
        """Stream the agent's turn into the session, and return its words. May raise `ServiceFailure`."""

    def keep_aside(self, text: str, *, maybe_shown: bool = False) -> bool:
        """Record a status or some data. False if the trial has it already."""
        if text in self._asides:
            return False
        if len(self._asides) == _MOST_ASIDES:
            sentence = f"The service sent over {_MOST_ASIDES:,} statuses or parts that are not words."
            raise ServiceFailure(sentence, ending=Ending.OUTPUT_LIMIT)
        self._asides.add(text)
        self.session.aside(text, maybe_shown=maybe_shown)
        return True

    def run(self, loop: RequestLoop) -> None:
        customer_text: str | None = self.session.opening
        while customer_text is not None and not (self.is_probe and self.session.has_called):
            if not loop.run(self.answer(customer_text)).strip():
                self.session.stop(Ending.EMPTY_TURN, "The service replied with neither words nor a call.")
            customer_text = self.session.say("")
