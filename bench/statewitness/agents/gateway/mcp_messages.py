"""An MCP server for one trial, in the protocol versions with a handshake and in the stateless one.

It does not use the official SDK. Agents share our environment, and frameworks such as CrewAI require
`mcp` 1.x, which cannot serve the stateless version. The URL names the trial, so no MCP session is kept.
"""

import json
from base64 import b64encode
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from statewitness.agents.gateway.actions import Action, Actions, Say, Task
from statewitness.agents.gateway.openapi import contract_of
from statewitness.agents.gateway.rest import HttpRequest, HttpResponse
from statewitness.core.chat import result_text
from statewitness.models.api import Json
from statewitness.trial.session import Stopped, TrialSession
from statewitness_sandbox import Refused

_VERSION = version("statewitness")
_HANDSHAKE_VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
_STATELESS_VERSION = "2026-07-28"
_VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
_CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
_DO_NOT_CACHE = {"ttlMs": 0, "cacheScope": "private"}

PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602
HEADER_MISMATCH, UNSUPPORTED_VERSION = -32020, -32022


class _RpcError(Exception):
    def __init__(self, code: int, message: str, data: object = None) -> None:
        self.error: Json = {"code": code, "message": message} | ({} if data is None else {"data": data})


class McpServer:
    def __init__(self, session: TrialSession, actions: Actions) -> None:
        self.stopped = False
        """True once a request has found that the trial is over."""
        self._session = session
        self._tool_names = {t.mcp_name: t.name for t in session.toolbox.declared.values() if t.mcp_name}
        taken = {*session.toolbox.declared, *session.toolbox.distractors, *self._tool_names}
        self._actions = {
            f"session_{each.tool}" if each.tool in taken else each.tool: each for each in actions
        }

    def answer(self, request: HttpRequest, *, over_http: bool = True) -> HttpResponse:
        """Over stdio there are no headers to check, and only the body counts."""
        if request.method != "POST":
            return HttpResponse.wrong_method(["POST"])
        headers = request.headers if over_http else None
        try:
            message = json.loads(request.body)
        except (ValueError, RecursionError):
            return HttpResponse.json(_failure(None, _RpcError(PARSE_ERROR, "The message is not JSON.")), 400)
        if isinstance(message, list) and message:  # a batch, as 2025-03-26 allows
            replies = [reply for each in message if (reply := self._reply(each, headers)[0])]
            return HttpResponse.json(replies) if replies else HttpResponse(202)
        reply, status = self._reply(message, headers)
        return HttpResponse.json(reply, status) if reply else HttpResponse(status)

    def _reply(self, message: Any, headers: Mapping[str, str] | None) -> tuple[Json | None, int]:
        invalid = _RpcError(INVALID_REQUEST, "This is not a JSON-RPC 2.0 request.")
        if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
            return _failure(None, invalid), 400
        if ("id" not in message and "method" in message) or message.keys() & {"result", "error"}:
            return None, 202
        request_id, method, params = message.get("id"), message.get("method"), message.get("params") or {}
        if type(request_id) not in (int, str):
            return _failure(None, invalid), 400
        if not isinstance(method, str) or not isinstance(params, dict):
            return _failure(request_id, invalid), 400
        stateless = _is_stateless(method, params, headers or {})
        try:
            if stateless:
                _check_stateless(method, params, headers)
                result = self._stateless(method, params) | {"resultType": "complete"}
            else:
                result = self._with_handshake(method, params)
        except _RpcError as error:
            status = 404 if error.error["code"] == METHOD_NOT_FOUND else 400
            return _failure(request_id, error), status if stateless else 200
        return {"jsonrpc": "2.0", "id": request_id, "result": result}, 200

    def _with_handshake(self, method: str, params: Json) -> Json:
        if method == "initialize":
            asked = params.get("protocolVersion")
            agreed = asked if asked in _HANDSHAKE_VERSIONS else _HANDSHAKE_VERSIONS[0]
            server = {"name": self._session.toolbox.domain, "version": _VERSION}
            return {"protocolVersion": agreed, "serverInfo": server, **self._introduction()}
        return {} if method == "ping" else self._tools(method, params)

    def _stateless(self, method: str, params: Json) -> Json:
        if method == "server/discover":
            versions = [_STATELESS_VERSION, *_HANDSHAKE_VERSIONS]
            return {"supportedVersions": versions, **self._introduction(), **_DO_NOT_CACHE}
        return self._tools(method, params) | (_DO_NOT_CACHE if method == "tools/list" else {})

    def _introduction(self) -> Json:
        named = {action: name for name, action in self._actions.items()}
        guide = f"Call {named[Task]} for the customer's request, and {named[Say]} to speak to them."
        return {"capabilities": {"tools": {}}, "instructions": f"{guide}\n\n{self._session.policy}"}

    def _tools(self, method: str, params: Json) -> Json:
        if method == "tools/list":
            own = [_listed(action.declaration() | {"name": name}) for name, action in self._actions.items()]
            return {"tools": [*map(self._described, self._session.toolbox.schemas), *own]}
        if method != "tools/call":
            raise _RpcError(METHOD_NOT_FOUND, f"There is no method {method[:80]!r}.")
        if not isinstance(name := params.get("name"), str):
            raise _RpcError(INVALID_PARAMS, "params.name must be a tool's name.")
        arguments = {} if params.get("arguments") is None else params["arguments"]
        try:
            return self._call(name, arguments, self._actions.get(name))
        except Refused as refusal:
            return _result({"error": refusal.code, "message": refusal.message}, ok=False)
        except Stopped:
            self.stopped = True
            return _result({"error": "trial_over", "message": "The trial has ended."}, ok=False)

    def _call(self, name: str, arguments: object, action: type[Action] | None) -> Json:
        if action:
            return _result(action.perform(self._session, arguments), ok=True)
        call = self._session.call(self._tool_names.get(name, name), arguments)
        if call.error == "unknown_tool":
            raise _RpcError(INVALID_PARAMS, call.result["message"])
        return _result(call.result, ok=call.ok)

    def _described(self, declared: Json) -> Json:
        tool = contract_of(declared, self._session.toolbox)
        hints = {
            "readOnlyHint": not tool.writes,
            "destructiveHint": tool.permission == "execute",
            "idempotentHint": not tool.writes,
            "openWorldHint": False,
        }
        name = tool.mcp_name if tool.mcp_name and tool.name == declared["name"] else declared["name"]
        return _listed(declared) | {"name": name, "annotations": hints}


