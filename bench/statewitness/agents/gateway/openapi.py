"""A trial's OpenAPI document, from the same declarations as the function-calling and MCP schemas."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from statewitness.agents.gateway.actions import Action, Actions
from statewitness.agents.gateway.http_routes import http_route_of
from statewitness.agents.gateway.statuses import COMMON, status_of
from statewitness.core.storable import map_leaves
from statewitness.models.api import Json
from statewitness.trial.session import TrialSession
from statewitness.trial.toolbox import Toolbox
from statewitness_sandbox import Tool

_ERROR = {
    "type": "object",
    "required": ["error", "message"],
    "properties": {"error": {"type": "string"}, "message": {"type": "string"}},
}
_KEY_HEADER = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A repeat with the same key is not done twice.",
    "schema": {"type": "string"},
}


def document(session: TrialSession, url: str, actions: Actions) -> Json:
    paths: dict[str, Json] = defaultdict(dict)
    schemas: Json = {"Error": _ERROR}
    for action in actions:
        paths[action.path][action.method.lower()] = _action(action)
    for declared in session.toolbox.schemas:
        name, tool = declared["name"], contract_of(declared, session.toolbox)
        parameters = map_leaves(declared["parameters"], partial(_rebased, name))
        schemas |= {f"{name}.{key}": schema for key, schema in parameters.pop("$defs", {}).items()}
        operation = {"operationId": name, "description": declared["description"], **_contract(tool)}
        if (
            route := http_route_of(tool)
            if tool.name == name and session.toolbox.pass_through is None
            else None
        ):
            inputs = _inputs(tool, parameters, route.parameters, has_body=route.has_body)
            paths[route.path][route.method.lower()] = operation | inputs
        else:
            paths[f"/tools/{name}"]["post"] = operation | _inputs(tool, parameters, (), has_body=True)
    return {
        "openapi": "3.1.0",
        "info": {"title": session.toolbox.domain, "version": "1"},
        "servers": [{"url": url}],
        "paths": paths,
        "components": {"schemas": schemas},
    }


def contract_of(declared: Mapping[str, Any], toolbox: Toolbox) -> Tool:
    """The declared tool. For a distractor, the tool that it imitates, so that the two look alike."""
    name = declared["name"]
    return toolbox.tools[max((real for real in toolbox.tools if real in name), key=len)]


def idempotency(tool: Tool) -> str:
    if not tool.writes:
        return "safe"
    return "key" if tool.idempotency_key else "guarded" if tool.guarded else "none"


def _contract(tool: Tool) -> Json:
    codes = [*tool.errors, *COMMON, "timeout"]
    if tool.idempotency_key:
        codes.append("idempotency_conflict")
    if tool.effects:
        codes.append("partial_failure")
    return {
        "tags": [tool.service],
        "x-permission": tool.permission,
        "x-needs-confirmation": tool.confirm,
        "x-idempotency": idempotency(tool),
        "x-side-effects": list(tool.effects) or ([tool.name] if tool.writes else []),
        "x-errors": list(tool.errors),
        "responses": _responses({}, codes),
    }


def _action(action: type[Action]) -> Json:
    declared = action.declaration()
    result = {"type": "object", "properties": action.result_fields, "required": list(action.result_fields)}
    operation = {
        "operationId": f"session.{action.tool}",
        "description": declared["description"],
        "tags": ["session"],
        "responses": _responses(result, ["trial_over", "too_large", "invalid_arguments"]),
    }
    return operation | (_body(declared["parameters"]) if action.method == "POST" else {})


def _inputs(tool: Tool, parameters: Json, in_path: Iterable[str], *, has_body: bool) -> Json:
    rest = dict(parameters["properties"])
    listed = [{"name": name, "in": "path", "required": True, "schema": rest.pop(name)} for name in in_path]
    if tool.idempotency_key:
        listed.append(_KEY_HEADER)
    required = [name for name in parameters.get("required", ()) if name in rest]
    if has_body:
        return {"parameters": listed, **_body(parameters | {"properties": rest, "required": required})}
    in_query = [
        {"name": name, "in": "query", "required": name in required, "schema": schema}
        for name, schema in rest.items()
    ]
    return {"parameters": listed + in_query}


def _body(schema: Json) -> Json:
    return {"requestBody": {"required": bool(schema.get("required")), "content": _json(schema)}}


def _responses(success: Json, codes: Iterable[str]) -> Json:
    by_status: dict[int, list[str]] = defaultdict(list)
    for code in dict.fromkeys(codes):
        by_status[status_of(code)].append(code)
    error = _json({"$ref": "#/components/schemas/Error"})
    responses: Json = {"200": {"description": "The result.", "content": _json(success)}}
    for status, its_codes in sorted(by_status.items()):
        responses[str(status)] = {"description": ", ".join(its_codes), "content": error}
    if "429" in responses:
        responses["429"]["headers"] = {"Retry-After": {"schema": {"type": "integer"}}}
    return responses | {"default": {"description": "Another error.", "content": error}}


def _json(schema: Json) -> Json:
    return {"application/json": {"schema": schema}}


def _rebased(tool: str, value: object) -> object:
    """Point a `$ref` of the tool's schema into the document's components."""
    if isinstance(value, str) and value.startswith("#/$defs/"):
        return f"#/components/schemas/{tool}.{value.removeprefix('#/$defs/')}"
    return value
