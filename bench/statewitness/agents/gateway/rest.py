"""From an HTTP request to a call, and from a call to a response. No web framework is involved.

Like the session's methods, these functions raise `Stopped` once the trial has ended.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, Literal
from urllib.parse import parse_qs, unquote

from statewitness.agents.gateway.actions import ACTIONS, Actions
from statewitness.agents.gateway.framing import framed
from statewitness.agents.gateway.http_routes import http_route_of
from statewitness.agents.gateway.openapi import document
from statewitness.agents.gateway.statuses import status_of
from statewitness.core.chat import decoded
from statewitness.core.history import Call
from statewitness.trial.session import TrialSession
from statewitness_sandbox import Refused, Tool
from statewitness_sandbox.contracts.http import Headers, RawRequest, RawResponse

DROPPED: Final = "dropped"
"""Instead of a response: close the connection without sending anything."""


@dataclass(frozen=True)
class HttpRequest:
    method: str
    path: str
    """Below the trial's URL, and still percent-encoded."""
    query: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)
    """By lower-case name."""
    body: bytes = b""
    raw_headers: Headers = ()

    @property
    def raw(self) -> RawRequest:
        target = (self.path or "/") + (f"?{self.query}" if self.query else "")
        return RawRequest(self.method, target, self.raw_headers, self.body)


@dataclass(frozen=True)
class HttpResponse:
    status: int
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""

    @classmethod
    def json(cls, value: object, status: int = 200, **headers: str) -> "HttpResponse":
        return cls(status, {"content-type": "application/json", **headers}, json.dumps(value).encode())

    @classmethod
    def error(cls, code: str, message: str, status: int | None = None, **headers: str) -> "HttpResponse":
        return cls.json({"error": code, "message": message}, status or status_of(code), **headers)

    @classmethod
    def wrong_method(cls, methods: Iterable[str]) -> "HttpResponse":
        allowed = ", ".join(sorted(methods))
        return cls.error("method_not_allowed", f"Use {allowed}.", allow=allowed)


ResponseOrDrop = HttpResponse | RawResponse | Literal["dropped"]


def answer(
    session: TrialSession, request: HttpRequest, url: str, actions: Actions = ACTIONS
) -> ResponseOrDrop:
    """Answer a request to any REST path of the trial that is served at `url`."""
    path = request.path.removesuffix("/")
    if path == "/openapi.json":
        if request.method != "GET":
            return HttpResponse.wrong_method(["GET"])
        return HttpResponse.json(document(session, url, actions))
    if not (action := next((each for each in actions if each.path == path), None)):
        return answer_call(session, request)
    if request.method != action.method:
        return HttpResponse.wrong_method([action.method])
    try:
        return HttpResponse.json(action.perform(session, _parsed(request.body)))
    except Refused as refusal:
        return HttpResponse.error(refusal.code, refusal.message)


def answer_call(session: TrialSession, request: HttpRequest) -> ResponseOrDrop:
    """Answer a tool call: `POST /tools/NAME`, or a path that a tool declares."""
    path, tools = request.path.removesuffix("/"), session.toolbox.declared
    folder, _, name = path.rpartition("/")
    if session.toolbox.pass_through is not None and (folder, request.method) != ("/tools", "POST"):
        return pass_through(session, request)
    if folder == "/tools":
        if request.method != "POST":
            return HttpResponse.wrong_method(["POST"])
        name, arguments = unquote(name), _parsed(request.body)
    else:
        # Tools that the agent was not given are matched too, so that the attempt is refused and recorded.
        matches = _matches(tools.values(), path)
        if not matches:
            return HttpResponse.error("not_found", "There is no such path.")
        if request.method not in matches:
            return HttpResponse.wrong_method(matches)
        declaring, in_path = matches[request.method]
        name, arguments = declaring.name, _arguments(declaring, in_path, request)
    tool, key = tools.get(name), request.headers.get("idempotency-key")
    if key and tool and tool.idempotency_key and isinstance(arguments, dict):
        arguments["idempotency_key"] = arguments.get("idempotency_key") or key
    return response_to(session.call(name, arguments), tool)


def pass_through(session: TrialSession, request: HttpRequest) -> ResponseOrDrop:
    """Answer with the real application's own response, unless a fault or a refusal takes its place."""
    call, response = session.send(request.raw)
    if response:
        return framed(response, request.method)
    return response_to(call, session.toolbox.declared.get(call.tool))


def response_to(call: Call, tool: Tool | None) -> ResponseOrDrop:
    if call.fault_traits.truncates:
        return HttpResponse(200, {"content-type": "application/json"}, call.result.encode())
    if call.error is None:
        return HttpResponse.json(call.result)
    # This depends on the tool, never on the kind of timeout, which the agent must not learn. A read gets
    # a 504 instead, because many clients repeat a dropped GET without telling their caller.
    if call.error == "timeout" and call.strike and tool and tool.writes:
        return DROPPED
    headers = {"retry-after": str(call.result["retry_after"])} if "retry_after" in call.result else {}
    if call.error == f"http_{call.result.get('status')}":  # a real application's refusal
        return HttpResponse.json(call.result, call.result["status"])
    return HttpResponse.json(call.result, status_of(call.error), **headers)


def _parsed(body: bytes) -> object:
    """A body that is not JSON is returned as text, which is later refused as invalid arguments."""
    try:
        return decoded(body.decode("utf-8-sig")) if body.strip() else {}
    except UnicodeDecodeError:
        return f"Not UTF-8: {body.decode(errors='backslashreplace')}"


def _matches(tools: Iterable[Tool], path: str) -> dict[str, tuple[Tool, dict[str, str]]]:
    """The tool and path parameters that match, by method. `/orders/search` wins over `/orders/{order_id}`."""
    routes = [(route, tool) for tool in tools if (route := http_route_of(tool))]
    routes.sort(key=lambda pair: (-len(pair[0].parameters), len(pair[0].pattern.pattern)))
    return {route.method: (tool, found) for route, tool in routes if (found := route.match(path)) is not None}


def _arguments(tool: Tool, in_path: Mapping[str, str], request: HttpRequest) -> object:
    body = _parsed(request.body)
    if not isinstance(body, dict):
        return body
    parameters = tool.schema["parameters"]
    texts = parse_qs(request.query, keep_blank_values=True) | {name: [text] for name, text in in_path.items()}
    return body | {
        name: _typed(values, parameters["properties"].get(name, {}), parameters.get("$defs", {}))
        for name, values in texts.items()
    }


def _typed(texts: list[str], schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> object:
    """Convert a path or query value to its schema's type, as if it had been sent as JSON."""
    options = [
        definitions[option["$ref"].rpartition("/")[2]] if "$ref" in option else option
        for option in schema.get("anyOf", [schema])
    ]
    if listing := next((option for option in options if option.get("type") == "array"), None):
        return [_typed([text], listing.get("items", {}), definitions) for text in texts]
    if len(texts) > 1:
        return texts
    is_text = any(option.get("type", "string") == "string" for option in options)
    return texts[0] if is_text else decoded(texts[0])
