"""The operations of an OpenAPI 3 or Swagger 2 document."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import yaml

from statewitness_sandbox.backend.api.operation import (
    METHODS,
    PLACEHOLDER,
    Argument,
    Encoding,
    Json,
    Operation,
    free_name,
)
from statewitness_sandbox.backend.api.schemas import resolved, simplified
from statewitness_sandbox.contracts.http import SAFE_METHODS
from statewitness_sandbox.errors import BadInput

_FORMAT_SUFFIX = re.compile(r"(?:\.?\{format\}|\(\.\{format\}\))/?$")
_NOT_ARGUMENTS = ("accept", "authorization", "content-length", "content-type", "cookie", "host")
_SEPARATORS = {"csv": ",", "ssv": " ", "pipes": "|", "form": ",", "spaceDelimited": " ", "pipeDelimited": "|"}
_ENCODINGS: dict[str, Encoding] = {"json": "json", "x-www-form-urlencoded": "form", "form-data": "multipart"}


def parse_document(text: str, source: str) -> Json:
    try:
        try:
            document = json.loads(text)
        except ValueError:
            # Through JSON, since YAML has dates and keys that are not text.
            document = json.loads(json.dumps(yaml.load(text, yaml.CSafeLoader), default=str))
    except (yaml.YAMLError, ValueError, TypeError, RecursionError) as error:
        problem = f"is neither JSON nor YAML: {' '.join(str(error).split())[:300]}"
    else:
        if isinstance(document, dict) and isinstance(document.get("paths"), dict):
            return document
        problem = "is not an OpenAPI document: it has no `paths`"
    if text.lstrip().startswith("<"):
        problem = "is a web page"
    raise BadInput(f"openapi: {source} {problem}. Name the JSON or YAML document, such as /openapi.json.")


def operations_of(document: Json, prefix: str | None = None) -> list[Operation]:
    """`prefix` replaces the one that the document gives its paths."""
    found = list(_listed(document, prefix))
    plain = {(each.method, each.path.rstrip("/")) for each in found}
    operations: dict[str, Operation] = {}
    for each in found:
        bare = _FORMAT_SUFFIX.sub("", each.path)
        if bare == each.path or (each.method, bare.rstrip("/")) not in plain:
            name = free_name(each.id or f"{each.method.lower()} {each.path}", operations)
            operations[name] = replace(each, name=name)
    return list(operations.values())


def key_fields(document: Json) -> set[str]:
    """The headers, cookies and query fields in which the application takes a key, in lower case."""
    return {str(each["name"]).lower() for each in security_schemes(document) if "name" in each}


def security_schemes(document: Json) -> list[Json]:
    components = document.get("components")
    schemes = components.get("securitySchemes") if isinstance(components, dict) else None
    schemes = schemes or document.get("securityDefinitions")
    found = schemes.values() if isinstance(schemes, dict) else ()
    return [each for each in found if isinstance(each, dict)]


def _listed(document: Json, prefix: str | None) -> Iterator[Operation]:
    for written, item in document["paths"].items():
        try:
            item = resolved(item, document)
        except BadInput:
            continue
        # Express and Rails write `:id`, and Spring may add a pattern.
        path = re.sub(r"\{(\w+):[^/]*\}", r"{\1}", re.sub(r"(?<=[/.]):(\w+)", r"{\1}", written))
        path = path.replace("(.{format})", "")
        for method, node in item.items():
            if method.upper() not in METHODS or not isinstance(node, dict):
                continue
            summary, description = (str(node.get(key) or "").strip() for key in ("summary", "description"))
            operation = Operation(
                name="",
                id=str(node.get("operationId") or ""),
                method=method.upper(),
                path=path,
                summary=summary or description.partition("\n")[0],
                description="\n".join(dict.fromkeys(filter(None, [summary, description]))),
                reads=method.upper() in SAFE_METHODS,
            )
            try:
                start = (_prefix(document, item, node) if prefix is None else prefix).strip("/")
                operation = replace(operation, path=f"/{start}".rstrip("/") + "/" + path.lstrip("/"))
                yield _with_arguments(operation, document, item, node)
            except BadInput as error:
                yield replace(operation, problem=str(error))
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
                yield replace(operation, problem=f"it is not laid out as OpenAPI asks ({error!r})")


def _prefix(document: Json, item: Json, node: Json) -> str:
    servers = node.get("servers") or item.get("servers") or document.get("servers") or [{}]
    local = (each for each in servers if re.search(r"//(localhost|127\.0\.0\.1)", each.get("url", "")))
    server = next(local, servers[0])
    variables = server.get("variables") or {}
    url = PLACEHOLDER.sub(lambda m: str(variables.get(m[1], {}).get("default", "")), server.get("url", ""))
    path = urlsplit(url if url.startswith(("/", ".")) or "//" in url else f"//{url}").path
    prefix = str(document.get("basePath") or path).strip("./")
    is_repeated = all(each.startswith(f"/{prefix}/") for each in document["paths"])
    return "" if is_repeated else prefix


def _with_arguments(operation: Operation, document: Json, item: Json, node: Json) -> Operation:
    listed = [resolved(each, document) for part in (item, node) for each in part.get("parameters") or ()]
    parameters = {(each["in"], each["name"]): each for each in listed}
    arguments: list[Argument] = []
    content: Json = {}
    is_optional = False
    consumes = node.get("consumes") or document.get("consumes") or []
    for (place, name), parameter in parameters.items():
        if place == "body":
            content = dict.fromkeys(consumes or ["application/json"], parameter)
        elif place == "formData":
            kind = next((each for each in consumes if "form" in each), "application/x-www-form-urlencoded")
            content = (
                {"multipart/form-data": {}} if parameter.get("type") == "file" else content or {kind: {}}
            )
            arguments += _parameter(parameter | {"in": "body"}, document)
        elif place in ("path", "query") or (place == "header" and name.lower() not in _NOT_ARGUMENTS):
            arguments += _parameter(parameter, document)
    if "requestBody" in node:
        body = resolved(node["requestBody"], document)
        content, is_optional = body.get("content") or {}, body.get("required") is False
    if content:
        media_type, encoding = _best_encoding(content)
        operation = replace(operation, encoding=encoding, media_type=media_type.replace("*/*", "") or None)
        if "schema" in (content[media_type] or {}):
            arguments += body_arguments(simplified(content[media_type]["schema"], document), is_optional)
    return replace(operation, arguments=tuple(arguments))


def _best_encoding(content: Json) -> tuple[str, Encoding]:
    for ending, encoding in (("application/json", _ENCODINGS["json"]), *_ENCODINGS.items()):
        if found := next((each for each in content if each.partition(";")[0].endswith(ending)), None):
            return found, encoding
    return ("*/*", "json") if "*/*" in content else (next(iter(content)), "text")


def _parameter(parameter: Json, document: Json) -> list[Argument]:
    is_swagger = "schema" not in parameter and "content" not in parameter
    holder = next(iter(parameter["content"].values())) if "content" in parameter else parameter
    schema = simplified(parameter if is_swagger else holder.get("schema"), document)
    if parameter.get("description"):
        schema["description"] = str(parameter["description"])
    name, place, style = parameter["name"], parameter["in"], parameter.get("style", "form")
    explodes = parameter.get("explode", style == "form")
    if place == "query" and schema.get("properties") and explodes and style == "form" and holder is parameter:
        return [replace(each, place="query") for each in body_arguments(schema, is_optional=True)]
    separator = _SEPARATORS.get(parameter.get("collectionFormat", "csv") if is_swagger else style)
    joined = separator if is_swagger or not explodes else None
    return [Argument(name, place, schema, parameter.get("required") is True, separator=joined)]


def body_arguments(schema: Json, is_optional: bool = False) -> list[Argument]:
    """An object's properties. Anything else is one argument, `body`."""
    fields: dict[str, Any] = schema.get("properties", {})
    if not fields and (schema.get("type") not in ("object", None) or "anyOf" in schema):
        return [Argument("", "body", schema, not is_optional)]
    required = () if is_optional else schema.get("required", ())
    return [Argument(name, "body", each, name in required) for name, each in fields.items()]
