"""The base model and field types of scenario and config files."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema
from pydantic.json_schema import GenerateJsonSchema

# An editor's YAML parser gives scalars a type, where ours reads them all as text.
Text = Annotated[str, Field(min_length=1), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Texts = Annotated[
    list[Text],
    BeforeValidator(lambda v: [v] if isinstance(v, str) else v, json_schema_input_type=Text | list[Text]),
]
Values = dict[str, Any]


class Keys(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


def shorthand(key: str, long_form: type[Keys]) -> BeforeValidator:
    """Let a lone value stand for `{key: value}`."""
    return BeforeValidator(
        lambda v: {key: v} if isinstance(v, str) else v, json_schema_input_type=Text | long_form
    )


class _QuietSchema(GenerateJsonSchema):
    def emit_warning(self, kind: str, detail: str) -> None:
        """A default that JSON cannot hold is simply left out."""


def schema_of(model: type[BaseModel]) -> dict[str, Any]:
    schema = model.model_json_schema(schema_generator=_QuietSchema)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
