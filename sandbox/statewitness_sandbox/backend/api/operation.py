"""One operation of an application, whichever document described it."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel

from statewitness_sandbox.errors import BadInput

Json = dict[str, Any]
Place = Literal["path", "query", "header", "body"]
Encoding = Literal["json", "form", "multipart", "text"]

METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")
_LONGEST_NAME = 64


@dataclass(frozen=True)
class Argument:
    field: str
    """The application's name for it. Empty for an argument that is the whole body."""
    place: Place
    schema: Json
    required: bool = False
    name: str = ""
    """The agent's name for it, which no other argument has."""
    separator: str | None = None
    """What joins a list's items in a query. By default the field is repeated."""
    row: str | None = None


@dataclass(frozen=True)
class Operation:
    name: str
    """A name that model providers accept, and that no other operation has."""
    id: str = ""
    """Its `operationId`, or its name in the MCP server."""
    method: str = ""
    path: str = ""
    """With the document's prefix. An MCP tool has no method or path."""
    summary: str = ""
    description: str = ""
    arguments: tuple[Argument, ...] = ()
    encoding: Encoding = "json"
    media_type: str | None = None
    """That of its body, if the document gives it one."""
    reads: bool = False
    problem: str | None = None
    """Why its arguments could not be read. That matters only if it is chosen."""

    @property
    def takes_body(self) -> bool:
        has_fields = any(each.place == "body" for each in self.arguments)
        return has_fields or self.method not in (*SAFE_METHODS, "DELETE")


def free_name(wanted: str, taken: Collection[str]) -> str:
    """A name that model providers accept, as near to the wanted one as can be."""
    if not re.fullmatch(r"[A-Za-z][\w-]*", wanted, re.ASCII):
        wanted = re.sub(r"[^A-Za-z0-9-]+", "_", wanted).strip("_-") or "unnamed"
    name, count = wanted[:_LONGEST_NAME], 1
    while name in taken:
        count += 1
        name = f"{wanted[: _LONGEST_NAME - 5]}_{count}"
    return name


def named(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
    """Path arguments first. A name that is taken gets its place as a prefix, as in `body_id`."""
    # pydantic keeps these names for itself.
    taken = {"Config", *(name for name in dir(BaseModel) if name.startswith("model_"))}
    found = []
    for each in sorted(arguments, key=lambda each: each.place != "path"):
        name = free_name(each.name or each.field or "body", ())
        name = free_name(f"{each.place}_{name}" if name in taken else name, taken)
        taken.add(name)
        found.append(replace(each, name=name))
    return tuple(found)


def method_and_path(request: str, where: str) -> tuple[str, str]:
    method, _, path = request.strip().partition(" ")
    if method.upper() not in METHODS or not re.fullmatch(r"/[^\s#]*", path.strip()):
        raise BadInput(f"{where}: write a method and a path, such as 'POST /orders/{{id}}/cancel'.")
    return method.upper(), path.strip()
