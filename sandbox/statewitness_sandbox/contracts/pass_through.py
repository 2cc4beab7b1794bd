"""The tools of a real application that also takes an agent's own HTTP requests."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from pydantic import create_model

from statewitness_sandbox.contracts.http import SAFE_METHODS, RawRequest, RawResponse, header
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.tools import Tool

_NO_ARGUMENTS = create_model("NoArguments")
_OF_THE_BODY = ("content-encoding", "content-length")


class PassThroughTools(dict[str, Tool], ABC):
    """A request that matches no tool is recorded under its method and path, such as `GET /health`.

    Indexing gives a stand-in for such a name, so that every call that was served has a contract. The name is
    not among the keys, so no agent is offered it and no scenario can use it.
    """

    def __init__(self, tools: Mapping[str, Tool], host: str, login: str | None) -> None:
        super().__init__(tools)
        self.host = host
        """The one that records show, whichever the client used."""
        self.login = login
        """The name under which a client's own login is recorded."""

    def __missing__(self, name: str) -> Tool:
        method, _, path = name.partition(" ")
        if not path.startswith("/"):
            raise KeyError(name)
        reads = method in SAFE_METHODS or name == self.login
        return Tool(name, name, _NO_ARGUMENTS, "application", "read" if reads else "execute")

    def is_login(self, raw: RawRequest) -> bool:
        sent = f"{raw.method} {raw.target.partition('?')[0]}"
        return self.login is not None and sent.rstrip("/") == self.login.rstrip("/")

    @abstractmethod
    def request_for(self, raw: RawRequest) -> Request:
        """The tool and the flat arguments under which it is recorded."""

    def with_result(
        self, request: RawRequest, real: RawResponse, result: Any, *, is_json: bool
    ) -> RawResponse:
        """The real status and headers, with the body that a fault made."""
        text = json.dumps(result, ensure_ascii=False) if is_json else result
        body = with_host(text, self.host, header(request.headers, "host") or self.host).encode()
        headers = tuple((name, value) for name, value in real.headers if name.lower() not in _OF_THE_BODY)
        return RawResponse(real.status, headers, body)


def with_host(text: str, old: str, new: str) -> str:
    """The text with the URLs of one host moved to another."""
    if old == new or old not in text:
        return text
    return re.sub(rf"https?://{re.escape(old)}(?![\w:-]|\.\w)", lambda _: f"http://{new}", text)
