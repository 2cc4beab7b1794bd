from contextlib import contextmanager, nullcontext

import pytest
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel
from starlette.testclient import TestClient

from statewitness_sandbox import BadInput
from statewitness_sandbox.backend.api.loading import load_api
from statewitness_sandbox.contracts.http import RawResponse
from tests.backend.documents import backend_file, call


class Line(BaseModel):
    sku: str
    quantity: int


@contextmanager
def serving(reads, **settings):
    server = MCPServer("shop", log_level="CRITICAL")

    @server.tool(name="orders.get", annotations=ToolAnnotations(read_only_hint=True))
    def get(number: int) -> Line:
        """Show an order."""
        reads.append(number)
        return Line(sku="A", quantity=number)

    @server.tool()
    def order(lines: list[Line]):
        if not lines:
            raise ToolError("An order needs a line.")
        return {"lines": len(lines)}

    with TestClient(server.streamable_http_app(**settings), follow_redirects=False) as client:

        def send(raw):
            got = client.request(raw.method, raw.target, headers=list(raw.headers), content=raw.body)
            return RawResponse(got.status_code, tuple(got.headers.multi_items()), got.content)

        yield send


@pytest.mark.parametrize("stateless", [False, True])
@pytest.mark.parametrize("as_json", [False, True])
def test_a_server_of_the_official_sdk(tmp_path, stateless, as_json):
    reads = []
    with serving(reads, stateless_http=stateless, json_response=as_json) as send:
        api = load_api(backend_file(mcp="/mcp"), tmp_path, lambda: nullcontext(send))
        api.call_read_tools(send)
        session = api.log_in(send, None)

        assert {name: tool.permission for name, tool in api.tools.items()} == {
            "orders_get": "read",
            "order": "execute",
        }
        assert call(session, "orders_get", number=2).result == {"sku": "A", "quantity": 2}
        assert reads == [1, 2]
        assert call(session, "order", lines=[{"sku": "A", "quantity": 1}]).result == {"lines": 1}
        refusal = call(session, "order", lines=[])
        assert not refusal.ok and "needs a line" in refusal.result["message"]


def test_a_server_with_no_handshake(tmp_path):
    with serving([]) as send:

        def modern(raw):
            return RawResponse(400) if b'"initialize"' in raw.body else send(raw)

        api = load_api(backend_file(mcp="/mcp"), tmp_path, lambda: nullcontext(modern))
        assert call(api.log_in(modern, None), "orders_get", number=2).result["quantity"] == 2


def test_a_wrong_path_is_explained(tmp_path):
    with serving([]) as send, pytest.raises(BadInput, match=r"No MCP session.*404.*Check `mcp`"):
        load_api(backend_file(mcp="/api"), tmp_path, lambda: nullcontext(send))
