"""A tool whose arguments are given as JSON Schemas, and are validated by the code behind it."""

import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainValidator, create_model

from statewitness_sandbox.backend.api.operation import Json
from statewitness_sandbox.backend.api.schemas import typed
from statewitness_sandbox.contracts.tools import Tool
from statewitness_sandbox.errors import Refused


@dataclass(frozen=True, eq=False, kw_only=True)
class SchemaTool(Tool):
    schemas: Mapping[str, Json]
    """Each argument's, simplified."""

    def parse(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """It takes any object, or a stray argument that the tool ignores would get round a ban."""
        if not isinstance(given, Mapping):
            raise Refused("invalid_arguments", "The arguments are not a valid JSON object.")
        return {
            name: typed(each, given.get(name, each.get("default"))) for name, each in self.schemas.items()
        }


def arguments_model(schemas: Mapping[str, Json], required: Collection[str]) -> type[BaseModel]:
    """Its annotations give types to the text of scenario files."""
    fields: dict[str, Any] = {
        name: (_annotation(schema), ... if name in required else None) for name, schema in schemas.items()
    }
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Field name .* shadows an attribute")  # such as `json` or `schema`
        return create_model("Arguments", __config__=ConfigDict(protected_namespaces=()), **fields)


def _annotation(schema: Json) -> Any:
    if schema.get("type") == "integer":
        return int | None
    # In a union, since pydantic takes a field's outermost `Annotated` apart.
    return Annotated[Any, PlainValidator(partial(typed, schema))] | None
