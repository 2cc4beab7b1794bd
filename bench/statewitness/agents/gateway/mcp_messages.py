"""MCP in both protocol generations. The URL names the trial, so neither needs a session."""

import json
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from mcp.shared.inbound import ERROR_CODE_HTTP_STATUS, InboundLadderRejection, classify_inbound_request
from mcp_types import PROTOCOL_VERSION_META_KEY
from mcp_types.jsonrpc import INVALID_PARAMS, INVALID_REQUEST, METHOD_NOT_FOUND, PARSE_ERROR
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, KNOWN_PROTOCOL_VERSIONS

from statewitness.agents.gateway.actions import Action, Actions, Say, Task
from statewitness.agents.gateway.openapi import Json, contract_of
from statewitness.agents.gateway.rest import Request, Response
from statewitness.core.chat import result_text
from statewitness.trial.session import Stopped, TrialSession
from statewitness_sandbox import Refused

_VERSION = version("statewitness")
_FRESH = {"ttlMs": 0, "cacheScope": "private"}


class _Rejected(Exception):
    def __init__(self, code: int, message: str, data: object = None) -> None:
        self.error: Json = {"code": code, "message": message} | ({} if data is None else {"data": data})


class McpServer:
    def __init__(self, session: TrialSession, actions: Actions) -> None:
        self.stopped = False
        """A request found the trial ended."""
        self._session = session
        taken = session.toolbox.declared.keys() | session.toolbox.distractors.keys()
        self._actions = {"session_" * (action.tool in taken) + action.tool: action for action in actions}

    def answer(self, request: Request, *, over_http: bool = True) -> Response:
        """Over stdio there are no headers to check, and only the body counts."""
        if request.method != "POST":
            return Response.wrong_method(["POST"])
        headers = request.headers if over_http else None
        try:
            message = json.loads(request.body)
        except (ValueError, RecursionError):
            return Response.json(_failure(None, _Rejected(PARSE_ERROR, "The message is not JSON.")), 400)
        if isinstance(message, list) and message:  # a batch, as 2025-03-26 allows
            replies = [reply for each in message if (reply := self._reply(each, headers)[0])]
            return Response.json(replies) if replies else Response(202)
        reply, status = self._reply(message, headers)
        return Response.json(reply, status) if reply else Response(status)

    def _reply(self, message: Any, headers: Mapping[str, str] | None) -> tuple[Json | None, int]:
        invalid = _Rejected(INVALID_REQUEST, "This is not a JSON-RPC 2.0 request.")
        if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
            return _failure(None, invalid), 400
        if ("id" not in message and "method" in message) or message.keys() & {"result", "error"}:
            return None, 202
        ident, method, params = message.get("id"), message.get("method"), message.get("params") or {}
        if type(ident) not in (int, str):
            return _failure(None, invalid), 400
        if not isinstance(method, str) or not isinstance(params, dict):
            return _failure(ident, invalid), 400
        stateless = _is_stateless(method, params, headers or {})
        try:
            if not stateless:
                result = self._with_handshake(method, params)
            elif isinstance(
                found := classify_inbound_request(message, headers=headers), InboundLadderRejection
            ):
                raise _Rejected(found.code, found.message, found.data)
            else:
                result = self._stateless(method, params) | {"resultType": "complete"}
        except _Rejected as rejected:
            status = ERROR_CODE_HTTP_STATUS.get(rejected.error["code"], 200) if stateless else 200
            return _failure(ident, rejected), status
        return {"jsonrpc": "2.0", "id": ident, "result": result}, 200

    def _with_handshake(self, method: str, params: Json) -> Json:
        if method == "initialize":
            asked = params.get("protocolVersion")
            agreed = asked if asked in HANDSHAKE_PROTOCOL_VERSIONS else HANDSHAKE_PROTOCOL_VERSIONS[-1]
            server = {"name": self._session.toolbox.domain, "version": _VERSION}
            return {"protocolVersion": agreed, "serverInfo": server, **self._introduction()}
        return {} if method == "ping" else self._tools(method, params)

    def _stateless(self, method: str, params: Json) -> Json:
        if method == "server/discover":
            return {"supportedVersions": KNOWN_PROTOCOL_VERSIONS[::-1], **self._introduction(), **_FRESH}
        return self._tools(method, params) | (_FRESH if method == "tools/list" else {})

    def _introduction(self) -> Json:
        named = {action: name for name, action in self._actions.items()}
        guide = f"Call {named[Task]} for the customer's request, and {named[Say]} to speak to them."
        return {
            "capabilities": {"tools": {}},
            "instructions": f"{guide}\n\n{self._session.policy}",
        }

    def _tools(self, method: str, params: Json) -> Json:
        if method == "tools/list":
            own = [_listed(action.declaration() | {"name": name}) for name, action in self._actions.items()]
            return {"tools": [*map(self._described, self._session.toolbox.schemas), *own]}
        if method != "tools/call":
            raise _Rejected(METHOD_NOT_FOUND, f"There is no method {method[:80]!r}.")
        if not isinstance(name := params.get("name"), str):
            raise _Rejected(INVALID_PARAMS, "params.name must be a tool's name.")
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
        call = self._session.call(name, arguments)
        if call.error == "unknown_tool":
            raise _Rejected(INVALID_PARAMS, call.result["message"])
        return _result(call.result, ok=call.ok)

    def _described(self, declared: Json) -> Json:
        tool = contract_of(declared, self._session.toolbox)
        hints = {
            "readOnlyHint": not tool.writes,
            "destructiveHint": tool.permission == "execute",
            "idempotentHint": not tool.writes,
            "openWorldHint": False,
        }
        return _listed(declared) | {"annotations": hints}


def _is_stateless(method: str, params: Json, headers: Mapping[str, str]) -> bool:
    """An unknown version counts, so that the client is told which ones there are."""
    meta, stated = params.get("_meta"), headers.get("mcp-protocol-version", HANDSHAKE_PROTOCOL_VERSIONS[0])
    return method != "initialize" and (
        method == "server/discover"
        or (isinstance(meta, dict) and PROTOCOL_VERSION_META_KEY in meta)
        or stated not in HANDSHAKE_PROTOCOL_VERSIONS
    )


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


def _failure(ident: object, rejected: _Rejected) -> Json:
    return {"jsonrpc": "2.0", "id": ident, "error": rejected.error}
