"""JSON Schemas: making one stand alone, and giving text the types that one names."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from pydantic_core import to_jsonable_python

from statewitness_sandbox.backend.api.operation import Json
from statewitness_sandbox.errors import BadInput

_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_KEPT = ("description", "enum", "format", "default", "minimum", "maximum", "maxLength", "pattern", "readOnly")
_DEEPEST = 5
"""Objects nested deeper are left open, since models that refer to each other multiply."""


def resolved(node: Any, root: Json) -> Json:
    """The object that a `$ref` leads to, with the keys beside the `$ref`."""
    seen: list[str] = []
    while isinstance(node, dict) and isinstance(reference := node.get("$ref"), str):
        if reference in seen:
            raise BadInput(f"the $ref {reference} leads only to itself")
        seen.append(reference)
        node = _target(reference, root) | {key: value for key, value in node.items() if key != "$ref"}
    if not isinstance(node, dict):
        raise BadInput(f"{str(node)[:60]!r} stands where an object should")
    return node


def _target(reference: str, root: Json) -> Json:
    if not reference.startswith("#"):
        raise BadInput(f"the $ref {reference} is in another file; bundle the document into one")
    node: Any = root
    try:
        for part in unquote(reference).split("/")[1:]:
            node = node[int(part) if isinstance(node, list) else part.replace("~1", "/").replace("~0", "~")]
        return dict(node)
    except (LookupError, TypeError, ValueError):
        raise BadInput(f"the $ref {reference} leads nowhere") from None


def simplified(node: Any, root: Json, above: Sequence[str] = (), depth: int = 0) -> Json:
    """The schema of a request's value, with no `$ref`, `allOf`, null type or read-only property."""
    if not isinstance(node, dict):
        return {}
    if reference := node.get("$ref"):
        if reference in above:
            return {"type": "object"}
        node, above = resolved(node, root), [*above, reference]
    schema = {key: node[key] for key in _KEPT if node.get(key) is not None}
    if "const" in node:
        schema["enum"] = [node["const"]]
    stated = node.get("type")
    types = [kind for kind in _TYPES if kind in (stated if isinstance(stated, list) else [stated])]
    if stated == "file":
        schema |= {"type": "string", "format": "binary"}
    elif len(types) > 1:
        schema["anyOf"] = [simplified(node | {"type": kind}, root, above, depth) for kind in types]
    elif types or "properties" in node or "items" in node:
        schema["type"] = types[0] if types else "object" if "properties" in node else "array"
    if schema.get("type") == "array":
        schema["items"] = simplified(node.get("items"), root, above, depth)
    if isinstance(node.get("properties"), dict) and depth < _DEEPEST:
        fields = node["properties"].items()
        schema["properties"] = {name: simplified(each, root, above, depth + 1) for name, each in fields}
    if isinstance(node.get("additionalProperties"), dict) and depth < _DEEPEST:
        schema["additionalProperties"] = simplified(node["additionalProperties"], root, above, depth + 1)
    if isinstance(node.get("required"), list):
        schema["required"] = node["required"]
    for part in node.get("allOf") or ():
        schema = _merged(simplified(part, root, above, depth), schema)
    options = [each for each in node.get("oneOf") or node.get("anyOf") or () if not _is_null(each, root)]
    if options:
        schema = _merged(_either([simplified(each, root, above, depth) for each in options]), schema)
    return _writable(schema)


def _is_null(node: Any, root: Json) -> bool:
    node = resolved(node, root)
    return node.get("type", "") in ("null", None) or node.get("enum") == [None]


def _merged(base: Json, own: Json) -> Json:
    schema = base | own
    if "properties" in base and "properties" in own:
        schema["properties"] = base["properties"] | {
            name: _merged(base["properties"].get(name, {}), each) for name, each in own["properties"].items()
        }
    if "required" in base and "required" in own:
        schema["required"] = list(dict.fromkeys([*base["required"], *own["required"]]))
    return schema


def _either(options: list[Json]) -> Json:
    """Objects become one that has the properties of them all, so that those can be flat arguments."""
    if len(options) == 1:
        return options[0]
    if not all("properties" in each for each in options):
        return {"anyOf": options}
    fields: dict[str, list[Json]] = {}
    for name, field in (pair for each in options for pair in each["properties"].items()):
        if field not in fields.setdefault(name, []):
            fields[name].append(field)
    return {
        "type": "object",
        "properties": {name: _either(each) for name, each in fields.items()},
        "required": [name for name in fields if all(name in each.get("required", ()) for each in options)],
    }


def _writable(schema: Json) -> Json:
    dropped = {name for name, each in schema.get("properties", {}).items() if each.get("readOnly")}
    if not dropped:
        return schema
    return schema | {
        "properties": {name: each for name, each in schema["properties"].items() if name not in dropped},
        "required": [name for name in schema.get("required", ()) if name not in dropped],
    }


def typed(schema: Json, value: Any) -> Any:
    """The value in the schema's type, as JSON. What does not fit is left for the application to refuse."""
    value = to_jsonable_python(value)
    options = schema.get("anyOf", [schema])
    by_type = {each.get("type"): each for each in options}
    if isinstance(value, list):
        return [typed(by_type.get("array", {}).get("items", {}), item) for item in value]
    if isinstance(value, dict):
        shape = by_type.get("object", {})
        fields, others = shape.get("properties", {}), shape.get("additionalProperties", {})
        return {name: typed(fields.get(name, others), item) for name, item in value.items()}
    if not isinstance(value, str):
        return json.dumps(value) if by_type.keys() == {"string"} and value is not None else value
    if "boolean" in by_type and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if by_type.keys() & {"integer", "number"} and "string" not in by_type:
        for number in (int, float):
            with suppress(ValueError, OverflowError):
                if math.isfinite(parsed := number(value)):
                    return parsed
    return value