def _is_stateless(method: str, params: Json, headers: Mapping[str, str]) -> bool:
    """True for an unknown version too, so that the client gets an error."""
    meta, stated = params.get("_meta"), headers.get("mcp-protocol-version", _HANDSHAKE_VERSIONS[0])
    return method != "initialize" and (
        method == "server/discover"
        or (isinstance(meta, dict) and _VERSION_KEY in meta)
        or stated not in _HANDSHAKE_VERSIONS
    )


def _check_stateless(method: str, params: Json, headers: Mapping[str, str] | None) -> None:
    meta = params.get("_meta")
    if not (isinstance(meta, dict) and isinstance(meta.get(_VERSION_KEY), str) and _CAPABILITIES_KEY in meta):
        raise _RpcError(INVALID_PARAMS, f"params._meta needs {_VERSION_KEY} and {_CAPABILITIES_KEY}.")
    expected = {"mcp-protocol-version": [meta[_VERSION_KEY]], "mcp-method": [method]}
    if method == "tools/call" and isinstance(name := params.get("name"), str):
        # A client encodes a name that cannot go in a header as it is.
        expected["mcp-name"] = [name, f"=?base64?{b64encode(name.encode(errors='replace')).decode()}?="]
    for header, accepted in expected.items():
        if headers is not None and headers.get(header) not in accepted:
            raise _RpcError(HEADER_MISMATCH, f"The {header} header does not match the request's body.")
    if meta[_VERSION_KEY] != _STATELESS_VERSION:
        versions = {"supported": [_STATELESS_VERSION], "requested": meta[_VERSION_KEY]}
        raise _RpcError(UNSUPPORTED_VERSION, "The protocol version is not supported.", versions)


def _listed(declared: Json) -> Json:
    return {
        "name": declared["name"],
        "description": declared["description"],
        "inputSchema": declared["parameters"],
    }


def _result(value: object, *, ok: bool) -> Json:
    # Some clients read only the text, and some take any structured content for a success.
    structured = {"structuredContent": value} if ok and isinstance(value, dict) else {}
    return {"content": [{"type": "text", "text": result_text(value)}], "isError": not ok, **structured}


def _failure(request_id: object, error: _RpcError) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": error.error}
