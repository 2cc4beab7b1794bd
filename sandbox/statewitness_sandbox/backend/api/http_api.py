"""An application that is called over plain HTTP."""

import re
from collections.abc import Mapping
from dataclasses import replace

from statewitness_sandbox.backend.api.answers import answer_to
from statewitness_sandbox.backend.api.client import Client, stand_in_headers
from statewitness_sandbox.backend.api.decoding import HttpTools
from statewitness_sandbox.backend.api.encoding import encode
from statewitness_sandbox.backend.api.forwarding import Forwarder
from statewitness_sandbox.backend.api.interface import Send
from statewitness_sandbox.backend.api.operation import Operation, method_and_path
from statewitness_sandbox.backend.api.secrets import is_secret_name
from statewitness_sandbox.backend.api.tools import ApplicationTool, remedies_of, tools_of
from statewitness_sandbox.backend.config import BackendFile
from statewitness_sandbox.contracts.change import Row
from statewitness_sandbox.contracts.http import RawRequest
from statewitness_sandbox.contracts.messages import Answer, Request
from statewitness_sandbox.errors import Refused, unknown

_MOST_READS = 10
_CUSTOMERS_COLUMN = re.compile(r"\$\{customer\.(\w+)\}")


class HttpApi:
    def __init__(self, file: BackendFile, operations: list[Operation], key_fields: set[str]) -> None:
        self._chosen = tools_of(file, operations)
        login = file.login.request and " ".join(method_and_path(file.login.request, "login.request"))
        who_fields = [
            name
            for name, value in file.login.arguments.items()
            if (column := _CUSTOMERS_COLUMN.fullmatch(str(value))) and not is_secret_name(column[1])
        ]
        self.tools = HttpTools(
            self._chosen, operations, file.host, login and login.partition("?")[0], key_fields, who_fields
        )
        self.remedies = remedies_of(self._chosen)
        self._file = file
        self._key_fields = key_fields

    def reads(self) -> list[RawRequest]:
        gets = [tool for tool in self._chosen.values() if tool.operation.method == "GET" and not tool.writes]
        gets.sort(key=lambda tool: len(tool.required))
        requests = [encode(tool.operation, dict.fromkeys(tool.required, "1")) for tool in gets[:_MOST_READS]]
        plain = (("Host", self._file.host), ("Accept", "application/json"))
        logins = dict.fromkeys([stand_in_headers(self._file.login), ()])
        return [replace(r, headers=(*plain, *login, *r.headers)) for login in logins for r in requests]

    def call_read_tools(self, send: Send) -> None:
        """Its `reads` are those calls."""

    def log_in(self, send: Send, customer: Row | None) -> "HttpSession":
        client = Client(send, self._file.host, self._file.login, customer)
        client.log_in()
        return HttpSession(client, self._chosen, Forwarder(client, self._key_fields, self.tools))


class HttpSession:
    def __init__(self, client: Client, tools: Mapping[str, ApplicationTool], forwarder: Forwarder) -> None:
        self._client = client
        self._forwarder = forwarder
        self._tools = tools

    def call(self, request: Request) -> Answer:
        if request.raw:
            return self._forwarder.forward(request.raw, is_listed=request.tool in self._tools)
        if request.tool not in self._tools:
            return Answer.error("unknown_tool", unknown("tool", request.tool, self._tools))
        try:
            raw = encode(self._tools[request.tool].operation, request.arguments)
        except Refused as refusal:
            return Answer.error(refusal.code, refusal.message)
        return answer_to(self._client.send(raw), self._client.secrets)
