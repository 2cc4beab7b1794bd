"""Choosing operations, and correcting them as `tools` in backend.yaml says."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from statewitness_sandbox.backend.api.operation import (
    PLACEHOLDER,
    SAFE_METHODS,
    Argument,
    Operation,
    free_name,
    method_and_path,
    named,
)
from statewitness_sandbox.backend.config import ArgumentKeys, BackendFile, ToolKeys
from statewitness_sandbox.errors import BadInput, unknown

MOST_BY_DEFAULT = 30
HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_KEY = "idempotency_key"


def chosen(file: BackendFile, operations: Sequence[Operation]) -> dict[str, tuple[Operation, ToolKeys]]:
    tools = file.tools if file.tools is not None else _all(file, operations)
    if not tools:
        raise BadInput("tools: there are none. Name the operations that the agent may call.")
    found = {}
    for name, keys in tools.items():
        operation = _find(name, keys, operations, is_mcp=file.mcp is not None)
        # An operation's own id may be a name that model providers refuse.
        usable = operation.name if name == operation.id else name
        if usable != free_name(usable, ()):
            raise BadInput(
                f"tools.{name}: a name is up to 64 letters, digits, _ and -. Try {free_name(name, ())}."
            )
        if usable in found:
            raise BadInput(f"tools.{name}: {usable} is listed twice.")
        found[usable] = _corrected(replace(operation, name=usable), keys, file), keys
    return found


def _all(file: BackendFile, operations: Sequence[Operation]) -> dict[str, ToolKeys]:
    if len(operations) > MOST_BY_DEFAULT:
        raise BadInput(
            f"The application has {len(operations)} operations, and only {MOST_BY_DEFAULT} or fewer are all "
            f"offered. Choose the agent's under `tools`, as in `tools: {{{operations[0].name}: {{}}}}`."
        )
    login = file.login.request and method_and_path(file.login.request, "login.request")
    return {each.name: ToolKeys() for each in operations if (each.method, each.path) != login}


def _find(name: str, keys: ToolKeys, operations: Sequence[Operation], *, is_mcp: bool) -> Operation:
    wanted = keys.operation or name
    known = {each.id: each for each in reversed(operations) if each.id} | {e.name: e for e in operations}
    if is_mcp and (keys.request or keys.form is not None):
        raise BadInput(f"tools.{name}: `request` and `form` do not apply to an MCP tool.")
    if wanted not in known and (keys.operation or not keys.request):
        advice = "" if is_mcp else " If the document lacks it, give its `request`, such as 'GET /orders'."
        raise BadInput(f"tools.{name}: {unknown('operation', wanted, known)}{advice}")
    if not keys.request:
        return known[wanted]
    method, path = method_and_path(keys.request, f"tools.{name}.request")
    if "?" in path:
        raise BadInput(f"tools.{name}.request: put the query's fields under `arguments`, with `in: query`.")
    same = next((each for each in operations if (each.method, each.path) == (method, path)), Operation(name))
    return replace(known.get(wanted, same), method=method, path=path, reads=method in SAFE_METHODS)


def _corrected(operation: Operation, keys: ToolKeys, file: BackendFile) -> Operation:
    where = f"tools.{operation.name}"
    if operation.problem and not keys.only_arguments:
        raise BadInput(
            f"{where}: the document's entry cannot be read: {operation.problem}. Fix the document, leave the "
            "tool out of `tools`, or give its `arguments` with `only_arguments: true`."
        )
    if keys.form is not None:
        operation = replace(operation, encoding="form" if keys.form else "json", media_type=None)
    in_path = {each.field: each for each in operation.arguments if each.place == "path"}
    logged_in = {name.lower() for name in file.login.headers}
    documented = [
        *(
            replace(in_path.get(field) or Argument(field, "path", {"type": "string"}), required=True)
            for field in dict.fromkeys(PLACEHOLDER.findall(operation.path))
        ),
        *(
            each
            for each in operation.arguments
            if each.place != "path" and not (each.place == "header" and each.field.lower() in logged_in)
        ),
    ]
    arguments = {each.name: each for each in named(documented)}
    kept = {name for name, each in arguments.items() if each.place in ("path", "header")}
    for name, correction in keys.arguments.items():
        here = f"{where}.arguments.{name}"
        old = _argument(arguments, name) or _new(name, correction, operation, keys, arguments, here)
        arguments[old.name] = _changed(old, correction, operation, here)
        kept.add(old.name)
    if key := _idempotency_key(arguments, keys, operation, where):
        arguments[key.name] = replace(key, name=_KEY)
        kept.add(key.name)
    final = named(each for name, each in arguments.items() if name in kept or not keys.only_arguments)
    if any(each.field for each in final if each.place == "body"):
        final = tuple(each for each in final if each.field)
    return replace(operation, arguments=final, description=keys.description or operation.description)


def _argument(arguments: Mapping[str, Argument], name: str) -> Argument | None:
    return arguments.get(name) or next((each for each in arguments.values() if each.field == name), None)


def _new(
    name: str,
    keys: ArgumentKeys,
    operation: Operation,
    tool: ToolKeys,
    known: Mapping[str, Argument],
    at: str,
) -> Argument:
    if known and not (keys.type or keys.place or tool.only_arguments or tool.request):
        raise BadInput(f"{at}: {unknown('argument', name, known)} To add it, give its `type`.")
    return Argument(name, "body" if operation.takes_body else "query", {"type": "string"}, name=name)


def _changed(old: Argument, keys: ArgumentKeys, operation: Operation, where: str) -> Argument:
    schema, place = dict(old.schema), keys.place or old.place
    if keys.type and keys.type != schema.get("type"):
        schema = {key: schema[key] for key in schema.keys() & {"description"}} | {"type": keys.type}
        schema |= {"items": {}} if keys.type == "array" else {}
    if keys.description:
        schema["description"] = keys.description
    if (place == "path") != (old.place == "path"):
        raise BadInput(
            f"{where}: an argument is `in: path` just if the tool's `request` has {{{old.field}}}."
        )
    if place != "body" and not operation.method:
        raise BadInput(f"{where}: `in` does not apply to an MCP tool.")
    if place == "header" and not HEADER_NAME.fullmatch(old.field):
        raise BadInput(f"{where}: this cannot be the name of a header.")
    required = place == "path" or (old.required if keys.required is None else keys.required)
    return replace(old, schema=schema, place=place, required=required, row=keys.row)


def _idempotency_key(
    arguments: Mapping[str, Argument], keys: ToolKeys, operation: Operation, where: str
) -> Argument | None:
    """Whatever the application calls it, agents and checks know it as `idempotency_key`."""
    wanted = keys.idempotency_key
    for each in arguments.values():
        is_usual = re.fullmatch(r"(x-)?idempotency[-_]?key", each.field, re.IGNORECASE)
        if wanted.lower() in (each.name.lower(), each.field.lower()) if wanted else is_usual:
            return each
    if wanted is None:
        return None
    if "-" not in wanted or not HEADER_NAME.fullmatch(wanted) or not operation.method:
        advice = "A header is written as in Idempotency-Key."
        raise BadInput(f"{where}.idempotency_key: {unknown('argument', wanted, arguments)} {advice}")
    schema = {"type": "string", "description": "A repeat with the same key is not done twice."}
    return Argument(wanted, "header", schema, name=_KEY)
