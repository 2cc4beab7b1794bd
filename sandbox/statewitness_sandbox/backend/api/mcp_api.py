"""An application that is an MCP server, over streamable HTTP.

It does not use the official SDK, which would have to be of the version that the agent's framework needs.
"""

import itertools
import json
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from statewitness_sandbox.backend.api.answers import answer_to, parsed, text_in
from statewitness_sandbox.backend.api.client import Client, stand_in_headers
from statewitness_sandbox.backend.api.encoding import body_fields
from statewitness_sandbox.backend.api.interface import Send
from statewitness_sandbox.backend.api.openapi import body_arguments
from statewitness_sandbox.backend.api.operation import Json, Operation, free_name
from statewitness_sandbox.backend.api.schemas import simplified
from statewitness_sandbox.backend.api.tools import ApplicationTool, remedies_of, tools_of
from statewitness_sandbox.backend.config import BackendFile, LoginKeys
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.http import RawRequest, RawResponse, header
from statewitness_sandbox.contracts.messages import Answer, Request
from statewitness_sandbox.errors import BadInput, Refused, SandboxError, unknown

_HANDSHAKE_VERSION = "2025-11-25"
_STATELESS_VERSION = "2026-07-28"
_MOST_PAGES = 100
_MOST_READS = 10


class McpApi:
    def __init__(self, file: BackendFile, operations: list[Operation]) -> None:
        self.tools = tools_of(file, operations)
        self.remedies = remedies_of(self.tools)
        self._file = file

    def reads(self) -> list[RawRequest]:
        return []

    def call_read_tools(self, send: Send) -> None:
        reads = sorted((t for t in self.tools.values() if not t.writes), key=lambda tool: len(tool.required))
        headers = dict(stand_in_headers(self._file.login))
        file = self._file.model_copy(update={"login": LoginKeys(headers=headers)})
        session = McpSession(file, send, None, self.tools)
        with suppress(SandboxError):  # it needs the login's request, which may write
            session.open(log_in=False)
            for tool in reads[:_MOST_READS]:
                guessed = tool.parse(dict.fromkeys(tool.required, "1"))
                session.call(Request(tool=tool.name, arguments={n: guessed[n] for n in tool.required}))

    def log_in(self, send: Send, customer: Row | None) -> "McpSession":
        session = McpSession(self._file, send, customer, self.tools)
        session.open(log_in=True)
        return session


