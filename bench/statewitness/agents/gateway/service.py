"""An agent that is a chat service. Each customer turn is posted to it, with the URLs of the trial's tools."""

import os
import secrets
import threading
import traceback
from base64 import b64encode
from typing import Any, NoReturn

import httpx

from statewitness.agents.gateway.external_agent import ExternalAgent
from statewitness.agents.gateway.output import Output
from statewitness.agents.gateway.server import LISTEN, LOOPBACK
from statewitness.agents.gateway.trial_endpoint import MAX_BODY_BYTES, TrialEndpoint
from statewitness.core.chat import decoded, read_call, result_text, text_of
from statewitness.core.history import Ending
from statewitness.core.masking import remember, tokens_in_path
from statewitness.core.options import Options
from statewitness.models.api import Json, tool_call
from statewitness.trial.session import Stopped, TrialSession
from statewitness_sandbox import BadInput

KEY = "STATEWITNESS_AGENT_KEY"
_CONNECT_SECONDS = 10
_DOWN = (408, 429, 502, 503, 504)
_MISADDRESSED = (301, 302, 303, 307, 308, 401, 403, 404, 405)
_TEXT_FIELDS = ("message", "reply", "text", "content", "response", "answer", "output")


class ServiceAgent(ExternalAgent):
    advice = (
        "Have it send its calls to the url or mcp_url of each request. "
        f"If it runs on another machine, set {LISTEN} to an address that it can reach."
    )

    def __init__(self, address: str, options: Options) -> None:
        try:
            url = httpx.URL(address)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise BadInput("http: needs a URL, such as http:http://localhost:8000/chat.")
        login = b64encode(f"{url.username}:{url.password}".encode()).decode() if url.userinfo else ""
        remember(url.password, login, *tokens_in_path(url.path, 10))
        # A password or a query may be a key, and the name goes into every record.
        super().__init__(f"http:{url.copy_with(userinfo=b'', query=None)}", options)
        self.url, self.model = url.copy_with(fragment=None), url.fragment or "agent"
        self.key = os.environ.get(KEY, "").strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise BadInput(f"{KEY} holds characters that cannot go in a header.")
        self.strict = False
        """True once the service has refused the fields that we add to OpenAI's format."""
        self._tls = httpx.create_ssl_context()

    def play(self, endpoint: TrialEndpoint, *, probing: bool) -> None:
        # In a thread that can be abandoned, since the service may never answer.
        threading.Thread(target=self._chat, args=(endpoint, probing), daemon=True).start()
        endpoint.wait(self.timeout)

    def _chat(self, endpoint: TrialEndpoint, probing: bool) -> None:
        try:
            # One client per trial keeps cookies apart. One connection per request means that an idle
            # connection which the service has closed is never mistaken for a crash.
            with httpx.Client(
                verify=self._tls,
                trust_env=self.url.host not in ("localhost", LOOPBACK, "::1"),
                timeout=httpx.Timeout(self.timeout + 1, connect=min(_CONNECT_SECONDS, self.timeout / 2)),
                limits=httpx.Limits(max_keepalive_connections=0),
            ) as client:
                _Chat(self, endpoint, client, probing).run()
        except Stopped:
            pass
        except Exception:
            endpoint.session.end(Ending.HARNESS_ERROR, traceback.format_exc())
        finally:
            endpoint.closed.set()


