"""Guessing how to log in, from an OpenAPI document's security schemes and its operations."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from statewitness.workflows.init.backend.names import ends_with, has_word, words_of
from statewitness_sandbox.backend.api.corrections import HEADER_NAME
from statewitness_sandbox.backend.api.openapi import security_schemes
from statewitness_sandbox.backend.api.operation import Json, Operation
from statewitness_sandbox.backend.api.secrets import map_text
from statewitness_sandbox.backend.config import LoginKeys
from statewitness_sandbox.backend.hosts.environment import VARIABLE
from statewitness_sandbox.contracts.schema import Table

PASSWORD, TOKEN = "STATEWITNESS_LOGIN_PASSWORD", "STATEWITNESS_LOGIN_TOKEN"
_LOGIN_PATH = re.compile(r"login|signin|token|session|auth|authenticate")
_NOT_LOGIN = re.compile(
    r"register|signup|reset|idempotency|public|change|refresh|verify|update|forgot|install"
)
_PASSWORD_FIELD = re.compile(r"password|passwd|pwd")
_TOKEN_COLUMN = re.compile(r"\w*(?:token|key)")
_MOST_TOKENS = 6
_USER_COLUMNS = ("username", "user_name", "login", "email", "email_address", "name")
_TOKEN_FIELDS = ("access_token", "token", "accessToken", "access", "jwt", "key")


def login_operation(operations: Sequence[Operation]) -> Operation | None:
    named = (
        each
        for each in operations
        if each.method == "POST"
        and re.fullmatch(r"[\w./-]+", each.path)
        and not has_word(each.path, _NOT_LOGIN)
        and ends_with(each.path, _LOGIN_PATH)
    )
    return next((e for e in named if _takes_password(e) or words_of(e.path)[-1] in ("login", "signin")), None)


def guess_logins(
    document: Json, operations: Sequence[Operation], tables: Mapping[str, Table], customers: str | None
) -> list[LoginKeys]:
    """Likeliest first. Some refer to the variable PASSWORD or TOKEN."""
    columns = [
        name for name in (tables[customers].columns if customers else ()) if re.fullmatch(r"\w+", name)
    ]
    fields = columns + [
        f"{table.name}.{name}"
        for table in tables.values()
        if table.name != customers and any(link.parent == customers for link in table.links)
        for name, column in table.columns.items()
        if column.python_type is str and re.fullmatch(r"\w+", table.name + name)
    ]
    tokens = (each for each in fields if ends_with(each, _TOKEN_COLUMN) and not has_word(each, _NOT_LOGIN))
    own_tokens = [f"${{customer.{each}}}" for each in islice(tokens, _MOST_TOKENS)]
    schemes, request = security_schemes(document), _request(document, operations, columns)
    # Many documents leave their scheme out.
    headers = list(dict.fromkeys(filter(None, map(_header, schemes)))) or [("Authorization", "Bearer ")]
    found: list[dict[str, Any]] = []
    found += ({"headers": {name: prefix + token}} for token in own_tokens for name, prefix in headers)
    if request:
        if any(name.lower() == "authorization" for name, _ in headers):
            answers = sorted(_TOKEN_FIELDS, key=lambda field: f"'{field}':" not in repr(document))
            found += (
                request | {"headers": {"Authorization": f"Bearer ${{answer.{f}}}"}} for f in answers[:3]
            )
        found.append(request)  # its answer sets a cookie
    if any("basic" in (str(each.get("scheme")).lower(), each.get("type")) for each in schemes):
        found.append({"basic": f"{_user(columns, 'username')}:${{{PASSWORD}}}"})
    found += ({"headers": {name: f"{prefix}${{{TOKEN}}}"}} for name, prefix in headers)
    return list(map(LoginKeys.model_validate, found))


def variables_in(login: LoginKeys) -> list[str]:
    return [name for name in (PASSWORD, TOKEN) if name in repr(login)]


def with_variables(login: LoginKeys) -> LoginKeys:
    """One that is not set gets a stand-in, since looking up a wrong credential reads the database too."""

    def filled(text: str, _: str) -> str:
        return VARIABLE.sub(lambda found: os.environ.get(found[1], "0" * 32), text)

    return LoginKeys.model_validate(map_text(login.model_dump(by_alias=True), filled))


def _header(scheme: Json) -> tuple[str, str] | None:
    """Its name, and what comes before the token."""
    name = str(scheme.get("name"))
    if scheme.get("type") == "apiKey":
        if scheme.get("in") != "header" or not HEADER_NAME.fullmatch(name):
            return None
        if name.lower() != "authorization":
            return name, ""
        is_token = re.search(r"[\"'`]token\b", str(scheme.get("description")), re.IGNORECASE)
        return name, "Token " if is_token else "Bearer "
    is_basic = "basic" in (str(scheme.get("scheme")).lower(), scheme.get("type"))
    return None if is_basic else ("Authorization", "Bearer ")


def _request(document: Json, operations: Sequence[Operation], columns: list[str]) -> dict[str, Any] | None:
    if operation := login_operation(operations):
        fields = [each.field for each in operation.arguments if each.place == "body" and each.field]
        required = [each.field for each in operation.arguments if each.field in fields and each.required]
        wanted = required or [f for f in fields if has_word(f, _PASSWORD_FIELD) or f in _USER_COLUMNS]
        values = {
            field: f"${{{PASSWORD}}}" if has_word(field, _PASSWORD_FIELD) else _user(columns, field)
            for field in wanted or ("username", "password")
        }
        return {"request": f"POST {operation.path}", "with": values, "form": operation.encoding == "form"}
    for path in _token_paths(document):
        values = {
            "grant_type": "password",
            "username": _user(columns, "username"),
            "password": f"${{{PASSWORD}}}",
        }
        return {"request": f"POST {path}", "with": values, "form": True}
    return None


def _token_paths(document: Json) -> Iterator[str]:
    """Of OAuth's password flows that the application itself serves."""
    for scheme in security_schemes(document):
        flows = scheme.get("flows")
        flow = (
            flows.get("password") if isinstance(flows, dict) else scheme.get("flow") == "password" and scheme
        )
        url = str(flow.get("tokenUrl")) if isinstance(flow, dict) else ""
        if re.fullmatch(r"[\w./-]+", url) and not urlsplit(url).netloc:
            yield "/" + url.lstrip("./")


def _takes_password(operation: Operation) -> bool:
    return any(has_word(each.field, _PASSWORD_FIELD) for each in operation.arguments)


def _user(columns: list[str], field: str) -> str:
    by_words = {"_".join(words_of(name)): name for name in columns}
    wanted = ("_".join(words_of(field)), *_USER_COLUMNS)
    return next((f"${{customer.{by_words[name]}}}" for name in wanted if name in by_words), "USER")
