"""An application's operations as tools, from its OpenAPI document or its MCP server."""
