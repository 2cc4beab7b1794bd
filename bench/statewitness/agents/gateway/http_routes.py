"""The method and path that a tool declares for itself, to match a production API."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from urllib.parse import quote, unquote

from statewitness_sandbox import BadInput, Tool
from statewitness_sandbox.contracts.pass_through import PassThroughTools
from statewitness_sandbox.errors import unknown

_DECLARATION = re.compile(r"(GET|POST|PUT|PATCH|DELETE) +((?:/(?:[^/{}?#\s]|\{\w+\})+)+)/?")
_PARAMETER = re.compile(r"\{(\w+)\}")
_RESERVED = re.compile(r"/(task|say|wait|route|end|mcp|openapi\.json|tools/[^/]+)")


@dataclass(frozen=True)
class HttpRoute:
    method: str
    path: str
    parameters: tuple[str, ...]
    pattern: re.Pattern[str]

    @property
    def has_body(self) -> bool:
        return self.method not in ("GET", "DELETE")

    def match(self, path: str) -> dict[str, str] | None:
        """The path parameters, or None. `path` is still percent-encoded, since an id may hold a slash."""
        found = self.pattern.fullmatch(path)
        return found and dict(zip(self.parameters, map(unquote, found.groups()), strict=True))


@cache
def http_route_of(tool: Tool) -> HttpRoute | None:
    if tool.http is None:
        return None
    where = f"The tool {tool.name} declares http={tool.http!r}"
    if not (declared := _DECLARATION.fullmatch(tool.http)):
        raise BadInput(f"{where}. Write a method and a path, such as 'POST /orders/{{order_id}}/cancel'.")
    method, path = declared.groups()
    if _RESERVED.fullmatch(path):
        raise BadInput(f"{where}, a path that the gateway uses itself. Give it a prefix, such as /api.")
    parts = _PARAMETER.split(path)
    parameters = tuple(parts[1::2])
    if undeclared := set(parameters) - tool.arguments.model_fields.keys():
        raise BadInput(f"{where}: " + unknown("argument", min(undeclared), tool.arguments.model_fields))
    if len(set(parameters)) < len(parameters):
        raise BadInput(f"{where}, which names an argument twice.")
    pattern = "([^/]+)".join(re.escape(quote(part, safe="/:@!$&'()*+,;=%")) for part in parts[::2])
    return HttpRoute(method, path, parameters, re.compile(pattern))


def check_http_routes(tools: Mapping[str, Tool]) -> None:
    """Raises `BadInput` for a declaration that is malformed, or that two tools share."""
    if isinstance(tools, PassThroughTools):
        return  # a real application routes its own requests
    taken: dict[tuple[str, str], str] = {}
    for tool in tools.values():
        if route := http_route_of(tool):
            first = taken.setdefault((route.method, route.pattern.pattern), tool.name)
            if first != tool.name:
                raise BadInput(f"The tools {first} and {tool.name} both declare {tool.http}.")
