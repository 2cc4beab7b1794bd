"""MCP on the wire. These tests run with `mcp` 1.x and 2.x alike."""

import asyncio
import json

import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from tests.bench.gateway.program import PAYMENT

VERSION = "io.modelcontextprotocol/protocolVersion"
META = {VERSION: "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
HEADERS = {"mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "read_task"}


def test_the_installed_client_sees_a_fault_as_an_error_result(served):
    async def pay(url):
        async with streamable_http_client(url) as streams, ClientSession(*streams[:2]) as client:
            await client.initialize()
            assert "pay_out" in [tool.name for tool in (await client.list_tools()).tools]
            return [(await client.call_tool("pay_out", PAYMENT)).model_dump(by_alias=True) for _ in range(2)]

    with served(faults={"pay_out": "reply_lost"}) as (live, _):
        lost, repeated = asyncio.run(pay(live.mcp_url))

    assert (lost["isError"], json.loads(lost["content"][0]["text"])["error"]) == (True, "timeout")
    assert (repeated["isError"], repeated["structuredContent"]) == (False, {"balance_cents": 7000})
    assert "duplicate_effect" in live.trial.codes


@pytest.mark.parametrize(
    ("method", "meta", "headers", "status", "code"),
    [
        ("tools/call", META, {}, 200, None),
        ("tools/call", META, {"mcp-name": "=?base64?cmVhZF90YXNr?="}, 200, None),
        ("tools/call", META, {"mcp-name": "pay_out"}, 400, -32020),
        ("tools/call", META, {"mcp-protocol-version": "2025-11-25"}, 400, -32020),
        ("tools/call", {VERSION: "2026-07-28"}, {}, 400, -32602),
        ("tools/call", META | {VERSION: None}, {}, 400, -32602),
        ("tools/call", [], {}, 400, -32602),
        ("ping", META, {"mcp-method": "ping"}, 404, -32601),
    ],
)
def test_a_stateless_request_must_state_its_version_and_agree_with_its_headers(
    served, method, meta, headers, status, code
):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {"name": "read_task", "_meta": meta}}
    with served() as (_, client):
        response = client.post("/mcp", json=message, headers=HEADERS | headers)

    assert (response.status_code, response.json().get("error", {}).get("code")) == (status, code)


def test_the_details_on_which_connections_fail(served):
    with served() as (_, client):

        def send(method, params=None, path="/mcp/", **headers):
            message = {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}
            return client.post(
                path, json=message, headers={k.replace("_", "-"): v for k, v in headers.items()}
            )

        notified = client.post("/mcp", json={"jsonrpc": "2.0", "method": "notifications/initialized"})
        assert (notified.status_code, notified.content) == (202, b"")
        assert client.get("/mcp").status_code == 405
        assert client.post("/mcp", content=b"{").json()["error"]["code"] == -32700
        assert send("ping").json() == {"jsonrpc": "2.0", "id": 0, "result": {}}
        agreed = send("initialize", {"protocolVersion": "2025-03-26"}).json()["result"]
        assert agreed["protocolVersion"] == "2025-03-26"
        assert send("tools/list", mcp_protocol_version="1999-01-01").status_code == 400
        stateless = {"mcp_protocol_version": "2026-07-28", "mcp_method": "tools/list"}
        assert send("tools/list", {"_meta": META}, **stateless).json()["result"]["resultType"] == "complete"
        assert send("server/discover", {"_meta": META}, **stateless).json()["error"]["code"] == -32020
        future = {"_meta": META | {"io.modelcontextprotocol/protocolVersion": "2031-01-01"}}
        refused = send("tools/list", future, **stateless | {"mcp_protocol_version": "2031-01-01"})
        assert (refused.status_code, refused.json()["error"]["code"]) == (400, -32022)
