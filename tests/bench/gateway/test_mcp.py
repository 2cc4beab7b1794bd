"""The gateway with the client of `mcp` 2.x, in both protocol generations."""

import asyncio
import json
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters, stdio_client

from statewitness import Run
from tests.bench.gateway.program import PAYMENT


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
