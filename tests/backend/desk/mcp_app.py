"""The order desk as an MCP server, made with the official SDK."""

import os

import app
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("desk")


@server.tool(name="orders.list", annotations=ToolAnnotations(read_only_hint=True))
def list_orders():
    with app.transaction() as sql:
        return {"orders": app.list_orders(sql, 1, {})[1]}


@server.tool()
def cancel_order(order_id: int):
    with app.transaction() as sql:
        return app.cancel_order(sql, 1, {}, order_id)[1]


server.run("streamable-http", port=int(os.environ["PORT"]))
