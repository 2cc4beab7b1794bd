"""From a client's own HTTP request to the tool and flat arguments that the history records.

A request that the application might read otherwise than we do matches no tool. That is the safe side.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from email import policy
from email.parser import BytesParser
from typing import Any
from urllib.parse import parse_qsl, unquote

from statewitness_sandbox.backend.api.answers import parsed
from statewitness_sandbox.backend.api.encoding import METHOD_FIELD
from statewitness_sandbox.backend.api.operation import PLACEHOLDER, Argument, Json, Operation
from statewitness_sandbox.backend.api.schemas import typed
from statewitness_sandbox.backend.api.secrets import HIDDEN, is_secret_name, map_text, without_secrets
from statewitness_sandbox.backend.api.tools import ApplicationTool
from statewitness_sandbox.contracts.http import RawRequest, header
from statewitness_sandbox.contracts.messages import Request
from statewitness_sandbox.contracts.pass_through import PassThroughTools, with_host

_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")
_FORMAT_SUFFIX = r"(?:\.(?:json|xml|api|yaml|html|csv))?/?"
_MOST_NESTED = 8


class _Repeated(list[Any]):
    """The values of a field that a query or a form gives more than once."""


class _Unmatched(Exception):
    pass


class HttpTools(PassThroughTools):
    def __init__(
        self,
        tools: Mapping[str, ApplicationTool],
        operations: Sequence[Operation],
        host: str,
        login: str | None,
        key_fields: set[str],
        who_fields: Collection[str] = (),
    ) -> None:
        """`operations` are all the document's, so that `/orders/export` is not taken for `/orders/{id}`.

        `who_fields` are those of a login that say which customer it is. No other is recorded.
        """
        super().__init__(tools, host, login)
        self._key_fields = key_fields
        self._who_fields = who_fields
        confirmed_first = sorted(tools.values(), key=lambda tool: not tool.confirm)
        routes = [*((tool.operation, True) for tool in confirmed_first), *((o, False) for o in operations)]
        routes.sort(key=lambda route: ["{" in segment for segment in route[0].path.rstrip("/").split("/")])
        self._routes = [(_pattern(each), each, is_chosen) for each, is_chosen in routes]

    def request_for(self, raw: RawRequest) -> Request:
        path, _, query = raw.target.partition("?")
        body = body_of(raw)
        sent = {"query": _fields(parse_qsl(query, keep_blank_values=True))}
        sent["body"] = body if isinstance(body, dict) else {"": body}
        is_plain = not any(header(raw.headers, name) for name in _OVERRIDES) and not any(
            METHOD_FIELD in fields for fields in sent.values()
        )
        name = f"{raw.method} {path}"
        is_login = self.is_login(raw)
        try:
            if not is_plain:
                raise _Unmatched
            operation, in_path = self._match(raw.method, path)
            name, arguments = operation.name, self._arguments(operation, in_path, sent, raw)
        except _Unmatched:
            arguments = self._without_secrets(
                {n or "body": v for each in sent.values() for n, v in each.items()}
            )
            if is_login and self.login:
                name, arguments = self.login, {n: v for n, v in arguments.items() if n in self._who_fields}
        if is_login:
            arguments = self._without_secrets(arguments)
        host = header(raw.headers, "host") or self.host
        arguments = map_text(arguments, lambda text, _: with_host(text, host, self.host))
        return Request(tool=name, arguments=arguments, raw=raw)

    def _match(self, method: str, path: str) -> tuple[Operation, dict[str, str]]:
        if not re.search(r"%2f|%5c|[\\;]|/(\.|%2e)+(/|$)", path, re.IGNORECASE):
            for pattern, operation, is_chosen in self._routes:
                if operation.method == method and (found := pattern.fullmatch(unquote(path))):
                    if not is_chosen:
                        break
                    return operation, dict(
                        zip(PLACEHOLDER.findall(operation.path), found.groups(), strict=True)
                    )
        raise _Unmatched

    def _arguments(
        self, operation: Operation, in_path: Json, sent: Mapping[str, Json], raw: RawRequest
    ) -> Json:
        left = {"path": in_path, **{place: _nested(fields, operation) for place, fields in sent.items()}}
        arguments: Json = {}
        for each in operation.arguments:
            if each.place == "header":
                if (value := header(raw.headers, each.field.lower())) is not None:
                    arguments[each.name] = value
            elif not each.field and sent["body"] and "" not in sent["body"]:
                arguments[each.name], left["body"] = sent["body"], {}
            elif each.field in left[each.place]:
                arguments[each.name] = _value(each, left[each.place].pop(each.field))
        # Many frameworks take a field from the query or the body alike.
        elsewhere = {each.field: each for each in operation.arguments if each.place in ("query", "body")}
        for place, field, value in ((p, *pair) for p in sent for pair in left[p].items()):
            if not field or (field in elsewhere and elsewhere[field].name in arguments):
                raise _Unmatched
            if field in elsewhere:
                arguments[elsewhere[field].name] = _value(elsewhere[field], value)
            else:
                is_taken = field in arguments or any(each.name == field for each in operation.arguments)
                arguments[f"{place}.{field}" if is_taken else field] = self._without_secrets({field: value})[
                    field
                ]
        return {n: HIDDEN if n.lower() in self._key_fields else value for n, value in arguments.items()}

    def _without_secrets(self, value: Any) -> Any:
        return without_secrets(value, self._key_fields)


def _pattern(operation: Operation) -> re.Pattern[str]:
    numbers = {
        a.field for a in operation.arguments if a.place == "path" and a.schema.get("type") == "integer"
    }
    parts = PLACEHOLDER.split(operation.path.rstrip("/"))
    return re.compile(
        "".join(
            re.escape(part) if index % 2 == 0 else "(-?[0-9]+)" if part in numbers else "([^/]+?)"
            for index, part in enumerate(parts)
        )
        + _FORMAT_SUFFIX
    )


def _value(argument: Argument, value: Any) -> Any:
    """As a tool call would give it."""
    options = argument.schema.get("anyOf", [argument.schema])
    if any(each.get("type") == "array" for each in options):
        if isinstance(value, str) and len(options) == 1:
            value = value.split(argument.separator) if argument.separator else [value]
    elif isinstance(value, _Repeated):
        raise _Unmatched
    return typed(argument.schema, value)


def body_of(raw: RawRequest) -> Any:
    """Its fields, or else its JSON value or its text."""
    kind = header(raw.headers, "content-type") or ""
    if not raw.body.strip():
        return {}
    if kind.lower().startswith("multipart/form-data"):
        head = f"Content-Type: {kind}\r\n\r\n".encode("latin-1")
        message = BytesParser(policy=policy.HTTP).parsebytes(head + raw.body)
        pairs = [
            (str(part.get_param("name", "", "content-disposition")), _text(content, part.get_filename()))
            for part in message.iter_parts()
            if isinstance(content := part.get_payload(decode=True), bytes)
        ]
        if pairs:
            return _fields(pairs)
    text, is_form = _text(raw.body, None), "x-www-form-urlencoded" in kind.lower()
    value = parsed(text.removeprefix("\ufeff"))
    # `curl -d` calls JSON a form.
    if is_form and "=" in text and (isinstance(value, str) or "&" in text):
        return _fields(parse_qsl(text, keep_blank_values=True))
    return f"({len(raw.body):,} bytes)" if isinstance(value, str) and _has_secret(value) else value


def _has_secret(text: str) -> bool:
    return any(map(is_secret_name, re.findall(r"[A-Za-z_-]+", text)))


def _text(content: bytes, filename: str | None) -> str:
    if filename is None and b"\0" not in content:
        return content.decode(errors="backslashreplace")
    return f"({filename or 'data'}, {len(content):,} bytes)"


def _fields(pairs: Iterable[tuple[str, str]]) -> Json:
    fields: Json = {}
    for name, value in pairs:
        if name not in fields:
            fields[name] = value
        elif isinstance(fields[name], _Repeated):
            fields[name].append(value)
        else:
            fields[name] = _Repeated([fields[name], value])
    return fields


def _nested(fields: Json, operation: Operation) -> Json:
    """`order[quantity]` and `tags[]` as JSON would give them, unless the document has those very names."""
    declared = {each.field for each in operation.arguments}
    found = {name: value for name, value in fields.items() if name in declared or "[" not in name}
    for name in (name for name in fields if name not in found):
        *outer, last = name.removesuffix("[]").replace("]", "").split("[", _MOST_NESTED)
        holder, value = found, fields[name]
        for key in outer:
            if key in fields or not isinstance(holder := holder.setdefault(key, {}), dict):
                raise _Unmatched
        if last in holder:
            raise _Unmatched
        holder[last] = (list(value) if isinstance(value, list) else [value]) if name.endswith("[]") else value
    return found
