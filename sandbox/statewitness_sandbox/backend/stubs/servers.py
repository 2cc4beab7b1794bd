"""Starting one application's stubs, on this machine's 127.0.0.1."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal

from statewitness_sandbox.backend.config import BackendFile, StubKeys
from statewitness_sandbox.backend.stubs.http_server import serve_http
from statewitness_sandbox.backend.stubs.ledger import Ledger
from statewitness_sandbox.backend.stubs.routes import HttpService
from statewitness_sandbox.contracts.schema import Table
from statewitness_sandbox.errors import BadInput

_LOOPBACK = "127.0.0.1"


@contextmanager
def run_stubs(file: BackendFile, tables: Mapping[str, Table], ledger: Ledger) -> Iterator[dict[str, str]]:
    """Gives each service's URL."""
    services: dict[str, dict[str, StubKeys]] = defaultdict(dict)
    for name, keys in file.stubs.items():
        services[keys.service][name] = keys

    async def listen(stubs: dict[str, StubKeys]) -> tuple[str, asyncio.Server]:
        name, keys = next(iter(stubs.items()))
        if not keys.smtp:
            service = HttpService(stubs, tables, ledger, file.env)
            return "http", await asyncio.start_server(partial(serve_http, service), _LOOPBACK, 0)
        try:
            from statewitness_sandbox.backend.stubs.smtp_server import MailService
        except ModuleNotFoundError:
            raise BadInput(f"stubs.{name} needs aiosmtpd: pip install 'statewitness[smtp]'") from None
        mail = MailService(keys, tables[name], ledger, file.env)
        return "smtp", await asyncio.get_running_loop().create_server(mail.connection, _LOOPBACK, 0)

    with ExitStack() as stack:
        urls = {}
        if services:
            portal = stack.enter_context(start_blocking_portal())
            for service, stubs in services.items():
                scheme, server = portal.call(listen, stubs)
                stack.callback(portal.call, server.close)
                urls[service] = f"{scheme}://{_LOOPBACK}:{server.sockets[0].getsockname()[1]}"
        yield urls