class McpSession:
    def __init__(
        self, file: BackendFile, send: Send, customer: Row | None, tools: Mapping[str, ApplicationTool]
    ) -> None:
        # The SDK's servers take `localhost` only with a port.
        self._client = Client(
            send, "localhost:80" if file.host == "localhost" else file.host, file.login, customer
        )
        self._path = file.mcp or ""
        self._tools = tools
        self._ids = itertools.count(1)
        self._headers: dict[str, str] = {}
        self._meta: Json = {}

    def open(self, *, log_in: bool) -> None:
        if log_in:
            self._client.log_in()
        us = {"name": "statewitness", "version": version("statewitness")}
        hello = {"protocolVersion": _HANDSHAKE_VERSION, "capabilities": {}, "clientInfo": us}
        answer = self._ask("initialize", hello)
        if answer.ok and answer.raw:
            self._headers["MCP-Protocol-Version"] = str(answer.result.get("protocolVersion"))
            if session := header(answer.raw.headers, "mcp-session-id"):
                self._headers["Mcp-Session-Id"] = session
            self._post({"method": "notifications/initialized"})
            return
        self._headers["MCP-Protocol-Version"] = _STATELESS_VERSION
        self._meta = {
            "io.modelcontextprotocol/protocolVersion": _STATELESS_VERSION,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        if not self._ask("server/discover", {}).ok:
            raise SandboxError(
                f"No MCP session could be opened at {self._path}. {answer.result['message']} "
                "Check `mcp`, the path of a streamable HTTP server, and `login` and `host` in backend.yaml."
            )

    def operations(self) -> list[Operation]:
        found: dict[str, Operation] = {}
        page: Json = {}
        for _ in range(_MOST_PAGES):
            answer = self._ask("tools/list", page)
            if not answer.ok:
                raise SandboxError(f"The MCP server did not list its tools. {answer.result['message']}")
            for listed in answer.result.get("tools") or ():
                name = free_name(str(listed.get("name")), found)
                found[name] = _operation(name, listed)
            if not answer.result.get("nextCursor"):
                break
            page = {"cursor": answer.result["nextCursor"]}
        return list(found.values())

    def call(self, request: Request) -> Answer:
        if request.tool not in self._tools:
            return Answer.error("unknown_tool", unknown("tool", request.tool, self._tools))
        operation = self._tools[request.tool].operation
        try:
            arguments = body_fields(operation, request.arguments)
        except Refused as refusal:
            return Answer.error(refusal.code, refusal.message)
        answer = self._ask("tools/call", {"name": operation.id, "arguments": arguments})
        if not answer.ok:
            return answer
        blocks = [_block(each) for each in answer.result.get("content") or ()]
        if answer.result.get("isError"):
            return Answer.error("refused", " ".join(map(str, blocks)) or "The application refused the call.")
        if (structured := answer.result.get("structuredContent")) is not None:
            return Answer(ok=True, result=structured)
        values = [parsed(each) if isinstance(each, str) else each for each in blocks]
        return Answer(ok=True, result=values[0] if len(values) == 1 else values or {"ok": True})

    def _ask(self, method: str, params: Json) -> Answer:
        """If it is `ok`, its result is the JSON-RPC result."""
        number, secrets = next(self._ids), self._client.secrets
        if self._meta:
            params = params | {"_meta": self._meta}
        response = self._post({"id": number, "method": method, "params": params})
        for message in _messages(response):
            if isinstance(message, dict) and message.get("id") == number:
                if isinstance(result := message.get("result"), dict):
                    return Answer(ok=True, result=secrets.hidden(result), raw=response)
                if isinstance(error := message.get("error"), dict):
                    return Answer.error("refused", secrets.hidden(str(error.get("message"))))
        answer = answer_to(response, secrets)
        return Answer.error("bad_answer", "The application's answer is not MCP.") if answer.ok else answer

    def _post(self, message: Json) -> RawResponse:
        headers = self._headers | {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        if self._meta:
            headers["Mcp-Method"] = message["method"]
            if name := message["params"].get("name"):
                is_plain = re.fullmatch(r"[!-~]+", name)
                headers["Mcp-Name"] = name if is_plain else f"=?base64?{b64encode(name.encode()).decode()}?="
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        return self._client.send(RawRequest("POST", self._path, tuple(headers.items()), body))


def _operation(name: str, listed: Json) -> Operation:
    description = str(listed.get("description") or listed.get("title") or "").strip()
    operation = Operation(
        name,
        id=str(listed.get("name")),
        summary=description.partition("\n")[0],
        description=description,
        reads=(listed.get("annotations") or {}).get("readOnlyHint") is True,
    )
    schema = listed.get("inputSchema") or {}
    try:
        return replace(operation, arguments=tuple(body_arguments(simplified(schema, schema))))
    except BadInput as error:
        return replace(operation, problem=str(error))


def _messages(response: RawResponse) -> Iterator[Any]:
    text = text_in(response)
    if "text/event-stream" not in (header(response.headers, "content-type") or ""):
        yield parsed(text)
        return
    for event in re.sub(r"\r\n?", "\n", text).split("\n\n"):
        yield parsed("\n".join(line[5:] for line in event.split("\n") if line.startswith("data:")))


def _block(block: Any) -> Any:
    return block.get("text", "") if isinstance(block, dict) and block.get("type") == "text" else block
