"""Reading an application's operations from the source that backend.yaml names."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import httpx

from statewitness_sandbox.backend.api.answers import text_in
from statewitness_sandbox.backend.api.client import Client, check_login
from statewitness_sandbox.backend.api.http_api import HttpApi
from statewitness_sandbox.backend.api.interface import Api, Send
from statewitness_sandbox.backend.api.mcp_api import McpApi, McpSession
from statewitness_sandbox.backend.api.openapi import key_fields, operations_of, parse_document
from statewitness_sandbox.backend.api.operation import Json, Operation
from statewitness_sandbox.backend.config import BackendFile, LoginKeys
from statewitness_sandbox.contracts.http import RawRequest
from statewitness_sandbox.errors import BadInput, SandboxError

Running = Callable[[], AbstractContextManager[Send]]
"""Starts the application. It is called only if the operations must be asked of it."""
_DOWNLOAD_SECONDS = 30


def load_api(file: BackendFile, folder: Path, send: Running) -> Api:
    _check(file)
    if file.mcp:
        return McpApi(file, _mcp_operations(file, send))
    document = load_document(file, folder, send)
    return HttpApi(file, operations_of(document, file.prefix), key_fields(document))


def list_operations(file: BackendFile, folder: Path, send: Running) -> list[Operation]:
    """All that the application has, whatever `tools` chooses. Each `name` can be a key of `tools`."""
    _check(file)
    if file.mcp:
        return _mcp_operations(file, send)
    return operations_of(load_document(file, folder, send), file.prefix)


def _check(file: BackendFile) -> None:
    check_login(file.login)
    if file.mcp and file.openapi:
        raise BadInput("Give `openapi` or `mcp`, not both.")
    if file.mcp and not file.mcp.startswith("/"):
        raise BadInput("mcp: give the path of the application's streamable HTTP server, such as /mcp.")
    if not (file.mcp or file.openapi or (file.tools and all(k.request for k in file.tools.values()))):
        raise BadInput("Give `openapi` or `mcp`, or else a `request` for each of the `tools`.")


def _mcp_operations(file: BackendFile, running: Running) -> list[Operation]:
    with running() as send:
        try:
            return _listed_by_mcp(file, send, log_in=False)
        except SandboxError:
            try:
                return _listed_by_mcp(file, send, log_in=True)
            except SandboxError as error:
                raise BadInput(f"mcp: {error}") from None


def _listed_by_mcp(file: BackendFile, send: Send, *, log_in: bool) -> list[Operation]:
    session = McpSession(file if log_in else file.model_copy(update={"login": LoginKeys()}), send, None, {})
    session.open(log_in=log_in)
    return session.operations()


def load_document(file: BackendFile, folder: Path, running: Running) -> Json:
    if (source := file.openapi) is None:
        return {"paths": {}}
    if source.startswith(("http://", "https://")):
        return _downloaded(source)
    if (path := folder / source).is_file():
        try:
            return parse_document(path.read_text(encoding="utf-8-sig"), source)
        except (OSError, UnicodeError) as error:
            raise BadInput(f"openapi: {source} cannot be read: {error}.") from None
    if not source.startswith("/"):
        raise BadInput(f"openapi: there is no file {path}. A path on the application starts with a slash.")
    with running() as send:
        return _served(file, source, send)


def _downloaded(url: str) -> Json:
    shown = "the URL"
    try:
        shown = str(httpx.URL(url).copy_with(userinfo=b"", query=None))
        response = httpx.get(url, follow_redirects=True, timeout=_DOWNLOAD_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        problem = f"cannot be fetched: {error}"
    else:
        if response.is_success:
            return parse_document(response.text, shown)
        problem = f"answered {response.status_code}"
    raise BadInput(f"openapi: {shown} {problem}. Name a file, or a path on the application that we start.")


def _served(file: BackendFile, path: str, send: Send) -> Json:
    """A login may write, so it is made only if the document is not given without one."""
    request, shown = RawRequest("GET", httpx.URL(path).raw_path.decode()), path.partition("?")[0]
    response = Client(send, file.host, LoginKeys()).send(request)
    if file.login != LoginKeys() and (response.status != 200 or text_in(response).lstrip().startswith("<")):
        client = Client(send, file.host, file.login)
        try:
            client.log_in()
        except SandboxError as error:
            raise BadInput(
                f"openapi: {shown} answered {response.status} without a login. {error} "
                "Or save the document to a file, and name that."
            ) from None
        response = client.send(request)
    if response.status != 200:
        advice = {400: "Check `host`", 401: "Check `login`", 403: "Check `login`"}.get(response.status)
        raise BadInput(
            f"openapi: {shown} is no file, and the application answered {response.status} for it. "
            f"{advice or 'Check the path'}, or save the document to a file and name that."
        )
    return parse_document(text_in(response), shown)
