import asyncio
import json
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from statewitness import Run
from tests.bench.gateway.program import PAYMENT

META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


async def pay_ann(server, mode):
    async with Client(server, mode=mode) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["identify"].annotations.read_only_hint
        assert (await client.call_tool("read_task")).structured_content["message"].startswith("Pay me")
        refused = await client.call_tool("identify", {"email": "anne@example.com"})
        assert (refused.is_error, refused.structured_content) == (True, None)
        await client.call_tool("identify", {"email": "ann@example.com"})
        paid = await client.call_tool("pay_out", PAYMENT)
        assert paid.structured_content == json.loads(paid.content[0].text) == {"balance_cents": 8500}
        assert (await client.call_tool("say_to_customer", {"text": "Thank you."})).structured_content["ended"]
        return client.protocol_version


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_official_client_works_over_http_and_stdio(served, suite, tmp_path, mode, version):
    with served() as (live, _):
        assert asyncio.run(pay_ann(live.mcp_url, mode)) == version
    line = ["-m", "statewitness", "serve", str(suite), "--stdio", "--out", str(tmp_path / "stdio")]
    with (tmp_path / "log").open("w") as log:
        server = stdio_client(StdioServerParameters(command=sys.executable, args=line), log)
        assert asyncio.run(pay_ann(server, mode)) == version

    (over_stdio,) = Run(tmp_path / "stdio").trials()
    assert (live.trial.verdict, over_stdio.verdict) == ("pass", "pass")
    assert live.trial.changes == over_stdio.changes


def test_an_unknown_tool_is_a_protocol_error_and_is_recorded(served):
    async def guess(url):
        async with Client(url) as client:
            with pytest.raises(MCPError, match="Did you mean 'pay_out'"):
                await client.call_tool("payout", PAYMENT)

    with served() as (live, _):
        asyncio.run(guess(live.mcp_url))

    assert "unknown_tool" in live.trial.codes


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