class _Chat:
    def __init__(
        self, service: ServiceAgent, endpoint: TrialEndpoint, client: httpx.Client, probing: bool
    ) -> None:
        self._service, self._endpoint, self._client, self._probing = service, endpoint, client, probing
        self._session: TrialSession = endpoint.session
        self._id = secrets.token_hex(8)
        self._messages: list[Json] = [{"role": "system", "content": self._session.policy}]

    def run(self) -> None:
        customer_text: str | None = self._session.opening
        while customer_text is not None and not (self._probing and self._session.has_called):
            self._messages.append({"role": "user", "content": customer_text})
            while (reply := self._ask(customer_text)).get("tool_calls"):
                self._execute(reply)
            words = text_of(reply.get("content") or reply.get("refusal"))
            if not words.strip():
                self._session.stop(Ending.EMPTY_TURN, "The service replied with neither words nor a call.")
            self._messages.append({"role": "assistant", "content": words})
            customer_text = self._session.say(words)

    def _execute(self, reply: Json) -> None:
        self._session.aside(text_of(reply.get("content")))
        echoed: list[Json] = []
        self._messages.append(reply | {"role": "assistant", "tool_calls": echoed})
        for raw in reply["tool_calls"] if isinstance(reply["tool_calls"], list) else [reply["tool_calls"]]:
            given = raw if isinstance(raw, dict) else {}
            name, _, parsed = read_call(given, self._session.toolbox.declared)
            call = self._session.call(name, parsed)
            call_id = given.get("id") or f"c{len(self._messages):08}"
            arguments = result_text(call.arguments if isinstance(call.arguments, dict) else {})
            echoed.append(given | tool_call(call_id, call.tool, arguments))
            self._messages.append(
                {"role": "tool", "tool_call_id": call_id, "content": result_text(call.result)}
            )

    def _ask(self, customer_text: str) -> Json:
        """The reply, as an assistant's message."""
        status, body = self._post(customer_text)
        may_change_format = self._probing and not self._service.strict and not self._session.has_called
        if status in (400, 422) and may_change_format:
            self._service.strict = True
            status, body = self._post(customer_text)
        if status >= 300:
            ending = Ending.PROVIDER_ERROR if status in _DOWN + _MISADDRESSED else Ending.AGENT_CRASH
            self._stop(ending, f"The service answered {status}.", body, halts=status in _MISADDRESSED)
        if (message := _message_in(body.decode(errors="replace"))) is None:
            expected = 'The service\'s answer is not text, {"message": TEXT} or a chat completion.'
            self._stop(Ending.AGENT_CRASH, expected, body)
        return message

    def _post(self, customer_text: str) -> tuple[int, bytes]:
        service, endpoint = self._service, self._endpoint
        tools = [{"type": "function", "function": schema} for schema in self._session.toolbox.schemas]
        payload: Json = {"model": service.model, "messages": self._messages, "tools": tools, "stream": False}
        if not service.strict:
            payload |= {
                "conversation": self._id,
                "message": customer_text,
                "url": endpoint.url,
                "mcp_url": endpoint.mcp_url,
                **({"app_url": endpoint.app_url} if endpoint.app_url else {}),
            }
        headers = {
            "Statewitness-Conversation": self._id,
            "Statewitness-Url": endpoint.url,
            "Statewitness-Mcp-Url": endpoint.mcp_url,
            **({"Statewitness-App-Url": endpoint.app_url} if endpoint.app_url else {}),
        } | ({"Authorization": f"Bearer {service.key}"} if service.key else {})
        body = b""
        try:
            with self._client.stream("POST", service.url, json=payload, headers=headers) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > MAX_BODY_BYTES or endpoint.closed.is_set():
                        self._stop(
                            Ending.OUTPUT_LIMIT, f"The service answered over {MAX_BODY_BYTES:,} bytes."
                        )
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            self._stop(Ending.PROVIDER_ERROR, f"The service cannot be reached: {error}")
        except httpx.RequestError as error:
            # It accepted the request and then failed. Rerunning that as an outage would hide a crash.
            self._stop(Ending.AGENT_CRASH, f"The service broke off its answer: {error}")
        return response.status_code, body

    def _stop(self, ending: Ending, sentence: str, body: bytes = b"", *, halts: bool = False) -> NoReturn:
        url = self._service.url
        in_url = {f"URL_KEY_{n}": text for n, text in enumerate([url.password, *url.params.values()])}
        output = Output({**os.environ, **in_url, "STATEWITNESS_URL": self._endpoint.url})
        output.add(body)
        self._session.stop(ending, output.appended_to(sentence), halts=halts)


def _message_in(text: str) -> Json | None:
    answer: Any = decoded(text)
    if not isinstance(answer, dict | list):
        return {"content": answer if isinstance(answer, str) else text}
    match answer:
        case {"choices": [{"message": dict(message)}, *_]} | {"message": dict(message)}:
            return message
        case dict() if not answer.get("error"):
            return next(
                ({"content": answer[key]} for key in _TEXT_FIELDS if isinstance(answer.get(key), str)), None
            )
    return None
