"""One connection to an HTTP stub."""

import asyncio
from contextlib import closing, suppress

import h11

from statewitness_sandbox.backend.stubs.routes import HttpService
from statewitness_sandbox.contracts.http import RawRequest

MAX_REQUEST_BYTES = 20_000_000
_UNREADABLE = {"method": None, "path": "(not plain HTTP, cut off, or too large)", "fields": None}


async def serve_http(
    service: HttpService, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """It takes one request. A client retries by itself if a connection that it has reused is dropped."""
    connection = h11.Connection(h11.SERVER)
    with closing(writer), suppress(OSError, asyncio.CancelledError):
        try:
            request = await _read(connection, reader, writer)
        except h11.RemoteProtocolError:
            request, response = None, service.unmatched(_UNREADABLE, 400, "The request could not be read.")
        else:
            if not (request and (answer := service.answer(request))):
                return
            response = answer
        headers = [*response.headers, ("Connection", "close")]
        writer.write(connection.send(h11.Response(status_code=response.status, headers=headers)))
        if response.body and connection.their_http_version and (not request or request.method != "HEAD"):
            writer.write(connection.send(h11.Data(response.body)))
        await writer.drain()


async def _read(
    connection: h11.Connection, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> RawRequest | None:
    """None if the client sent nothing."""
    head, body = None, bytearray()
    while not isinstance(event := connection.next_event(), h11.EndOfMessage | h11.ConnectionClosed):
        if isinstance(event, h11.Request):
            head = event
        elif isinstance(event, h11.Data):
            body += event.data
            if len(body) > MAX_REQUEST_BYTES:
                raise h11.RemoteProtocolError("too large")
        else:
            if connection.they_are_waiting_for_100_continue:
                writer.write(connection.send(h11.InformationalResponse(status_code=100, headers=[])))
            connection.receive_data(await reader.read(65536))
    if head is None:
        return None
    headers = tuple((name.decode("latin-1"), value.decode("latin-1")) for name, value in head.headers)
    return RawRequest(head.method.decode(), head.target.decode("latin-1"), headers, bytes(body))
