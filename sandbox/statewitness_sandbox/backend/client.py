"""One HTTP exchange with an application, with nothing added, decoded, followed or retried."""

import time
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from statewitness_sandbox.contracts.http import RawRequest, RawResponse

MAX_RESPONSE_BYTES = 20_000_000
_OF_ONE_CONNECTION = ("connection", "content-length", "expect", "keep-alive", "transfer-encoding", "upgrade")


def exchange(port: int, request: RawRequest, seconds: float) -> RawResponse:
    """Raises `TimeoutError`, another `OSError`, or `HTTPException`.

    Each has a connection of its own, since the application may close an idle one just as it is reused.
    """
    deadline = time.monotonic() + seconds
    names = {name.lower() for name, _ in request.headers}
    with closing(HTTPConnection("127.0.0.1", port, timeout=seconds)) as connection:
        connection.putrequest(
            request.method, request.target, skip_host="host" in names, skip_accept_encoding=True
        )
        for name, value in request.headers:
            if name.lower() not in _OF_ONE_CONNECTION:
                connection.putheader(name, value)
        if request.body or "content-length" in names or request.method in ("POST", "PUT", "PATCH"):
            connection.putheader("Content-Length", str(len(request.body)))
        connection.endheaders(request.body)
        with connection.getresponse() as response:
            body = bytearray()
            while piece := response.read1(65536):
                body += piece
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(body) > MAX_RESPONSE_BYTES:
                    raise HTTPException(f"its answer is over the limit of {MAX_RESPONSE_BYTES:,} bytes")
            if response.length:
                raise HTTPException("its answer was cut off")
            return RawResponse(response.status, tuple(response.getheaders()), bytes(body))
