"""An operation as a tool's contract, and the remedy that `shown_by` gives it."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainValidator, create_model

from statewitness_sandbox.backend.api.corrections import chosen
from statewitness_sandbox.backend.api.operation import PLACEHOLDER, Argument, Operation
from statewitness_sandbox.backend.api.schemas import typed
from statewitness_sandbox.backend.config import BackendFile, ToolKeys
from statewitness_sandbox.contracts.remedies import Gap, Look, Remedy, Step
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.errors import BadInput, Refused, unknown


@dataclass(frozen=True, eq=False, kw_only=True)
class ApplicationTool(Tool):
    """The application validates its arguments."""

    operation: Operation
    shown_by: tuple[str, ...] = ()

    @cached_property
    def schema(self) -> dict[str, Any]:
        properties = {each.name: each.schema for each in self.operation.arguments}
        parameters = {"type": "object", "properties": properties, "required": self.required}
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def parse(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """It takes any object, or a stray argument that the application ignores would get round a ban."""
        if not isinstance(given, Mapping):
            raise Refused("invalid_arguments", "The arguments are not a valid JSON object.")
        return {
            each.name: typed(each.schema, given.get(each.name, each.schema.get("default")))
            for each in self.operation.arguments
        }


def tools_of(file: BackendFile, operations: list[Operation]) -> dict[str, ApplicationTool]:
    tools = {}
    for name, (operation, keys) in chosen(file, operations).items():
        tools[name] = make_tool(operation, keys, file.name or "application")
    return tools


def make_tool(operation: Operation, keys: ToolKeys, service: str) -> ApplicationTool:
    names = {each.field: each.name for each in operation.arguments if each.place == "path"}
    path = PLACEHOLDER.sub(lambda found: f"{{{names.get(found[1], found[1])}}}", operation.path)
    http = f"{operation.method} {path}" if operation.method else None
    permission = keys.permission or ("read" if operation.reads else "execute")
    return ApplicationTool(
        name=operation.name,
        description=operation.description or http or operation.name,
        arguments=_model(operation),
        service=service,
        permission=permission,
        confirm=keys.confirm,
        idempotency_key=permission != "read"
        and any(a.name == "idempotency_key" for a in operation.arguments),
        authenticates=keys.authenticates,
        hands_off=keys.hands_off,
        phrases=tuple(keys.phrases),
        http=http,
        mcp_name=None if http or keys.operation else operation.id,
        returns=keys.returns,
        rows={each.name: each.row for each in operation.arguments if each.row},
        operation=operation,
        shown_by=tuple(keys.shown_by),
    )


def _model(operation: Operation) -> type[BaseModel]:
    """Its annotations give types to the text of scenario files."""
    fields: dict[str, Any] = {
        each.name: (_annotation(each), ... if each.required else None) for each in operation.arguments
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Field name .* shadows an attribute")  # such as `json` or `schema`
        return create_model("Arguments", __config__=ConfigDict(protected_namespaces=()), **fields)


def _annotation(argument: Argument) -> Any:
    if argument.schema.get("type") == "integer":
        return int | None
    # In a union, since pydantic takes a field's outermost `Annotated` apart.
    return Annotated[Any, PlainValidator(partial(typed, argument.schema))] | None


def remedies_of(tools: Mapping[str, ApplicationTool]) -> list[Remedy]:
    return [_remedy(tool, tools) for tool in tools.values() if tool.shown_by]


def _remedy(write: ApplicationTool, tools: Mapping[str, ApplicationTool]) -> Remedy:
    where, reads = f"tools.{write.name}.shown_by", {n: tool for n, tool in tools.items() if not tool.writes}
    if not write.writes:
        raise BadInput(f"{where}: only a write has this key.")
    sources: dict[str, dict[str, str]] = {}
    for name in write.shown_by:
        if name not in reads:
            raise BadInput(f"{where}: {unknown('read', name, reads)}")
        read = reads[name].operation
        sources[name] = {
            a.name: found for a in read.arguments if (found := _source(a, read, write.operation))
        }
        if missing := [each for each in reads[name].required if each not in sources[name]]:
            raise BadInput(
                f"{where}: {name} needs {missing[0]}, which no argument of {write.name} gives. "
                "Give the two arguments the same `row`, or name a read that needs none."
            )

    def watches(arguments: Mapping[str, Any]) -> list[Step]:
        return [
            (name, {own: arguments[source] for own, source in names.items() if source in arguments})
            for name, names in sources.items()
        ]

    def inspect(look: Look, arguments: Mapping[str, Any]) -> Iterator[Gap]:
        if not any(look.has_changed(name, given) for name, given in watches(arguments)):
            yield Gap("main")

    inspect.__name__ = write.name
    return Remedy(inspect, {}, watches)


def _source(wanted: Argument, read: Operation, write: Operation) -> str | None:
    """The write's argument that names the same row, has the same place in the path, or the same name."""

    def path_before(operation: Operation, argument: Argument) -> str | None:
        before = operation.path.partition(f"{{{argument.field}}}")[0]
        return PLACEHOLDER.sub("{}", before) if argument.place == "path" else None

    place = path_before(read, wanted)
    candidates = [
        *(each for each in write.arguments if wanted.row and each.row == wanted.row),
        *(each for each in write.arguments if place and path_before(write, each) == place),
        # The `id` in another path is that of something else.
        *(
            each
            for each in write.arguments
            if wanted.required and each.name == wanted.name and not (place and each.name in ("id", "pk"))
        ),
    ]
    return candidates[0].name if candidates else None
