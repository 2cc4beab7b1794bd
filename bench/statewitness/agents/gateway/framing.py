"""Framing a real application's answer for the client."""

from dataclasses import replace

from statewitness_sandbox.contracts.http import RawResponse

_OF_ONE_CONNECTION = ("connection", "keep-alive", "transfer-encoding", "upgrade")
_WITHOUT_BODY = (204, 304)


def framed(response: RawResponse, method: str) -> RawResponse:
    """For our connection to the client, which is not the application's to us."""
    has_body = method != "HEAD" and response.status not in _WITHOUT_BODY
    headers = [
        (name, " ".join(value.splitlines()).strip() if "\n" in value else value.strip(" \t"))
        for name, value in response.headers
        if name.lower() not in _OF_ONE_CONNECTION
    ]
    if not has_body:
        return RawResponse(response.status, tuple(headers))
    if not any(name.lower() == "content-length" for name, _ in headers):
        headers.append(("Content-Length", str(len(response.body))))
    return replace(response, headers=tuple(headers))
