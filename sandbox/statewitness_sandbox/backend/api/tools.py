"""An operation as a tool's contract, and the remedy that `shown_by` gives it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from statewitness_sandbox.backend.api.corrections import chosen
from statewitness_sandbox.backend.api.operation import PLACEHOLDER, Argument, Operation
from statewitness_sandbox.backend.api.schema_tool import SchemaTool, arguments_model
from statewitness_sandbox.backend.config import BackendFile, ToolKeys
from statewitness_sandbox.contracts.remedies import Gap, Look, Remedy, Step
from statewitness_sandbox.errors import BadInput, unknown


@dataclass(frozen=True, eq=False, kw_only=True)
class ApplicationTool(SchemaTool):
    operation: Operation
    shown_by: tuple[str, ...] = ()

    @cached_property
    def schema(self) -> dict[str, Any]:
        parameters = {"type": "object", "properties": dict(self.schemas), "required": self.required}
        return {"name": self.name, "description": self.description, "parameters": parameters}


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
    schemas = {each.name: each.schema for each in operation.arguments}
    return ApplicationTool(
        name=operation.name,
        description=operation.description or http or operation.name,
        arguments=arguments_model(schemas, [each.name for each in operation.arguments if each.required]),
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
        schemas=schemas,
        operation=operation,
        shown_by=tuple(keys.shown_by),
    )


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
