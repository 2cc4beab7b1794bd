"""From a tool's flat arguments to an HTTP request. No value can add a segment, a field or a header."""

import json
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from statewitness_sandbox.backend.api.operation import PLACEHOLDER, Argument, Operation
from statewitness_sandbox.contracts.http import RawRequest
from statewitness_sandbox.errors import Refused, unknown

METHOD_FIELD = "_method"
"""Rails, Laravel and Express take the method from this field."""
PATH_CHARACTERS = "/:@!$&'()*+,;=%{}"


def encode(operation: Operation, given: Mapping[str, Any]) -> RawRequest:
    """Raises `Refused` only for what cannot be sent."""
    in_path = {
        each.field: _segment(each, given.get(each.name))
        for each in operation.arguments
        if each.place == "path"
    }
    path = quote(PLACEHOLDER.sub(lambda found: in_path[found[1]], operation.path), PATH_CHARACTERS)
    sent = [(each, given[each.name]) for each in operation.arguments if given.get(each.name) is not None]
    query = urlencode(
        [pair for a, value in sent if a.place == "query" for pair in _pairs(a.field, value, a.separator)],
        quote_via=quote,
    )
    headers = [(each.field, _header(each, value)) for each, value in sent if each.place == "header"]
    fields = body_fields(operation, given)
    media_type, body = _body(operation, fields) if operation.takes_body else (None, b"")
    if media_type:
        headers.append(("Content-Type", media_type))
    return RawRequest(operation.method, f"{path}?{query}" if query else path, tuple(headers), body)


def body_fields(operation: Operation, given: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments that the document lacks go in the body too, since documents are often wrong."""
    known = {each.name: each for each in operation.arguments}
    fields = {a.field: given[name] for name, a in known.items() if a.place == "body" and name in given}
    taken = {METHOD_FIELD, "", *(each.field for each in known.values())}
    for name in (name for name in given if name not in known):
        if name in taken or "" in fields or not operation.takes_body:
            raise Refused("invalid_arguments", unknown("argument", name, known))
        fields[name] = given[name]
    return fields


def text_of(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _segment(argument: Argument, value: Any) -> str:
    if value is None or value == "":
        raise Refused("invalid_arguments", f"{argument.name}: Field required.")
    text = ",".join(map(text_of, value)) if isinstance(value, list) else text_of(value)
    # Many servers decode %2F before they route, so escaping a slash is not enough.
    if "/" in text or "\\" in text or not text.strip("."):
        raise Refused("invalid_arguments", f"{argument.name}: it cannot hold a slash, or be only dots.")
    return quote(text, safe="@:,")


def _header(argument: Argument, value: Any) -> str:
    text = text_of(value).strip(" ")
    if not (text.isascii() and text.isprintable()):
        raise Refused("invalid_arguments", f"{argument.name}: only printable ASCII can go in a header.")
    return text


def _pairs(name: str, value: Any, separator: str | None = None) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _pairs(f"{name}[{key}]", item)
    elif isinstance(value, list) and separator:
        yield name, separator.join(map(text_of, value))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _pairs(f"{name}[{index}]" if isinstance(item, dict) else name, item)
    elif value is not None:
        yield name, text_of(value)


def _body(operation: Operation, fields: dict[str, Any]) -> tuple[str | None, bytes]:
    whole = fields.get("", fields)
    if operation.encoding == "json":
        media_type = operation.media_type if "*" not in (operation.media_type or "*") else "application/json"
        return media_type, json.dumps(whole, ensure_ascii=False).encode()
    if operation.encoding == "text" or not isinstance(whole, dict):
        return operation.media_type, text_of(whole).encode()
    known = {each.field: each for each in operation.arguments if each.place == "body"}
    pairs = [
        pair
        for name, value in whole.items()
        for pair in _pairs(name, value, known[name].separator if name in known else None)
    ]
    if operation.encoding == "form" or not pairs:
        return "application/x-www-form-urlencoded", urlencode(pairs).encode()
    files = {name for name, each in known.items() if each.schema.get("format") == "binary"}
    parts = [(name, (name if name in files else None, text.encode())) for name, text in pairs]
    request = httpx.Request("POST", "/", files=parts)
    return request.headers["content-type"], request.read()
