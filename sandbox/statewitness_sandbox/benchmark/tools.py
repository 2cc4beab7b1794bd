"""An adapter's tools as contracts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from statewitness_sandbox.backend.api.schema_tool import SchemaTool, arguments_model
from statewitness_sandbox.backend.api.schemas import simplified
from statewitness_sandbox.benchmark.protocol import Caller, Description, ToolEntry
from statewitness_sandbox.contracts.tools import Tool


@dataclass(frozen=True, eq=False, kw_only=True)
class AdapterTool(SchemaTool):
    parameters: dict[str, Any]

    @cached_property
    def schema(self) -> dict[str, Any]:
        """Just as the benchmark gives it, so that an agent meets the same tools as it does there."""
        parameters = {"properties": {}, **self.parameters}
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def is_guard(self, argument: str) -> bool:
        """A benchmark does not follow our naming: its `expected_rate` is an argument like any other."""
        return False


def tools_of(description: Description, actor: Caller) -> dict[str, Tool]:
    return {each.name: _tool(each, description.name) for each in description.tools if each.actor == actor}


def _tool(entry: ToolEntry, service: str) -> AdapterTool:
    schemas = simplified(entry.parameters, entry.parameters).get("properties", {})
    return AdapterTool(
        name=entry.name,
        description=entry.description,
        arguments=arguments_model(schemas, entry.parameters.get("required", ())),
        service=service,
        permission=entry.permission,
        idempotency_key=entry.permission != "read" and "idempotency_key" in schemas,
        hands_off=entry.hands_off,
        wraps=entry.wraps,
        through=entry.through,
        schemas=schemas,
        parameters=entry.parameters,
    )
