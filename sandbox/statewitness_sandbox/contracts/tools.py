"""A tool's contract, from which its schema, its validation and its grading all follow."""

import inspect
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from statewitness_sandbox.errors import Refused, unknown

Permission = Literal["read", "suggest", "execute"]
PERMISSIONS: tuple[Permission, ...] = ("read", "suggest", "execute")


# Far enough below SQLite's 64 bits that sums and products of arguments still fit.
MAX_INTEGER = 2**53


def parameters_model(function: Callable[..., Any], **more: Any) -> type[BaseModel]:
    """A model of the named parameters that follow the function's first."""
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        parameter.name: (
            hints.get(parameter.name, Any),
            ... if parameter.default is parameter.empty else parameter.default,
        )
        for parameter in list(inspect.signature(function).parameters.values())[1:]
        if parameter.kind is not parameter.VAR_KEYWORD
    }
    config = ConfigDict(extra="forbid", allow_inf_nan=False, protected_namespaces=())
    return create_model(function.__name__, __config__=config, **fields, **more)


@dataclass(frozen=True)
class Wrapping:
    """The two arguments of a tool that calls another: its name, and its arguments as JSON text."""

    name: str
    arguments: str


@dataclass(frozen=True, eq=False)
class Tool:
    """A tool's contract. It says nothing of what implements the tool."""

    name: str
    description: str
    arguments: type[BaseModel]
    service: str
    permission: Permission
    errors: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    confirm: bool = False
    idempotency_key: bool = False
    authenticates: bool = False
    retrieves: bool = False
    hands_off: bool = False
    phrases: tuple[str, ...] = ()
    http: str | None = None
    """Its own method and path, such as `POST /orders/{order_id}/cancel`, to match a production API."""
    mcp_name: str | None = None
    """Its name in a real application's MCP server, which model providers might refuse."""
    returns: str | None = None
    """The table whose rows its result shows, if that is stated."""
    rows: Mapping[str, str] = field(default_factory=dict)
    """For an argument, the `table.column` that its value names, if that is stated."""
    wraps: Wrapping | None = None
    through: str | None = None
    """The tool that wraps it. It is then not offered: its caller must find out that it exists."""

    @property
    def writes(self) -> bool:
        return self.permission != "read"

    def is_allowed(self, granted: Permission) -> bool:
        return PERMISSIONS.index(self.permission) <= PERMISSIONS.index(granted)

    @property
    def required(self) -> list[str]:
        return [name for name, each in self.arguments.model_fields.items() if each.is_required()]

    @cached_property
    def sensitive(self) -> list[str]:
        """The arguments that name a row or an amount. Free text, enums, flags and guards are left out."""
        properties = self.schema["parameters"]["properties"]
        return [
            name
            for name, schema in properties.items()
            if not ({"enum", "$ref"} & schema.keys() or schema.get("type") == "boolean")
            and not name.startswith(
                ("expected_", "idempotency_", "reason", "note", "summary", "memo", "body")
            )
        ]

    @property
    def guarded(self) -> bool:
        return any(map(self.is_guard, self.arguments.model_fields))

    def is_guard(self, argument: str) -> bool:
        """Whether it is an `expected_…` argument, which makes a repeat fail rather than act again."""
        return argument.startswith("expected_")

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The name, description and JSON Schema of the parameters, as function calling wants them."""
        parameters = self.arguments.model_json_schema(schema_generator=_SchemaWithoutTitles)
        del parameters["title"]
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def parse(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Typed arguments, with defaults filled in; or `Refused`, saying which one is wrong."""
        try:
            parsed = self.arguments.model_validate(given)
        except ValidationError as error:
            problems = [self._explain(problem) for problem in error.errors(include_input=False)[:5]]
            raise Refused("invalid_arguments", " ".join(problems)) from None
        for name, value in parsed.model_dump().items():
            if not _numbers_are_valid(given.get(name), value):
                raise Refused("invalid_arguments", f"{name}: expected a number within ±{MAX_INTEGER}.")
        return vars(parsed).copy()

    def _explain(self, problem: Mapping[str, Any]) -> str:
        path = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            return unknown("argument", path, self.arguments.model_fields)
        return f"{path}: {problem['msg']}."


def unwrapped(tools: Mapping[str, Tool], name: str, arguments: Any) -> tuple[str, Any]:
    """A wrapper's call as that of the real tool. Any other, or one that is malformed, as it is."""
    wraps = tools[name].wraps if name in tools else None
    if not wraps or not isinstance(arguments, dict) or arguments.keys() - {wraps.name, wraps.arguments}:
        return name, arguments
    real = tools.get(str(arguments.get(wraps.name)))
    try:
        inner = json.loads(arguments.get(wraps.arguments, "{}"))
        json.dumps(inner, allow_nan=False, ensure_ascii=False).encode()  # as a history must hold it
    except (TypeError, ValueError, RecursionError):
        return name, arguments
    return (
        (real.name, inner) if real and real.through == name and isinstance(inner, dict) else (name, arguments)
    )


def wrapped(tools: Mapping[str, Tool], name: str, arguments: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The inverse of `unwrapped`."""
    if not (through := tools[name].through) or not (wraps := tools[through].wraps):
        return name, arguments
    return through, {wraps.name: name} | ({wraps.arguments: json.dumps(arguments)} if arguments else {})


def _numbers_are_valid(given: object, parsed: object) -> bool:
    """False for what pydantic lets through and a back end would not: `true` as 1, or a huge integer."""
    if isinstance(parsed, dict) and isinstance(given, dict):
        return all(_numbers_are_valid(given.get(name), value) for name, value in parsed.items())
    if isinstance(parsed, list | tuple) and isinstance(given, list):
        return all(map(_numbers_are_valid, given, parsed))
    if type(parsed) is int or type(parsed) is float:
        return not isinstance(given, bool) and abs(parsed) <= MAX_INTEGER
    return True


class _SchemaWithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False
